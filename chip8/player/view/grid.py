"""Boxes of one size, in rows."""

from typing import NamedTuple

from pygame import Rect


class Grid(NamedTuple):
    first: Rect
    columns: int
    gap: int

    def box(self, index: int) -> Rect:
        row, column = divmod(index, self.columns)
        return self.first.move(column * (self.first.width + self.gap), row * self._pitch)

    def bottom(self, count: int) -> int:
        """Of so many boxes, with the gap below them."""
        return self.first.top + -(-count // self.columns) * self._pitch

    def within(self, view: Rect, count: int) -> range:
        """Those of so many boxes whose rows reach into the view."""
        edges = view.top, view.bottom + self._pitch
        first, end = (max((y - self.first.top) // self._pitch, 0) for y in edges)
        return range(count)[first * self.columns : end * self.columns]

    @property
    def _pitch(self) -> int:
        return self.first.height + self.gap
