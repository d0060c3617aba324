"""The queue in which commands wait to be carried out, and the toolbar that gives them by mouse."""

from collections import deque
from collections.abc import Collection
from functools import partial

from chip8.player.game import pacing
from chip8.player.view.painter import DIM, Link, Painter
from chip8.player.view.stack import Screen

# A button bears its command's name, unless that is listed here.
_LABELS = {
    "looks_wrong": "Looks wrong?",
    "database": "Get the database",
    "resume": "Continue",
    "save_menu": "Save",
    "load_menu": "Load",
    "slower": "Too fast",
    "faster": "Too slow",
    "reset": "Restart",
    "interrupt": "Debug",
}

_SECONDS = 2.0


class CommandQueue:
    def __init__(self) -> None:
        self.offered: Collection[str] = ()  # The commands that can be carried out at present.
        self.waiting: deque[str] = deque()

    def give(self, command: str) -> None:
        self.waiting.append(command)

    def links(self, *commands: str) -> list[Link]:
        """A button for each of these that is on offer."""
        offered = (name for name in commands if name in self.offered)
        return [Link(_LABELS.get(name, name.title()), partial(self.give, name)) for name in offered]


class Toolbar(Screen):
    def __init__(self, queue: CommandQueue) -> None:
        super().__init__()
        self.is_open = False
        self.remark = ""  # A sentence at the left, before the buttons that help with it.
        self._queue = queue
        self._closes_at = 0.0

    def wake(self, seconds: float = _SECONDS) -> None:
        self._closes_at = max(self._closes_at, pacing.now() + seconds)

    def update(self) -> bool:
        if self.focus.name:  # The mouse rests on a button.
            self.wake()
        was_open, self.is_open = self.is_open, pacing.now() < self._closes_at
        return self.is_open != was_open

    def draw(self, painter: Painter) -> None:
        gap, height = painter.gap, painter.button_height
        row = painter.box.copy().cut_top(min(painter.box.height, height + 2 * gap))
        row = row.middle(row.width - 2 * gap, height)
        places = self._queue.links("menu", "keypad", "library", "settings", "help")
        painter.buttons(row, right=places)
        remedies = self._queue.links("database", "looks_wrong") if self.remark else []
        spare = row.width - painter.width_of(remedies)
        if remedies and spare > 2 * gap:
            card = row.cut_left(min(painter.plain.width(self.remark) + 2 * gap, spare), gap)
            painter.card(card)
            painter.line(self.remark, card.inflate(-2 * gap, 0), DIM)
            painter.buttons(row, remedies)
