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
from chip8.player.library.tiles import draw_game, shelve
from chip8.player.output.colors import picture_of
from chip8.player.screens.dialogs import GameMenu
from chip8.player.view.painter import DIM, Link, Painter
from chip8.player.view.scene import Picture
from chip8.player.view.stack import Screen
from chip8.player.window import GameWindow
from chip8.storage.saves import RESUME, Saved
from octo.errors import InputError

_TITLE_FRAMES, _TITLE_MILLISECONDS = 120, 20


class _Tile(NamedTuple):
    label: str
    note: str
    saved: Saved | None
    use: Callable[[], str]  # Returns what to tell the user.


class SavesScreen(Screen):
    def __init__(self, window: GameWindow, runner: GameRunner, *, is_saving: bool) -> None:
        super().__init__()
        self._window = window
        self._runner = runner
        self._title = "Save" if is_saving else "Load"
        self._picture = cache(partial(_picture_of, window, runner))
        slots = runner.slots
        use = slots.save if is_saving else slots.load
        tiles = [self._tile(f"Slot {slot}", slot, partial(use, slot)) for slot in SLOTS]
        if is_saving:
            self._shelves, self.focus.name = {"": tiles}, tiles[slots.slot - 1].use
            return
        tiles.insert(0, self._tile("Resume point", RESUME, partial(slots.load, RESUME)))
        self._shelves = {"": [tile for tile in tiles if tile.note != "Empty"]}
        # Scores come first, since there may be hundreds of states.
        for saved in sorted(slots.storage.earlier_saves(), key=lambda each: not each.is_flags):
            label = "Earlier scores" if saved.is_flags else "Earlier state"
            tile = _Tile(label, _time_of(saved), saved, partial(runner.bring_back, saved))
            self._shelves.setdefault("Replaced, but kept", []).append(tile)

    def draw(self, painter: Painter) -> None:
        view = painter.page(self._title, Link("Back", self.close))
        if not any(self._shelves.values()):
            painter.center("This game has no saves yet.", view, DIM)
        for _, tile, box in shelve(painter, view, self._shelves, lines=1):
            lit = painter.hotspot(tile.use, box, partial(self._choose, tile))
            if box.colliderect(view):
                picture = tile.saved and self._picture(tile.saved)
                about = About(tile.label, tile.note)
                draw_game(painter, box, Preview(about, None, picture), lit, star=None)

    def _tile(self, label: str, slot: int | str, use: Callable[[], str]) -> _Tile:
        try:
            saved = self._runner.slots.storage.read_state(slot)
        except InputError:  # Choosing it shows why.
            return _Tile(label, "Cannot be read", None, use)
        return _Tile(label, _time_of(saved) if saved else "Empty", saved, use)

    def _choose(self, tile: _Tile) -> None:
        self._window.screens.clear()
        self._window.notify(tile.use())


class ContinueMenu(GameMenu):
    """It opens before the game's first frame. Going back leads to the library."""

    def __init__(self, window: GameWindow, runner: GameRunner, saved: Saved) -> None:
        self._queue, title = window.queue, runner.config.game.settings.title
        resume, load = window.queue.links("resume", "load_menu")
        links = [resume, Link("Start afresh", self.close), load]
        caption = f"Last played: {_time_of(saved)}"
        super().__init__(title, _picture_of(window, runner, saved), caption, links)

    def back(self) -> None:
        self._queue.give("library")


def _picture_of(window: GameWindow, runner: GameRunner, saved: Saved) -> Picture:
    """Flags have no picture of their own, so they show how the game starts with them."""
    game = runner.config.game
    if saved.is_flags:
        demo = Demo(game.input.rom, game.settings.platform, _TITLE_FRAMES)
        demo.machine.flags = saved.content
        demo.play(_TITLE_FRAMES, instructions_in(_TITLE_MILLISECONDS))
    machine = demo.machine if saved.is_flags else Machine.restore(saved.content)
    return picture_of(machine.shown, window.preferences.recolored(game.settings))


def _time_of(saved: Saved) -> str:
    time = datetime.fromtimestamp(max(saved.time, 0))
    day = "Today" if time.date() == date.today() else f"{time.day} {time:%b %Y}"
    return f"{day} at {time:%H:%M}"
