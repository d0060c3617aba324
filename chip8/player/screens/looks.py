"""Looks wrong? The game under each of the settings that change its picture, side by side."""

from copy import deepcopy
from functools import partial

from pygame import Rect

from chip8.player.colors import still_of
from chip8.player.demo import Demo
from chip8.player.screens.stack import Screen
from chip8.player.tuning import Tuning
from chip8.player.variants import Variant, find_variants, most_telling_start
from chip8.player.view.grid import Grid
from chip8.player.view.painter import GAP, Link, Painter
from chip8.player.view.text import ACCENT, ERROR, TEXT
from chip8.player.window import GameWindow

_LOOP_FRAMES = 8 * 60
_MILLISECONDS_PER_FRAME = 1.5  # For each demo.


class LooksScreen(Screen):
    def __init__(self, window: GameWindow, tuning: Tuning, *, has_faulted: bool) -> None:
        super().__init__()
        self._window = window
        self._tuning = tuning
        self._search = find_variants(tuning, has_faulted=has_faulted)
        self._variants: list[Variant] = []
        self._starts: list[Demo] = []  # Once the search is over.
        self._demos: list[Demo] = []
        self._frames = 0

    def update(self) -> bool:
        """One trial in each frame, so that the window answers meanwhile."""
        if not self._starts:
            try:
                self._variants += filter(None, [next(self._search)])
                return False
            except StopIteration:
                self._starts = most_telling_start(self._variants)
                self.focus.name = 0
        if self._frames % _LOOP_FRAMES == 0:
            self._demos = deepcopy(self._starts)
        self._frames += 1
        for demo in self._demos:
            demo.play(1, _MILLISECONDS_PER_FRAME)
        return True

    def draw(self, painter: Painter) -> None:
        links = self._window.queue.links("database", "settings")
        body = painter.page("Looks wrong?", Link("Back", self.close), links)
        top = painter.paragraph(self._advice(), body) + painter.em(GAP)
        room = Rect(body.left, top, body.width, body.bottom - top - painter.em(0.7))
        for index, box in enumerate(_tiles(room, len(self._demos), painter)):
            variant, demo = self._variants[index], self._demos[index]
            painter.card(box, lit=painter.hotspot(index, box, partial(self._choose, variant)))
            inner = box.inflate(-painter.em(0.8), -painter.em(0.8))
            caption = Rect(inner.left, inner.bottom - painter.em(2.3), inner.width, painter.em(2.4))
            inner.height -= painter.em(2.6)
            settings = self._window.comforts.recolored(variant.settings)
            painter.picture(still_of(demo.machine.screen, settings), inner)
            label = variant.label + (": it stops with a fault" if variant.faults else "")
            color = ERROR if variant.faults else TEXT if index else ACCENT
            painter.caption(label, caption.inflate(-painter.em(0.4), 0), color)

    def _advice(self) -> str:
        if not self._demos:
            return "Trying the game under other settings…"
        if len(self._demos) > 1:
            return "Pick the picture that looks right. The game starts again, and remembers it."
        overrides = self._tuning.overrides
        if overrides.platform or overrides.fields or overrides.options_file:
            return "No other setting changes the picture, while the command line's options hold."
        return (
            "No other setting changes the picture in half a minute of play. If the game is too "
            "fast or too slow, change its speed in the settings."
        )

    def _choose(self, variant: Variant) -> None:
        if variant.changes:
            self._tuning.choose(variant.changes)
        self._window.screens.clear()


def _tiles(room: Rect, count: int, painter: Painter) -> list[Rect]:
    """In as many columns as make the pictures largest."""
    gap, caption = painter.em(0.6), painter.em(3)

    def width_in(columns: int) -> int:
        rows = -(-count // columns)
        tallest = (room.height + gap) // rows - gap - caption
        return min((room.width + gap) // columns - gap, 2 * tallest)

    if not count:
        return []
    columns = max(range(1, count + 1), key=width_in)
    tile = Rect(0, 0, width_in(columns), width_in(columns) // 2 + caption)
    grid = Grid(tile, columns, gap)
    boxes = [grid.box(index) for index in range(count)]
    whole = tile.unionall(boxes)
    return [box.move(room.centerx - whole.centerx, room.centery - whole.centery) for box in boxes]
