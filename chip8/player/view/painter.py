"""What screens are drawn with. Lengths that are not boxes are in ems, the size of the font."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, Self

import pygame
from pygame import Rect, Surface

from chip8.loading.settings.presentation import Color
from chip8.player.view.focus import Focus, Hotspot
from chip8.player.view.scene import Picture
from chip8.player.view.text import (
    ACCENT,
    BACKDROP,
    DIM,
    EDGE,
    HOVER,
    PANEL,
    RAISED,
    TEXT,
    Face,
    get_fonts,
)
from chip8.player.view.widgets import draw_card

BUTTON_HEIGHT = 2.0
GAP = 0.5

_SHADE = (70, 70, 70)
_WIDEST_PAGE = 130


class Grid(NamedTuple):
    first: Rect
    columns: int
    gap: int

    @classmethod
    def across(cls, room: Rect, columns: int, height: int, gap: int) -> Self:
        """Its columns fill the width of the room."""
        return cls(Rect(room.topleft, ((room.width + gap) // columns - gap, height)), columns, gap)

    def box(self, index: int) -> Rect:
        row, column = divmod(index, self.columns)
        return self.first.move(column * (self.first.width + self.gap), row * self._pitch)

    def bottom(self, count: int) -> int:
        """The y below `count` boxes and the gap that follows them."""
        return self.first.top + -(-count // self.columns) * self._pitch

    def within(self, view: Rect, count: int) -> range:
        """The indices, below `count`, of the boxes whose rows reach into the view."""
        edges = view.top, view.bottom + self._pitch
        first, end = (max((y - self.first.top) // self._pitch, 0) for y in edges)
        return range(count)[first * self.columns : end * self.columns]

    @property
    def _pitch(self) -> int:
        return self.first.height + self.gap


class Link(NamedTuple):
    """A button's words and what it does."""

    label: str
    press: Callable[[], object]
    name: Hashable = None  # For the focus, if the label may change or is not unique.


