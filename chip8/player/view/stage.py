"""Lays out a scene in a window of any size, and draws it: the game and what stands around it."""

from typing import NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface

from chip8.loading.settings.presentation import Color
from chip8.player.view.box import Box
from chip8.player.view.painter import ACCENT, DIM, EDGE, ERROR, PANEL, TEXT, Painter
from chip8.player.view.panels import draw_panel, draw_tray
from chip8.player.view.scene import KEYPAD_ORDER, KeypadState, Notice, Picture, Scene
from chip8.player.view.text import get_face

_GLOW = (0x4A, 0x3D, 0x20)  # Of a key that the game reads.
_MOST_NOTICE_LINES = 4
_LINE_SHADE = (150, 150, 150)  # It multiplies the pixels' colours.


class Layout(NamedTuple):
    screen: Box
    header: Box  # Above the screen, for the toolbar.
    keys: dict[int, Box]  # Of the keypad beside the screen.


def draw_scene(painter: Painter, scene: Scene, fineness: int) -> Layout:
    stage = painter.box.copy()
    if scene.inspection:
        draw_panel(painter, stage, scene, scene.inspection)
    if scene.report or scene.monitors:
        draw_tray(painter, stage, scene)
    painter.surface.fill(scene.surround, stage)
    screen, keypads = _arrange(painter, stage, scene, fineness)
    if scene.buzzer:
        thick = painter.size * 2 // 3
        pygame.draw.rect(painter.surface, scene.buzzer, screen.inflate(2 * thick, 2 * thick), thick)
    draw_screen(painter.surface, screen, scene)
    keys = draw_keypads(painter, keypads, scene.keypad) if scene.keypad else {}

    used = screen.unionall(keypads)
    header = stage.cut_top(used.top - stage.top, gap=used.height)  # The footer is left.
    if scene.status and not scene.inspection:
        _draw_badge(painter, stage, scene.status, ERROR if scene.report else ACCENT)
    if scene.recording_gif:
        _draw_badge(painter, stage, "GIF", ERROR)
    if scene.notice:
        draw_notice(painter, stage, scene.notice)
    return Layout(screen, header, keys)


