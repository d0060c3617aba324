"""What F1 shows: the game's keys, and the player's."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import NamedTuple

from pygame import Rect

from chip8.loading.settings import Settings
from chip8.player.keymap import COMMAND_GROUPS, HELD_COMMANDS, Keymap
from chip8.player.screens.stack import Screen
from chip8.player.view.painter import BUTTON_HEIGHT, Link, Painter
from chip8.player.view.text import ACCENT, DIM, HOVER, RAISED, TEXT
from chip8.player.view.widgets import draw_card, draw_keypad

_ROW = 1.75
_COLUMN = 20


class HelpTopic(NamedTuple):
    settings: Settings
    keymap: Keymap
    controls: Mapping[str, int]  # The keypad key behind each.
    commands: Collection[str]


class HelpScreen(Screen):
    def __init__(self, topic: HelpTopic, obey: Callable[[str], None]) -> None:
        super().__init__()
        self._topic = topic
        self._obey = obey
        self._shows_commands = False

    def draw(self, painter: Painter) -> None:
        body = painter.page(self._topic.settings.title, Link("Back", self.close), [])
        tabs = [
            Link(label, partial(self._turn_to, commands), commands == self._shows_commands)
            for label, commands in (("This game", False), ("All keys", True))
        ]
        painter.buttons(tabs, *body.topleft)
        taken = painter.em(BUTTON_HEIGHT + 0.7)
        body = Rect(body.left, body.top + taken, body.width, body.height - taken)
        if self._shows_commands:
            self._draw_commands(painter, body)
        else:
            side = min(body.height - painter.em(), painter.em(14))
            labels = tuple(map(self._topic.keymap.label, range(16)))
            draw_keypad(painter.surface, Rect(body.topleft, (side, side)), labels, frozenset())
            for index, (name, key) in enumerate(self._topic.controls.items()):
                top = body.top + index * painter.em(_ROW)
                row = Rect(body.left + side + painter.em(), top, painter.em(14), painter.em(_ROW))
                _draw_key(painter, row, self._topic.keymap.label(name), f"Key {key:X}", 4.5)

    def _turn_to(self, commands: bool) -> None:
        self._shows_commands = commands

    def _draw_commands(self, painter: Painter, body: Rect) -> None:
        """Each can be pressed here too, for those with only a mouse or a gamepad."""
        count = max(body.width // painter.em(_COLUMN), 1)
        width, pitch = body.width // count, painter.em(_ROW)
        groups = {
            heading: [name for name in group if name in self._topic.commands]
            for heading, group in COMMAND_GROUPS.items()
        }
        rows = {heading: -(-len(names) // count) for heading, names in groups.items() if names}
        with painter.scrolling(
            body, sum(rows.values()) * pitch + len(rows) * 3 * pitch // 2
        ) as top:
            for heading, row_count in rows.items():
                painter.line(heading, Rect(body.left, top, width, pitch), ACCENT, painter.bold)
                for index, name in enumerate(groups[heading]):
                    column, row = divmod(index, row_count)
                    box = Rect(body.left + column * width, top + (row + 1) * pitch, width, pitch)
                    self._draw_command(painter, box, name, COMMAND_GROUPS[heading][name][1])
                top += row_count * pitch + 3 * pitch // 2

    def _draw_command(self, painter: Painter, box: Rect, name: str, meaning: str) -> None:
        box = box.inflate(-painter.em(0.4), 0)
        lit = name not in HELD_COMMANDS and painter.hotspot(name, box, partial(self._run, name))
        if lit:
            draw_card(painter.surface, box, painter.em(0.3), HOVER, ACCENT)
        _draw_key(painter, box, self._topic.keymap.label(name), meaning, 6)

    def _run(self, command: str) -> None:
        self.close()
        if command != "help":
            self._obey(command)


def _draw_key(painter: Painter, row: Rect, key: str, meaning: str, cap_width: float) -> None:
    cap = Rect(row.left + painter.em(0.2), 0, painter.em(cap_width), painter.em(1.4))
    cap.centery = row.centery
    if key:
        draw_card(painter.surface, cap, painter.em(0.25), RAISED)
        painter.small.center(painter.surface, painter.small.fit(key, cap.width), TEXT, cap)
    left = cap.right + painter.em(0.6)
    painter.line(meaning, Rect(left, row.top, row.right - left, row.height), DIM)
