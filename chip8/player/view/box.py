"""Everything is laid out by cutting parts off a box. What is left is the room for the rest."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

from pygame import Rect

Item = TypeVar("Item")


class Box(Rect):
    """Each cut returns the part, and shrinks this box by that part and the gap."""

    def cut_left(self, width: int, gap: int = 0) -> "Box":
        self.left, self.width = self.left + width + gap, self.width - width - gap
        return Box(self.left - gap - width, self.top, width, self.height)

    def cut_right(self, width: int, gap: int = 0) -> "Box":
        self.width -= width + gap
        return Box(self.right + gap, self.top, width, self.height)

    def cut_top(self, height: int, gap: int = 0) -> "Box":
        self.top, self.height = self.top + height + gap, self.height - height - gap
        return Box(self.left, self.top - gap - height, self.width, height)

    def cut_bottom(self, height: int, gap: int = 0) -> "Box":
        self.height -= height + gap
        return Box(self.left, self.bottom + gap, self.width, height)

    def cut_grid(
        self, items: Sequence[Item], columns: int, height: int, gap: int, near: Rect | None = None
    ) -> Iterator[tuple[Item, "Box"]]:
        """Cut rows off the top, and give each item with its cell, or only those `near` the view."""
        width, pitch = (self.width + gap) // columns - gap, max(height + gap, 1)
        rows = self.cut_top(math.ceil(len(items) / columns) * pitch)
        shown = rows.clip(near or rows).move(0, -rows.top)
        for row in range(shown.top // pitch, math.ceil(shown.bottom / pitch)):
            cells = Box(rows.left, rows.top + row * pitch, rows.width, height)
            for item in items[row * columns : (row + 1) * columns]:
                yield item, cells.cut_left(width, gap)

    def middle(self, width: int, height: int) -> "Box":
        """A box of this size, with the same centre."""
        return Box(0, 0, width, height).move_to(center=self.center)
