"""The two small screens that others open: a message with answers, and a list to pick from."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from pygame import Rect

from chip8.loading.settings.presentation import Color
from chip8.machine.faults import MachineError
from chip8.player.input.keymap import COMMANDS
from chip8.player.library.previews import fault_in_words
from chip8.player.screens.commands import CommandQueue
from chip8.player.view.painter import BUTTON_HEIGHT, GAP, Grid, Link, Painter
from chip8.player.view.stack import Screen
from chip8.player.view.text import ACCENT, DIM, RAISED, TEXT

_MOST_LINES = 7


class MessageDialog(Screen):
    is_opaque = False

    def __init__(self, title: str, text: str, answers: Callable[[], list[Link]]) -> None:
        super().__init__()
        self._title = title
        self._text = text
        self._answers = answers

    def draw(self, painter: Painter) -> None:
        painter.hotspot_behind(self.close)
        width = min(painter.em(31), painter.box.width - painter.em(3))
        lines = painter.plain.wrap(self._text, width, _MOST_LINES)
        answers, pitch = self._answers(), painter.em(BUTTON_HEIGHT + GAP)
        columns = min(len(answers), 3) or 1
        height = len(lines) * painter.plain.line_height + painter.em(GAP)
        room = painter.dialog(self._title, width, height + pitch * -(-len(answers) // columns))
        top = painter.lines(lines, room.left, room.top, DIM, painter.plain) + painter.em()
        gap = painter.em(GAP)
        first = Rect(room.left, top, (room.width + gap) // columns - gap, pitch - gap)
        for index, answer in enumerate(answers):
            painter.button(answer, Grid(first, columns, gap).box(index))


class FaultDialog(MessageDialog):
    """The player's keys still work under it, since rewinding or loading a state is a remedy too."""

    stops_game = False
    commands = COMMANDS.keys() - {"menu"}

    def __init__(self, fault: MachineError, queue: CommandQueue) -> None:
        text = (
            "It did something that this machine does not allow, which often means that it needs "
            f"other settings. {fault_in_words(fault)}"
        )
        remedies = ("looks_wrong", "database", "settings", "reset", "library", "interrupt")
        super().__init__("The game cannot go on", text, partial(queue.links, *remedies))


class Option(NamedTuple):
    label: str
    choose: Callable[[], object]
    note: str = ""
    swatches: Sequence[Color] = ()
    is_current: bool = False
    shortcuts: Collection[str] = ()  # Keyboard keys that choose it at once.


class PickerDialog(Screen):
    is_opaque = False

    def __init__(self, title: str, options: Sequence[Option]) -> None:
        super().__init__()
        self._title = title
        self._options = options
        self.focus.name = next((at for at, each in enumerate(options) if each.is_current), 0)
        self._is_new = True

    def draw(self, painter: Painter) -> None:
        painter.hotspot_behind(self.close)
        pitch = painter.em(2)
        labels = max(painter.plain.width(option.label) for option in self._options)
        notes = max(painter.small.width(option.note) for option in self._options)
        width = max(labels + max(notes, painter.em(7)) + painter.em(4), painter.em(18))
        room = painter.dialog(self._title, width, len(self._options) * pitch)
        with painter.scrolling(room, len(self._options) * pitch) as top:
            for index, option in enumerate(self._options):
                row = Rect(room.left, top + index * pitch, room.width, pitch)
                lit = painter.hotspot(index, row, partial(self._choose, option))
                if lit or option.is_current:
                    painter.card(row, lit=lit, fill=RAISED)
                if self._is_new and option.is_current:
                    self.focus.reveal(row, at_once=True)
                inner = row.inflate(-painter.em(1.4), 0)
                painter.line(option.label, inner, ACCENT if option.is_current else TEXT)
                indent = labels + painter.em(1.5)
                rest = Rect(inner.left + indent, row.top, inner.width - indent, row.height)
                painter.line(option.note, rest, DIM, painter.small)
                painter.swatches(option.swatches, inner)
        self._is_new = False

    def take_press(self, device: str, name: str) -> bool:
        for option in self._options:
            if device == "keyboard" and name in option.shortcuts:
                self._choose(option)
        return not self.is_open

    def _choose(self, option: Option) -> None:
        self.close()
        option.choose()
