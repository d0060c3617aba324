"""Commands wait here, whether a key gave them or a button on a screen."""

from collections import deque
from collections.abc import Collection
from functools import partial

from chip8.player.view.painter import Link

_LABELS = {
    "library": "Library",
    "settings": "Settings",
    "help": "Help",
    "keypad": "Keypad",
    "pause": "Pause",
    "looks_wrong": "Looks wrong?",
    "database": "Get the database",
    "reset": "Start again",
    "interrupt": "Debug",
}


class CommandQueue:
    def __init__(self, offered: Collection[str]) -> None:
        self.offered = offered  # Those that mean something at present.
        self.waiting: deque[str] = deque()

    def give(self, command: str) -> None:
        self.waiting.append(command)

    def links(self, *commands: str) -> list[Link]:
        """A button for each of these that is on offer."""
        offered = (name for name in commands if name in self.offered)
        return [Link(_LABELS[name], partial(self.give, name)) for name in offered]
