"""What the window is drawn with. Lengths that are not boxes are in ems, the size of the font."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from io import BytesIO
from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from chip8.loading.settings.presentation import Color
from chip8.player.view.box import Box
from chip8.player.view.focus import Focus, Hotspot
from chip8.player.view.scene import Picture
from chip8.player.view.text import Face, get_face

BACKDROP = (0x0F, 0x10, 0x15)
PANEL = (0x17, 0x19, 0x20)
RAISED = (0x2A, 0x2E, 0x3A)
HOVER = (0x34, 0x39, 0x48)
EDGE = (0x3B, 0x40, 0x50)
TEXT = (0xE8, 0xEA, 0xEF)
DIM = (0x94, 0x9B, 0xAC)
ACCENT = (0xFF, 0xC8, 0x57)
NAME = (0x7F, 0xC8, 0xF0)
ERROR = (0xFF, 0x7B, 0x72)

_SHADE = (70, 70, 70)
_WIDEST_PAGE = 130


class Link(NamedTuple):
    """A button's words and what it does."""

    label: str
    press: Callable[[], object]
    name: Hashable = None  # For the focus, if the label may change or is not unique.


class Painter:
    """Methods that take a `room` cut what they use off it. A `box` is left as it is."""

    def __init__(self, surface: Surface, size: int, focus: Focus | None = None) -> None:
        self.surface = surface
        self.box = Box(surface.get_rect())
        self.size = size
        self.gap, self.button_height = self.em(0.5), self.em(2)
        self.plain, self.bold = get_face("plain", size), get_face("bold", size)
        self.small, self.large = get_face("plain", self.em(0.85)), get_face("bold", self.em(1.25))
        self._focus = focus or Focus()
        self._is_scrolling = False
        self._focus.start_drawing()

    @property
    def mono(self) -> Face:
        return get_face("mono", self.size)

    def em(self, count: float = 1) -> int:
        return round(count * self.size)

    def hotspot(
        self, name: Hashable, box: Box, press: Callable[[], object], *, is_part: bool = False
    ) -> bool:
        """Make this box pressable. Should it be lit?"""
        spot = Hotspot(name, box.copy(), press, self._is_scrolling, not is_part)
        self._focus.hotspots.append(spot)
        return name == self._focus.name

    def place(self, image: Surface, box: Box) -> Box:
        """In the middle of the box. Returns the part that it fills."""
        self.surface.blit(image, place := box.middle(*image.size))
        return place

    def picture(self, picture: Picture, box: Box) -> Box:
        return self.place(enlarged(picture, box.size), box)

    def rounded(self, box: Box, radius: int, fill: Color, edge: Color = EDGE) -> None:
        """A box with round corners and a fine edge."""
        if min(box.size) > 1 and box.colliderect(self.surface.get_clip()):
            self.surface.blit(_rounded(box.size, radius, fill, edge), box)

    def card(self, box: Box, *, lit: bool = False, fill: Color = PANEL) -> None:
        self.rounded(box, self.em(0.45), HOVER if lit else fill, ACCENT if lit else EDGE)

    def swatches(self, colors: Sequence[Color], room: Box) -> None:
        """At the right of the room."""
        side = self.em(1.2)
        for color in reversed(colors):
            swatch = room.cut_right(side, self.em(0.3)).middle(side, side)
            self.rounded(swatch, self.em(0.25), color, DIM)

    def line(self, text: str, box: Box, color: Color = TEXT, face: Face | None = None) -> int:
        """One line at the left of a box, cut to fit. Returns where it ends."""
        face = face or self.plain
        top = box.centery - face.line_height // 2
        return face.draw(self.surface, face.fit(text, box.width), color, box.left, top)

    def center(self, text: str, box: Box, color: Color = TEXT, face: Face | None = None) -> None:
        width = min((face or self.plain).width(text), box.width)
        self.line(text, box.middle(width, box.height), color, face)

    def lines(self, lines: Iterable[str], room: Box, color: Color, face: Face) -> None:
        for line in lines:
            if (box := room.cut_top(face.line_height)).colliderect(self.surface.get_clip()):
                face.draw(self.surface, line, color, *box.topleft)

    def caption(self, text: str, box: Box, color: Color = TEXT) -> None:
        """On one line, or smaller on two."""
        face = self.plain if self.plain.width(text) <= box.width else self.small
        lines = face.wrap(text, box.width, 2)
        self.lines(lines, box.middle(box.width, len(lines) * face.line_height), color, face)

    def paragraph(self, text: str, room: Box, color: Color = DIM, face: Face | None = None) -> None:
        """As much as fits, from the top of the room."""
        face = face or self.plain
        self.lines(face.wrap(text, room.width, room.height // face.line_height), room, color, face)

    def button(self, link: Link, box: Box) -> None:
        self.card(box, lit=self.hotspot(link.name or link.label, box, link.press), fill=RAISED)
        is_open_tab = link.label == self._focus.tab
        self.center(link.label, box.inflate(-self.gap, 0), ACCENT if is_open_tab else TEXT)
        if is_open_tab:
            mark = box.inflate(-self.em(1.4), -2).cut_bottom(max(self.em(0.12), 2))
            self.surface.fill(ACCENT, mark)

    def width_of(self, links: Iterable[Link]) -> int:
        """The width of a row of buttons, with the gap after each."""
        return sum(self.plain.width(link.label) + self.em(1.5) + self.gap for link in links)

    def buttons(self, room: Box, left: Sequence[Link] = (), right: Sequence[Link] = ()) -> None:
        """At the two ends of a row."""
        for link in left:
            self.button(link, room.cut_left(self.width_of([link]) - self.gap, self.gap))
        for link in reversed(right):
            self.button(link, room.cut_right(self.width_of([link]) - self.gap, self.gap))

    def button_grid(self, links: Sequence[Link], room: Box, columns: int) -> None:
        for link, box in room.cut_grid(links, columns, self.button_height, self.gap):
            self.button(link, box)

    def page(self, title: str, back: Link, places: Sequence[Link] = ()) -> Box:
        """Fill the window, with a heading between these links. Returns the room under it."""
        self.surface.fill(BACKDROP)
        self.surface.fill(EDGE, (0, 0, self.box.width, self.em(3) + 1))
        self.surface.fill(PANEL, (0, 0, self.box.width, self.em(3)))
        width = min(self.box.width - 2 * self.em(0.9), self.em(_WIDEST_PAGE))
        body = self.box.middle(width, self.box.height)
        row = body.cut_top(self.em(3), self.em(0.7)).middle(width, self.button_height)
        self.buttons(row, [back], places)
        self.line(title, row.inflate(-2 * self.gap, 0), TEXT, self.large)
        return body

    def tabs(self, names: Iterable[str], extras: list[Link], room: Box) -> None:
        """With other buttons at the right, or under them if need be."""
        tabs = [Link(name, partial(self._focus.turn_to, name)) for name in names]
        fits = self.width_of([*tabs, *extras]) <= room.width + self.gap
        self.buttons(room.cut_top(self.button_height, self.em(0.7)), tabs, extras if fits else ())
        if extras and not fits:
            self.buttons(room.cut_top(self.button_height, self.em(0.7)), extras)

    def sidebar(self, room: Box) -> Box:
        """A smaller part at the right or, in an upright window, at the top."""
        if room.height > room.width:
            return room.cut_top(room.height * 2 // 5 - self.gap, self.gap)
        return room.cut_right(room.width * 2 // 5 - self.em(1.3), self.em(1.3))

    def dialog(self, title: str, width: int, height: int) -> Box:
        """A card over a shade, with room for so many pixels under its title. Returns that room."""
        self.surface.fill(_SHADE, special_flags=pygame.BLEND_RGB_MULT)
        pad = self.em()
        card = self.box.middle(width + 2 * pad, height + self.em(1.4) + self.em(0.8) + 2 * pad)
        card = card.clip(self.box.inflate(-pad, -pad))
        self.card(card)
        self._focus.dialog = card  # A click outside it closes it.
        room = card.inflate(-2 * pad, -2 * pad)
        self.line(title, room.cut_top(self.em(1.4), self.em(0.8)), TEXT, self.large)
        return room

    @contextmanager
    def scrolling(self, view: Box) -> Iterator[Box]:
        """Gives a room that scrolls in `view`, and is as long as all that is cut off its top."""
        focus, room = self._focus, view.move(0, -self._focus.offset)
        self.surface.set_clip(view)
        self._is_scrolling = True
        yield room
        self._is_scrolling = False
        self.surface.set_clip(None)
        focus.view, focus.height = view, room.top - view.top + focus.offset
        if focus.height > view.height > 0:
            focus.scroll_bar = Rect(view.right, view.top, self.em(0.9), view.height)
            margin, share = self.em(0.3), focus.offset / (focus.height - view.height)
            track = Box(view.right + margin, view.top, self.em(0.35), view.height - margin)
            thumb = track.copy()
            thumb.height = max(track.height * view.height // focus.height, self.em(1.5))
            thumb.top += int((track.height - thumb.height) * share)
            self.rounded(track, track.width // 2, RAISED, RAISED)
            self.rounded(thumb, track.width // 2, DIM, DIM)


@lru_cache(64)
def _rounded(size: tuple[int, int], radius: int, fill: Color, edge: Color) -> Surface:
    """As SVG, since pygame's own round corners are jagged."""
    width, height = size
    place = f'x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="{max(radius - 0.5, 0)}"'
    rect = f'<rect {place} fill="rgb{fill}" stroke="rgb{edge}"/>'
    svg = f'<svg width="{width}" height="{height}">{rect}</svg>'
    image = pygame.image.load_sized_svg(BytesIO(svg.encode()), size)
    image.set_alpha(255, pygame.RLEACCEL)  # Then only its edge is blended, and the rest is copied.
    return image


@lru_cache(16)
def icon(shapes: str, size: int, color: Color) -> Surface:
    """SVG shapes in a square of 100 by 100, drawn smoothly at this size."""
    svg = f'<svg width="100" height="100"><g fill="rgb{color}">{shapes}</g></svg>'
    return pygame.image.load_sized_svg(BytesIO(svg.encode()), (size, size))


def enlarged(picture: Picture, room: tuple[int, int]) -> Surface:
    """As large as fits. Enlarging by a whole number first keeps the pixels sharp and alike."""
    size = Rect((0, 0), picture.shape).fit((0, 0), [max(side, 4) for side in room]).size
    whole = [own * -(-wanted // own) for own, wanted in zip(picture.size, size, strict=True)]
    image = Surface(picture.size, depth=32)
    image.blit(pygame.image.frombuffer(picture.pixels, picture.size, "RGB"))
    return pygame.transform.smoothscale(pygame.transform.scale(image, whole), size)
