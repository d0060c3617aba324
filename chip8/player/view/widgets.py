"""The small things around the game: cards, icons, the keypad, notices and badges."""

from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO

import pygame
from pygame import Rect, Surface

from chip8.loading.settings.presentation import Color
from chip8.player.view.scene import KEYPAD_ROWS, KeypadState, Notice
from chip8.player.view.text import ACCENT, DIM, EDGE, ERROR, PANEL, TEXT, Fonts, get_fonts

_GLOW = (0x4A, 0x3D, 0x20)  # Of a key that the game reads.
_MOST_NOTICE_LINES = 4


def draw_card(surface: Surface, box: Rect, radius: int, fill: Color, edge: Color = EDGE) -> None:
    """A box with round corners and a fine edge."""
    radius = max(min(radius, box.width // 2, box.height // 2), 1)
    wide, tall = box.inflate(0, -2 * radius), box.inflate(-2 * radius, 0)
    parts = [  # Large fills take most of a frame's time, so these hardly overlap.
        (fill, tall),
        (fill, Rect(wide.topleft, (radius, wide.height))),
        (fill, Rect(tall.right, wide.top, radius, wide.height)),
        *((edge, Rect(tall.left, y, tall.width, 1)) for y in (box.top, box.bottom - 1)),
        *((edge, Rect(x, wide.top, 1, wide.height)) for x in (box.left, box.right - 1)),
    ]
    for color, part in parts:
        surface.fill(color, part.clip(surface.get_clip()))
    disc = _disc(radius, fill, edge)  # For the corners, since pygame's own are jagged.
    for x, left in ((box.left, 0), (box.right - radius, radius)):
        for y, top in ((box.top, 0), (box.bottom - radius, radius)):
            surface.blit(disc, (x, y), (left, top, radius, radius))


@lru_cache(64)
def _disc(radius: int, fill: Color, edge: Color) -> Surface:
    paint = f'fill="rgb{fill}" stroke="rgb{edge}" stroke-width="{50 / radius}"'
    return icon(f'<circle cx="50" cy="50" r="{50 - 25 / radius}" {paint}/>', 2 * radius)


@lru_cache(16)
def icon(shapes: str, size: int, color: Color = TEXT) -> Surface:
    """SVG shapes in a square of 100 by 100, drawn smoothly at this size."""
    svg = f'<svg width="100" height="100"><g fill="rgb{color}">{shapes}</g></svg>'
    return pygame.image.load_sized_svg(BytesIO(svg.encode()), (size, size))


def keypad_keys(box: Rect, number: int) -> Iterator[tuple[int, Rect]]:
    """The first keypad is number 0."""
    gap = max(box.width // 36, 1)
    pitch = (box.width + gap) // 4
    for row, keys in enumerate(KEYPAD_ROWS):
        for column, key in enumerate(keys):
            corner = box.left + column * pitch, box.top + row * pitch
            yield 16 * number + key, Rect(corner, (pitch - gap, pitch - gap))


def draw_keypad(surface: Surface, box: Rect, look: KeypadState, number: int) -> None:
    """Each key shows the keyboard's key for it, and under that, smaller, its own digit."""
    large = get_fonts(max(box.width // 11, 8)).bold
    small = get_fonts(max(box.width // 20, 9)).plain
    for key, cap in keypad_keys(box, number):
        if key in look.held:
            fill, edge, ink, faint = ACCENT, ACCENT, PANEL, PANEL
        elif key in look.lit:
            fill, edge, ink, faint = _GLOW, ACCENT, ACCENT, TEXT
        else:
            fill, edge, ink, faint = PANEL, EDGE, DIM, DIM
        draw_card(surface, cap, cap.width // 7, fill, edge)
        name, has_digit = look.labels[key].removeprefix("Num "), cap.height >= 30
        face = large if large.width(name) < cap.width - 4 else small
        place = cap.move(0, -cap.height // 7 if has_digit else 0)
        face.center(surface, face.fit(name, cap.width - 4), ink, place)
        if has_digit:
            small.center(surface, f"{key % 16:X}", faint, cap.move(0, cap.height // 4))


def notice_height(notice: Notice, width: int, fonts: Fonts) -> int:
    lines = fonts.plain.wrap(notice.text, width - 2 * fonts.size, _MOST_NOTICE_LINES)
    return len(lines) * fonts.plain.line_height + fonts.size // 3


def draw_notice(surface: Surface, room: Rect, notice: Notice, fonts: Fonts) -> None:
    """At the foot of the room, in as many lines as fit there."""
    face, pad = fonts.plain, fonts.size * 2 // 3
    most = min(room.height // face.line_height, _MOST_NOTICE_LINES)
    lines = face.wrap(notice.text, room.width - 2 * fonts.size, most)
    box = _card_at_foot(room, max(map(face.width, lines)), len(lines) * face.line_height, pad)
    draw_card(surface, box, fonts.size // 2, PANEL, ERROR if notice.is_error else EDGE)
    top = box.centery - len(lines) * face.line_height // 2
    for index, line in enumerate(lines):
        face.draw(surface, line, TEXT, box.left + pad, top + index * face.line_height)


def draw_badge(surface: Surface, room: Rect, text: str, color: Color, fonts: Fonts) -> None:
    """A lasting state, at the left of the room, which shrinks by as much."""
    face, pad = fonts.bold, fonts.size * 2 // 3
    text = face.fit(text, room.width - 4 * pad)
    box = _card_at_foot(room, face.width(text), face.line_height, pad)
    box.left = room.left + pad
    draw_card(surface, box, fonts.size // 2, PANEL)
    face.center(surface, text, color, box)
    room.left, room.width = box.right, room.right - box.right


def _card_at_foot(room: Rect, width: int, height: int, pad: int) -> Rect:
    box = Rect(0, 0, width + 2 * pad, min(height + pad, room.height))
    box.midbottom = room.centerx, room.bottom - min((room.height - box.height) // 2, pad)
    return box
