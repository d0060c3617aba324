"""Which control of a screen is in use, and how far its list has scrolled.

Arrows go to the nearest control in their direction, so any layout works without a mouse.
"""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import pygame
from pygame import Rect

Position = tuple[int, int]

_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_GLIDE = 0.35  # The share of the way left that a scroll covers in each frame.
_NOTCH = 0.3  # Of the view's height, for a click of the wheel.


class Hotspot(NamedTuple):
    name: Hashable  # The same from one drawing to the next.
    box: Rect
    press: Callable[[], object]
    scrolls: bool
    takes_focus: bool  # If not, it is a part of another with its name, and only for the mouse.


class Focus:
    def __init__(self) -> None:
        self.name: Hashable = None
        self.tab = ""  # The one that shows, in a screen that has tabs.
        self.offset = 0
        self._goal = 0  # For `offset`.
        self._is_dragging = False
        self._is_new = True
        self.start_drawing()

    def start_drawing(self) -> None:
        self.hotspots: list[Hotspot] = []
        self.dialog = Rect()
        self.view = Rect()  # The part that scrolls,
        self.scroll_bar = Rect()
        self.height = 0  # and the height of all that is in it.

    def to_top(self, name: Hashable = None) -> None:
        self.name, self.offset, self._goal = name, 0, 0

    def turn_to(self, tab: str) -> None:
        self.tab = tab
        self.to_top(tab)

    def settle(self, pointer: Position | None) -> bool:
        """Give the focus to what is under the mouse, or if nothing has it, to the first in view.

        Must the screen be drawn again?
        """
        if self.offset > (end := max(self.height - self.view.height, 0)):  # The list has shrunk.
            self.offset = self._goal = end
            return True
        current, is_new, self._is_new = self._current(), self._is_new, False
        if is_new and current and current.scrolls and not self._is_in_view(current):
            self._reveal(current.box)
            self.offset = self._goal
            return True
        if pointer and (spot := self.at(pointer)) and spot.name != self.name:
            self.name = spot.name
            return True
        if current or not self.hotspots:
            return False
        listed = (spot for spot in self.hotspots if spot.scrolls and self._is_in_view(spot))
        self.name = next(listed, self.hotspots[0]).name
        return True

    def glide(self) -> bool:
        """Scroll a frame's worth. Did anything move?"""
        left = self._goal - self.offset
        self.offset = self._goal - int(left * (1 - _GLIDE))
        return left != 0

    def navigate(self, move: str) -> None:
        current, page = self._current(), self.view.height * 9 // 10
        jumps = {"page_up": -page, "page_down": page, "first": -self.height, "last": self.height}
        if move in jumps:
            self._scroll_to(self._goal + jumps[move])
            if current and current.scrolls:
                self.name = None
        elif move == "accept" and current:
            current.press()
        elif move in _DIRECTIONS:
            self._step(current, *_DIRECTIONS[move])

    def at(self, pointer: Position) -> Hotspot | None:
        """Where two overlap, the one that was drawn last."""
        in_view = self.view.collidepoint(pointer)
        spots = (spot for spot in reversed(self.hotspots) if in_view or not spot.scrolls)
        return next((spot for spot in spots if spot.box.collidepoint(pointer)), None)

    def handle_mouse(self, event: pygame.Event, pointer: Position) -> None:
        spot = self.at(pointer)
        if spot:
            self.name = spot.name
        if event.type == pygame.MOUSEWHEEL:
            self._scroll_to(self._goal - round(event.precise_y * _NOTCH * self.view.height))
        elif event.type == pygame.MOUSEBUTTONUP:
            self._is_dragging = False
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._is_dragging = self.scroll_bar.collidepoint(pointer)
            if spot and not self._is_dragging:
                spot.press()
        if self._is_dragging and self.view:
            share = (pointer[1] - self.view.top) / self.view.height
            self._scroll_to(round(share * self.height) - self.view.height // 2)
            self.offset = self._goal

    def _reveal(self, box: Rect) -> None:
        """Scroll until this part of the list shows, with a little of what lies around it."""
        top, margin = box.top - self.view.top + self.offset, self.view.height // 8
        lowest = top + box.height + margin - self.view.height
        self._scroll_to(min(max(self._goal, lowest), top - margin))

    def _step(self, current: Hotspot | None, across: int, down: int) -> None:
        if current and current.scrolls and not self._is_in_view(current):
            self.name = None  # The wheel has left it behind.
            return
        found = current and self._neighbour(current, across, down)
        if found:
            self.name = found.name
            if found.scrolls:
                self._reveal(found.box)
        if down and not any(spot.scrolls for spot in self.hotspots):  # It is text, to be read.
            before = self._goal
            self._scroll_to(before + round(down * _NOTCH * self.view.height))
            if current and self._goal != before:
                self.name = current.name

    def _neighbour(self, current: Hotspot, across: int, down: int) -> Hotspot | None:
        """The next control that way. It stays in the list if it can, and sideways in its row."""
        here = current.box

        def is_ahead(spot: Hotspot) -> bool:
            box = spot.box
            if spot.scrolls != current.scrolls:
                fixed = here if spot.scrolls else box
                is_above = fixed.centery < self.view.centery
                enters = 1 if is_above == spot.scrolls else -1
                return down == enters and (not spot.scrolls or self._is_in_view(spot))
            if across:
                in_row = box.top < here.bottom and here.top < box.bottom
                return in_row and (box.centerx - here.centerx) * across > 0
            return box.top >= here.bottom if down > 0 else box.bottom <= here.top

        def distance(spot: Hotspot) -> tuple[bool, bool, int, int]:
            leaves_list = current.scrolls and not spot.scrolls
            misses_tab = leaves_list and spot.name != self.tab
            rows = 0 if across else abs(spot.box.centery - here.centery)
            return leaves_list, misses_tab, rows, abs(spot.box.left - here.left)

        spots = (spot for spot in self.hotspots if spot.takes_focus and is_ahead(spot))
        return min(spots, key=distance, default=None)

    def _current(self) -> Hotspot | None:
        return next((spot for spot in self.hotspots if spot.name == self.name), None)

    def _is_in_view(self, spot: Hotspot) -> bool:
        """Will it be in view once the scroll has ended?"""
        return self.view.top <= spot.box.centery + self.offset - self._goal < self.view.bottom

    def _scroll_to(self, goal: int) -> None:
        self._goal = max(min(goal, self.height - self.view.height), 0)
        # A long jump glides only at its end, so that a list need draw little beyond its view.
        page = self.view.height // 2
        self.offset = min(max(self.offset, self._goal - page), self._goal + page)
