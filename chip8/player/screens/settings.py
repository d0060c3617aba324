"""The settings: each with its value, where that came from, and a way back to the default."""

from collections.abc import Callable
from functools import partial

from chip8.machine.robot import Demo
from chip8.player.game.config import CHOSEN, GameConfig
from chip8.player.game.pacing import instructions_in
from chip8.player.output.colors import picture_of
from chip8.player.screens.dialogs import PickerDialog
from chip8.player.screens.rows import Rows, SettingRow
from chip8.player.view.box import Box
from chip8.player.view.painter import ACCENT, DIM, TEXT, Link, Painter
from chip8.player.view.stack import Screen
from chip8.player.window import GameWindow

_TABS = {
    "Game": Rows.basics,
    "Quirks": Rows.quirks,
    "Keys": Rows.keys,
    "Bindings": Rows.bindings,
    "All games": Rows.preferences,
}
_HEAD_START, _DEMO_FRAMES = 3 * 60, 45 * 60
_MILLISECONDS_PER_FRAME = 4


class SettingsScreen(Screen):
    def __init__(self, window: GameWindow, config: GameConfig) -> None:
        super().__init__()
        self._window = window
        self._config = config
        self.focus.tab = "Game"
        self._demo = self._new_demo()

    def update(self) -> bool:
        """The game plays by itself beside the list, to show what the settings do."""
        machine = self._demo.machine
        if machine.platform != self._config.game.settings.platform or machine.frames > _DEMO_FRAMES:
            self._demo = self._new_demo()
        before = self._demo.machine.shown.tobytes()
        self._demo.play(1, instructions_in(_MILLISECONDS_PER_FRAME))
        return self._demo.machine.shown.tobytes() != before

    def draw(self, painter: Painter) -> None:
        queue, game = self._window.queue, self._config.game
        body = painter.page("Settings", Link("Back", self.close), queue.links("library", "help"))
        painter.tabs(_TABS, queue.links("database", "looks_wrong"), body)
        rows = _TABS[self.focus.tab](Rows(self._window, self._config))
        side = painter.sidebar(body)
        with painter.scrolling(body) as room:
            for row in rows:
                self._draw_row(painter, row, room.cut_top(painter.em(2.95), painter.em(0.35)))
        settings = self._window.preferences.recolored(game.settings)
        picture = side.cut_top(min(side.size) // 2, painter.em(0.7))
        painter.picture(picture_of(self._demo.machine.shown, settings), picture)
        focused = [row for row in rows if self.focus.name in (row.label, (row.label, "reset"))]
        heading, text = game.settings.title, "What you choose here is remembered."
        if focused:
            heading, text = focused[0].label, focused[0].explanation
        elif game.settings.guessed:
            text = f"Its settings are a guess. {text}"
        painter.line(heading, side.cut_top(painter.em(1.4), painter.em(0.2)), TEXT, painter.bold)
        painter.paragraph(text, side)

    def _draw_row(self, painter: Painter, row: SettingRow, box: Box) -> None:
        if row.reset:
            link = Link("Reset", partial(self._reset, row.label, row.reset), (row.label, "reset"))
            painter.buttons(box, right=[link])
        painter.card(box, lit=painter.hotspot(row.label, box, partial(self._change, row)))
        inner = box.inflate(-painter.em(1.5), -painter.em(0.6))
        painter.swatches(row.swatches, inner)
        value = inner.cut_right(painter.bold.width(row.value), painter.gap)
        painter.line(row.value, value, TEXT if row.options else DIM, painter.bold)
        painter.line(row.label, inner.cut_top(inner.height * 5 // 9))
        origin = row.origin[:1].upper() + row.origin[1:] if "." not in row.origin else row.origin
        painter.line(origin, inner, ACCENT if row.origin == CHOSEN else DIM, painter.small)

    def _change(self, row: SettingRow) -> None:
        if not row.options:
            self._window.notify(row.explanation)
        elif len(row.options) <= 2:
            next(option for option in row.options if not option.is_current).choose()
        else:
            self._window.screens.push(PickerDialog(row.label, row.options))

    def _reset(self, label: str, reset: Callable[[], object]) -> None:
        self.focus.name = label  # The button is about to go.
        reset()

    def _new_demo(self) -> Demo:
        demo = Demo(self._config.game.input.rom, self._config.game.settings.platform)
        demo.play(_HEAD_START, instructions_in(5 * _MILLISECONDS_PER_FRAME))
        return demo