class Painter:
    def __init__(self, surface: Surface, size: int, focus: Focus, *, is_top: bool) -> None:
        self.surface = surface
        self.box = surface.get_rect()
        self.fonts = get_fonts(size)
        self.plain, self.bold = self.fonts.plain, self.fonts.bold
        smaller = get_fonts(round(size * 0.85))
        self.small, self.small_bold = smaller.plain, smaller.bold
        self.large = get_fonts(round(size * 1.25)).bold
        self._focus = focus
        self._is_top = is_top
        self._is_scrolling = False
        focus.start_drawing()

    def em(self, count: float = 1) -> int:
        return round(count * self.fonts.size)

    def hotspot(
        self, name: Hashable, box: Rect, press: Callable[[], object], *, is_part: bool = False
    ) -> bool:
        """Make this box pressable. Should it be lit?"""
        self._focus.hotspots.append(Hotspot(name, box, press, self._is_scrolling, not is_part))
        return self._is_top and name == self._focus.name

    def picture(self, picture: Picture, box: Rect) -> Rect:
        """Returns the part of the box that it fills."""
        image = enlarged(picture, box.size)
        self.surface.blit(image, place := image.get_rect(center=box.center))
        return place

    def swatches(self, colors: Sequence[Color], box: Rect) -> int:
        """At the right of the box. Returns where the room beside them ends."""
        side, right = self.em(1.2), box.right
        for color in reversed(colors):
            swatch = Rect(right - side, box.centery - side // 2, side, side)
            draw_card(self.surface, swatch, self.em(0.25), color, DIM)
            right = swatch.left - self.em(0.2)
        return right - self.em(0.4) if colors else right

    def card(self, box: Rect, *, lit: bool = False, fill: Color = PANEL) -> None:
        draw_card(self.surface, box, self.em(0.45), HOVER if lit else fill, ACCENT if lit else EDGE)

    def line(self, text: str, box: Rect, color: Color = TEXT, face: Face | None = None) -> int:
        """One line at the left of a box, cut to fit. Returns where it ends."""
        face = face or self.plain
        top = box.centery - face.line_height // 2
        return face.draw(self.surface, face.fit(text, box.width), color, box.left, top)

    def lines(self, lines: Iterable[str], x: int, y: int, color: Color, face: Face) -> int:
        """Returns the y below them."""
        visible = self.surface.get_clip()
        for line in lines:
            if visible.top - face.line_height < y < visible.bottom:
                face.draw(self.surface, line, color, x, y)
            y += face.line_height
        return y

    def caption(self, text: str, box: Rect, color: Color = TEXT) -> None:
        """On one line, or smaller on two."""
        face = self.plain if self.plain.width(text) <= box.width else self.small
        lines = face.wrap(text, box.width, 2)
        self.lines(lines, box.left, box.centery - len(lines) * face.line_height // 2, color, face)

    def paragraph(self, text: str, box: Rect, color: Color = DIM, face: Face | None = None) -> int:
        """As much as fits, from the top of the box. Returns the y below it."""
        face = face or self.plain
        lines = face.wrap(text, box.width, max(box.height // face.line_height, 1))
        return self.lines(lines, box.left, box.top, color, face)

    def button(self, link: Link, box: Rect) -> None:
        lit = self.hotspot(link.name or link.label, box, link.press)
        is_open_tab = link.label == self._focus.tab
        self.card(box, lit=lit, fill=RAISED)
        label = self.plain.fit(link.label, box.width - self.em(GAP))
        self.plain.center(self.surface, label, ACCENT if is_open_tab else TEXT, box)
        if is_open_tab:
            mark = Rect(0, 0, box.width - self.em(1.4), max(self.em(0.12), 2))
            mark.midbottom = box.centerx, box.bottom - 1
            self.surface.fill(ACCENT, mark)

    def width_of(self, links: Iterable[Link]) -> int:
        """The width of a row of buttons."""
        widths = [self.plain.width(link.label) + self.em(1.5) + self.em(GAP) for link in links]
        return max(sum(widths) - self.em(GAP), 0)

    def buttons(self, links: Iterable[Link], x: int, y: int) -> int:
        """A row of them. Returns where the next would go."""
        for link in links:
            box = Rect(x, y, self.width_of([link]), self.em(BUTTON_HEIGHT))
            self.button(link, box)
            x = box.right + self.em(GAP)
        return x

    def button_grid(self, links: Sequence[Link], room: Rect, columns: int) -> int:
        """From the top of the room, all of one width. Returns the y below them."""
        grid = Grid.across(room, columns, self.em(BUTTON_HEIGHT), self.em(GAP))
        for index, link in enumerate(links):
            self.button(link, grid.box(index))
        return grid.bottom(len(links))

    def page(self, title: str, back: Link, places: list[Link]) -> Rect:
        """Fill the window, with a heading between these links. Returns the room under it."""
        self.surface.fill(BACKDROP)
        header = Rect(0, 0, self.box.width, self.em(3))
        self.surface.fill(PANEL, header)
        self.surface.fill(EDGE, (0, header.bottom, header.width, 1))
        width = min(self.box.width - 2 * self.em(0.9), self.em(_WIDEST_PAGE))
        body = Rect((self.box.width - width) // 2, header.bottom + self.em(0.7), width, 0)
        body.height = self.box.bottom - body.top
        top = self.em(GAP)
        left = self.buttons([back], body.left, top) + self.em(GAP)
        right = body.right - self.width_of(places)
        self.buttons(places, right, top)
        room = Rect(left, 0, right - left - self.em(GAP), header.height)
        self.line(title, room, TEXT, self.large)
        return body

    def tabs(self, names: Iterable[str], extras: list[Link], body: Rect) -> Rect:
        """With other buttons at the right, or under them if need be. Returns the room below."""
        tabs = [Link(name, partial(self._focus.turn_to, name)) for name in names]
        end, top = self.buttons(tabs, *body.topleft), body.top
        left = body.right - self.width_of(extras)
        if extras and left < end:
            left, top = body.left, top + self.em(BUTTON_HEIGHT + GAP)
        self.buttons(extras, left, top)
        top += self.em(BUTTON_HEIGHT + 0.7)
        return Rect(body.left, top, body.width, body.bottom - top)

    def split(self, body: Rect) -> tuple[Rect, Rect]:
        """A main part, and a smaller one at its right or, in an upright window, above it."""
        main, side = body.copy(), body.copy()
        if body.height > body.width:
            main.height, side.height = body.height * 3 // 5, body.height * 2 // 5 - self.em(GAP)
        else:
            main.width, side.width = body.width * 3 // 5, body.width * 2 // 5 - self.em(1.3)
        main.bottom, side.right = body.bottom, body.right
        return main, side

    def dialog(self, title: str, width: int, height: int) -> Rect:
        """A card over a shade, with room for so many pixels under its title. Returns that room."""
        self.surface.fill(_SHADE, special_flags=pygame.BLEND_RGB_MULT)
        pad, heading = self.em(), self.em(2.2)
        card = Rect(0, 0, width + 2 * pad, height + heading + 2 * pad)
        card = card.clip(0, 0, self.box.width - pad, self.box.height - pad)
        card.center = self.box.center
        self.card(card)
        self._focus.dialog = card  # A click outside it closes it.
        inner = card.inflate(-2 * pad, -2 * pad)
        self.line(title, Rect(inner.topleft, (inner.width, self.em(1.4))), TEXT, self.large)
        return Rect(inner.left, inner.top + heading, inner.width, inner.height - heading)

    @contextmanager
    def scrolling(self, view: Rect, height: int) -> Iterator[int]:
        """Let what the block draws scroll in `view`. Gives the y of its top. Use it only once."""
        self._focus.set_view(view, height)
        self.surface.set_clip(view)
        self._is_scrolling = True
        yield view.top - self._focus.offset
        self._is_scrolling = False
        self.surface.set_clip(None)
        if height > view.height > 0:
            self._focus.scroll_bar = Rect(view.right, view.top, self.em(0.9), view.height)
            margin, share = self.em(0.3), self._focus.offset / (height - view.height)
            track = Rect(view.right + margin, view.top, self.em(0.35), view.height - margin)
            thumb = track.copy()
            thumb.height = max(track.height * view.height // height, self.em(1.5))
            thumb.top += int((track.height - thumb.height) * share)
            draw_card(self.surface, track, track.width, RAISED, RAISED)
            draw_card(self.surface, thumb, track.width, DIM, DIM)


def enlarged(picture: Picture, room: tuple[int, int]) -> Surface:
    """As large as fits. Enlarging by a whole number first keeps the pixels sharp and alike."""
    size = Rect((0, 0), picture.shape).fit((0, 0), [max(side, 4) for side in room]).size
    whole = [own * -(-wanted // own) for own, wanted in zip(picture.size, size, strict=True)]
    image = Surface(picture.size, depth=32)
    image.blit(pygame.image.frombuffer(picture.pixels, picture.size, "RGB"))
    return pygame.transform.smoothscale(pygame.transform.scale(image, whole), size)
