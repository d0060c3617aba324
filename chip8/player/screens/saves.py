"""The save states, the resume point and the earlier saves, as pictures with their times."""

from collections.abc import Callable
from datetime import date, datetime
from functools import cache, partial
from typing import NamedTuple

from chip8.loading.settings.about import About
from chip8.machine.machine import Machine
from chip8.machine.robot import Demo
from chip8.player.game.pacing import instructions_in
from chip8.player.game.runner import GameRunner
from chip8.player.game.slots import SLOTS
from chip8.player.library.previews import Preview
from chip8.player.library.tiles import draw_game, tile_grid
from chip8.player.output.colors import picture_of
from chip8.player.view.painter import Link, Painter
from chip8.player.view.scene import Picture
from chip8.player.view.stack import Screen
from chip8.player.view.text import DIM
from chip8.player.window import GameWindow
from chip8.storage.saves import RESUME, Saved
from octo.errors import InputError

_TITLE_FRAMES, _TITLE_MILLISECONDS = 120, 20


class _Tile(NamedTuple):
    label: str
    note: str
    saved: Saved | None
    choose: Callable[[], object]


class SavesScreen(Screen):
    def __init__(self, window: GameWindow, runner: GameRunner, *, is_saving: bool) -> None:
        super().__init__()
        self._window = window
        self._runner = runner
        self._is_saving = is_saving
        self._picture = cache(partial(picture_of_save, window, runner))
        self._tiles = [self._slot_tile(slot) for slot in range(1, SLOTS + 1)]
        if is_saving:
            self.focus.name = runner.slots.slot - 1
            return
        tiles = [self._slot_tile(RESUME), *self._tiles]
        self._tiles = [tile for tile in tiles if tile.note != "Empty"]
        for saved in runner.slots.storage.earlier_saves():
            label = "Earlier scores" if saved.is_flags else "Earlier state"
            self._tiles.append(
                _Tile(label, time_of(saved), saved, partial(runner.bring_back, saved))
            )

    def update(self) -> bool:
        self.is_open &= not self._runner.is_closed  # New settings have restarted the game.
        return False

    def draw(self, painter: Painter) -> None:
        view = painter.page("Save" if self._is_saving else "Load", Link("Back", self.close), [])
        if not self._tiles:
            painter.plain.center(painter.surface, "This game has no saves yet.", DIM, view)
        grid = tile_grid(painter, view, 0)
        with painter.scrolling(view, grid.bottom(len(self._tiles))) as grid.first.top:
            for index in grid.within(view.inflate(0, 2 * view.height), len(self._tiles)):
                tile, box = self._tiles[index], grid.box(index)
                lit = painter.hotspot(index, box, partial(self._choose, tile))
                picture = tile.saved and self._picture(tile.saved)
                draw_game(painter, box, Preview(About(tile.label, tile.note), None, picture), lit)

    def _slot_tile(self, slot: int | str) -> _Tile:
        try:
            saved = self._runner.slots.storage.read_state(slot)
            note = time_of(saved) if saved else "Empty"
        except InputError:  # Choosing it shows why.
            saved, note = None, "Cannot be read"
        label = "Resume point" if slot == RESUME else f"Slot {slot}"
        return _Tile(label, note, saved, partial(self._use_slot, slot))

    def _use_slot(self, slot: int | str) -> None:
        if isinstance(slot, int):
            self._runner.slots.slot = slot
        loading = "resume" if slot == RESUME else "load_state"
        self._window.queue.give("save_state" if self._is_saving else loading)

    def _choose(self, tile: _Tile) -> None:
        self._window.screens.clear()
        tile.choose()


def picture_of_save(window: GameWindow, runner: GameRunner, saved: Saved) -> Picture:
    """Flags have no picture of their own, so they show how the game starts with them."""
    game = runner.config.game
    if saved.is_flags:
        demo = Demo(game.input.rom, game.settings.platform, _TITLE_FRAMES)
        demo.machine.flags = saved.content
        demo.play(_TITLE_FRAMES, instructions_in(_TITLE_MILLISECONDS))
    machine = demo.machine if saved.is_flags else Machine.restore(saved.content)
    return picture_of(machine.shown, window.preferences.recolored(game.settings))


def time_of(saved: Saved) -> str:
    time = datetime.fromtimestamp(max(saved.time, 0))
    day = "Today" if time.date() == date.today() else f"{time.day} {time:%b %Y}"
    return f"{day} at {time:%H:%M}"
