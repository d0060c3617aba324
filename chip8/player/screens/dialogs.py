"""The small screens: a message with answers, a list to pick from, and menus beside a picture."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from chip8.loading.settings.presentation import Color
from chip8.machine.faults import MachineError
from chip8.player.input.keymap import COMMANDS
from chip8.player.library.previews import fault_in_words
from chip8.player.screens.commands import CommandQueue
from chip8.player.view.painter import ACCENT, DIM, RAISED, TEXT, Link, Painter
from chip8.player.view.scene import Picture
from chip8.player.view.stack import Screen

_MOST_LINES = 7
_PATIENCE_FRAMES = 6 * 60


class MessageDialog(Screen):
    is_opaque = False

    def __init__(self, title: str, text: str, answers: Callable[[], list[Link]]) -> None:
        super().__init__()
        self._title = title
        self._text = text
        self._answers = answers

    def draw(self, painter: Painter) -> None:
        width = min(painter.em(31), painter.box.width - painter.em(3))
        lines = painter.plain.wrap(self._text, width, _MOST_LINES)
        answers, pitch = self._answers(), painter.button_height + painter.gap
        columns = min(len(answers), 3) or 1
        height = len(lines) * painter.plain.line_height + painter.gap
        room = painter.dialog(self._title, width, height + pitch * -(-len(answers) // columns))
        painter.lines(lines, room, DIM, painter.plain)
        painter.button_grid(answers, room.move(0, painter.em()), columns)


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


class PressDialog(MessageDialog):
    """Waits for a key or a button to bind. Any button would do, so a gamepad cancels by waiting."""

    def __init__(self, title: str, bind: Callable[[str, str], None]) -> None:
        super().__init__(title, "Press a key or a gamepad button. Escape cancels.", answers=list)
        self._bind = bind
        self._frames = 0

    def update(self) -> bool:
        self._frames += 1
        self.is_open &= self._frames < _PATIENCE_FRAMES
        return False

    def take_press(self, device: str, name: str) -> bool:
        if name not in ("escape", ""):
            self.close()
            self._bind(device, name)
        return not self.is_open


class Option(NamedTuple):
    label: str
    choose: Callable[[], object]
    is_current: bool = False
    note: str = ""
    swatches: Sequence[Color] = ()
    shortcuts: Collection[str] = ()  # Keyboard keys that choose it at once.


class PickerDialog(Screen):
    is_opaque = False

    def __init__(self, title: str, options: Sequence[Option]) -> None:
        super().__init__()
        self._title = title
        self._options = options
        self.focus.name = next((at for at, each in enumerate(options) if each.is_current), 0)

    def draw(self, painter: Painter) -> None:
        pitch = painter.em(2)
        labels = max(painter.plain.width(option.label) for option in self._options)
        notes = max(painter.small.width(option.note) for option in self._options)
        width = max(labels + max(notes, painter.em(7)) + painter.em(4), painter.em(18))
        view = painter.dialog(self._title, width, len(self._options) * pitch)
        with painter.scrolling(view) as room:
            for index, option in enumerate(self._options):
                row = room.cut_top(pitch)
                lit = painter.hotspot(index, row, partial(self._choose, option))
                if lit or option.is_current:
                    painter.card(row, lit=lit, fill=RAISED)
                inner = row.inflate(-painter.em(1.4), 0)
                color = ACCENT if option.is_current else TEXT
                painter.line(option.label, inner.cut_left(labels, painter.em(1.5)), color)
                painter.line(option.note, inner, DIM, painter.small)
                painter.swatches(option.swatches, inner)

    def take_press(self, device: str, name: str) -> bool:
        for option in self._options:
            if device == "keyboard" and name in option.shortcuts:
                self._choose(option)
        return not self.is_open

    def _choose(self, option: Option) -> None:
        self.close()
        option.choose()


class GameMenu(Screen):
    def __init__(self, title: str, picture: Picture, caption: str, links: list[Link]) -> None:
        super().__init__()
        self._title = title
        self._picture = picture
        self._caption = caption
        self._links = links
        self.focus.name = links[0].label

    def draw(self, painter: Painter) -> None:
        body, gap = painter.page(self._title, Link("Back", self.back)), painter.gap
        body.cut_bottom(painter.em(2.5))  # For the caption.
        height = len(self._links) * (painter.button_height + gap)
        menu = body.cut_left(painter.em(11), 2 * gap)
        menu.top += max((menu.height - height) // 2, 0)
        painter.button_grid(self._links, menu, 1)
        shown = painter.picture(self._picture, body)
        painter.paragraph(self._caption, body.move_to(topleft=shown.bottomleft).move(0, gap))


class PauseMenu(GameMenu):
    commands = (*Screen.commands, "menu")

    def __init__(self, title: str, picture: Picture, queue: CommandQueue) -> None:
        links = queue.links("reset", "save_menu", "load_menu", "settings", "library", "quit")
        super().__init__(title, picture, "Paused", [Link("Continue", self.close), *links])