def _arrange(painter: Painter, stage: Box, scene: Scene, fineness: int) -> tuple[Box, list[Box]]:
    """The screen's size suits the game's finest resolution, so that changing mode leaves it be."""
    grid = scene.picture.shape[0] * fineness, scene.picture.shape[1] * fineness
    # Hints have room of their own at all times, so the picture is never covered and never jumps.
    # Only a long error may take more.
    strip = min(painter.size * 5 // 3, stage.height // 5)
    room, keypads = stage.inflate(0, -2 * strip), list[Box]()
    if scene.notice and scene.notice.is_error:
        lines = _notice_lines(painter, scene.notice, stage)
        needed = min(len(lines) * painter.plain.line_height + painter.size // 3, stage.height // 3)
        room.height -= max(needed - strip, 0)
    if scene.keypad:
        count = len(scene.keypad.labels) // 16
        room, keypads = _make_room_for_keypads(room, grid, painter.size, count)
    screen = _largest_screen(room, grid)
    fits = screen.width >= grid[0]
    return screen if fits else _largest_screen(room, scene.picture.shape), keypads


def _make_room_for_keypads(
    stage: Box, grid: tuple[int, int], gap: int, count: int
) -> tuple[Box, list[Box]]:
    """Beside the screen or under it, whichever leaves the screen larger."""
    side = min(max(stage.size) // 4 + gap, min(stage.size) // count)
    beside, above = stage.copy(), stage.copy()
    choices = (beside, beside.cut_right(side)), (above, above.cut_bottom(side))
    room, strip = max(choices, key=lambda choice: _largest_screen(choice[0], grid).width)
    keypad = strip.middle(max(side - 2 * gap, 4), max(side - 2 * gap, 4))
    shifts = [(2 * number + 1 - count) * side // 2 for number in range(count)]
    return room, [keypad.move((0, shift) if room is beside else (shift, 0)) for shift in shifts]


def _largest_screen(room: Box, grid: tuple[int, int]) -> Box:
    """A whole multiple of the grid, so that all pixels are alike, if even one fits."""
    scale = min(room.width / grid[0], room.height / grid[1])
    scale = int(scale) or scale
    return room.middle(int(grid[0] * scale), int(grid[1] * scale))


def draw_screen(surface: Surface, box: Box, scene: Scene, before: Picture | None = None) -> None:
    """Enlarging takes much of a frame's time, so rows that are as they were `before` are spared."""
    if not box:
        return
    picture, (columns, rows) = scene.picture, scene.picture.size
    part, pitch = Rect(0, 0, columns, rows), box.height / rows
    if before and before.size == picture.size and box.height % rows == 0:
        old, new = (np.frombuffer(each.pixels, np.uint8) for each in (before, picture))
        changed = (old != new).nonzero()[0] // (3 * columns)
        part.top, part.height = int(changed[0]), int(changed[-1] - changed[0] + 1)
    top, height = box.top + round(part.top * pitch), round(part.height * pitch)
    band = surface.subsurface(box.left, top, box.width, height)
    pixels = pygame.image.frombuffer(picture.pixels, picture.size, "RGB").subsurface(part)
    pygame.transform.scale(pixels.convert(surface), band.size, band)
    if scene.lines != "none" and pitch >= 3:
        _draw_lines(band, part.size, scene.lines == "grid")


def _draw_lines(band: Surface, size: tuple[int, int], is_grid: bool) -> None:
    """Darken the lower edge of each row of pixels, and for a grid the right of each column."""
    width, height = band.width / size[0], band.height / size[1]
    thick = max(int(height / (10 if is_grid else 3)), 1)
    for row in range(1, size[1] + 1):
        band.fill(_LINE_SHADE, (0, row * height - thick, band.width, thick), pygame.BLEND_MULT)
    for column in range(1, size[0] + 1) if is_grid else ():
        band.fill(_LINE_SHADE, (column * width - thick, 0, thick, band.height), pygame.BLEND_MULT)


def draw_keypads(painter: Painter, boxes: list[Box], look: KeypadState) -> dict[int, Box]:
    """Each key shows the keyboard's key for it, above its own digit. Returns their places."""
    side, caps = boxes[0].width, dict[int, Box]()
    gap = max(side // 36, 1)
    for number, box in enumerate(boxes):
        cells = box.copy().cut_grid(KEYPAD_ORDER, 4, (side + gap) // 4 - gap, gap)
        caps |= {16 * number + key: cap for key, cap in cells}
    large, small = get_face("bold", max(side // 11, 8)), get_face("plain", max(side // 20, 9))
    for key, cap in caps.items():
        if key in look.held:
            fill, edge, ink, faint = ACCENT, ACCENT, PANEL, PANEL
        elif key in look.lit:
            fill, edge, ink, faint = _GLOW, ACCENT, ACCENT, TEXT
        else:
            fill, edge, ink, faint = PANEL, EDGE, DIM, DIM
        painter.rounded(cap, cap.width // 7, fill, edge)
        name, place = look.labels[key].removeprefix("Num "), cap.inflate(-4, 0)
        if cap.height >= 30:
            painter.center(f"{key % 16:X}", cap.move(0, cap.height // 4), faint, small)
            place.top -= cap.height // 7
        painter.center(name, place, ink, large if large.width(name) < place.width else small)
    return caps


def draw_notice(painter: Painter, room: Box, notice: Notice) -> None:
    face, lines = painter.plain, _notice_lines(painter, notice, room)
    size = max(map(face.width, lines)), len(lines) * face.line_height
    card = _card_at_foot(painter, room, *size)
    painter.rounded(card, painter.gap, PANEL, ERROR if notice.is_error else EDGE)
    painter.lines(lines, card.middle(*size), TEXT, face)


def _notice_lines(painter: Painter, notice: Notice, room: Box) -> list[str]:
    most = min(room.height // painter.plain.line_height, _MOST_NOTICE_LINES)
    return painter.plain.wrap(notice.text, room.width - painter.em(2), most)


def _draw_badge(painter: Painter, room: Box, text: str, color: Color) -> None:
    """A lasting state, at the left of the room."""
    room.cut_left(painter.em(0.7))
    width = min(painter.bold.width(text), room.width - painter.em(2))
    card = _card_at_foot(painter, room, width, painter.bold.line_height).move_to(left=room.left)
    room.cut_left(card.width)
    painter.card(card)
    painter.center(text, card.middle(width, card.height), color, painter.bold)


def _card_at_foot(painter: Painter, room: Box, width: int, height: int) -> Box:
    pad = painter.size * 2 // 3
    foot = room.copy().cut_bottom(min(height + 3 * pad, room.height))
    return foot.middle(width + 2 * pad, min(height + pad, room.height))
