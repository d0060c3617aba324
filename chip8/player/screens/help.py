"""What F1 shows: how to play this game, and every key of the player."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from pygame import Rect

from chip8.loading.settings import Settings
from chip8.loading.settings.about import reflowed
from chip8.machine.platforms import Platform
from chip8.player.input.bindings import Bindings
from chip8.player.input.keymap import COMMAND_GROUPS, HELD_COMMANDS, Keymap, key_name
from chip8.player.screens.commands import CommandQueue
from chip8.player.view.painter import GAP, Link, Painter
from chip8.player.view.scene import KeypadState
from chip8.player.view.stack import Screen
from chip8.player.view.text import ACCENT, DIM, HOVER, RAISED, TEXT, Face
from chip8.player.view.widgets import draw_card, draw_keypad

_ROW = 1.7
_COLUMN = 19
_TABS = ("This game", "All keys")
_NO_INSTRUCTIONS = (
    "No instructions came with this game. The keys that it reads are lit, so try those."
)


class HelpTopic(NamedTuple):
    settings: Settings
    platform: Platform  # The machine's, which may come from a saved state.


class HelpScreen(Screen):
    def __init__(
        self,
        queue: CommandQueue,
        keymap: Keymap,
        bindings: Bindings,
        topic: Callable[[], HelpTopic | None],
    ) -> None:
        """Without a game there is no topic."""
        super().__init__()
        self._queue = queue
        self._keymap = keymap
        self._bindings = bindings
        self._topic = topic
        self._tab = self.focus.name = _TABS[0]
        self._wrapped = lru_cache(1)(_wrapped)

    def draw(self, painter: Painter) -> None:
        topic = self._topic()
        title = topic.settings.title if topic else "Help"
        body = painter.page(
            title, Link("Back", self.close), self._queue.links("library", "settings")
        )
        if topic:
            tabs = [Link(tab, partial(self._turn_to, tab), tab == self._tab) for tab in _TABS]
            body = painter.tabs(tabs, [], body)
        if topic and self._tab == _TABS[0]:
            self._draw_game(painter, body, topic)
        else:
            self._draw_commands(painter, body)

    def _turn_to(self, tab: str) -> None:
        self._tab = tab
        self.focus.to_top(tab)

    def _draw_game(self, painter: Painter, body: Rect, topic: HelpTopic) -> None:
        keypads, gap = topic.platform.keypads, painter.em(1.4)
        if body.height > body.width:
            keys = Rect(body.topleft, (body.width, painter.em(19)))
            words = Rect(body.left, keys.bottom, body.width, body.height - keys.height)
        else:
            keys = Rect(0, body.top, body.width * 2 // 5, body.height - painter.em(0.7))
            keys.right = body.right
            words = Rect(body.topleft, (keys.left - gap - body.left, body.height))
        controls = self._controls()
        rows = -(-len(controls) // 2) * painter.em(_ROW) + painter.em(GAP)
        side = min((keys.width + gap) // keypads - gap, keys.height - rows, painter.em(21))
        look = KeypadState(self._keymap.keypad_labels(keypads), frozenset(), self._bindings.lit)
        for number in range(keypads):
            box = Rect(keys.left + number * (side + gap), keys.top, side, side)
            draw_keypad(painter.surface, box, look, number)
        width = min(keys.width // 2, painter.em(11))
        for index, (label, key) in enumerate(controls):
            row, column = divmod(index, 2)
            top = keys.top + side + painter.em(GAP) + row * painter.em(_ROW)
            box = Rect(keys.left + column * width, top, width, painter.em(_ROW))
            _draw_key(painter, box, label, f"Key {key_name(key)}", 3.8)
        self._draw_instructions(painter, words, topic)

    def _controls(self) -> list[tuple[str, int]]:
        labels = ((self._keymap.label(name), key) for name, key in self._bindings.keys.items())
        return [(label, key) for label, key in labels if label]

    def _draw_instructions(self, painter: Painter, view: Rect, topic: HelpTopic) -> None:
        about, face = topic.settings.about, painter.plain
        speed = f"{topic.settings.platform.ipf:,} instructions a frame"
        speed = "a real VIP's speed" if topic.platform.counts_cycles else speed
        machine = f"{topic.platform.title}, {speed}"
        facts = filter(None, [", ".join(filter(None, [about.author, about.year])), machine])
        credits = [line for fact in facts for line in face.wrap(fact, view.width, 2)]
        text = about.instructions or about.description or _NO_INSTRUCTIONS
        lines = ["", *self._wrapped(text, face, view.width), ""]
        with painter.scrolling(view, (len(credits) + len(lines)) * face.line_height) as top:
            top = painter.lines(credits, view.left, top, DIM, face)
            painter.lines(lines, view.left, top, TEXT, face)

    def _draw_commands(self, painter: Painter, body: Rect) -> None:
        """Each can be pressed here too, for those with only a mouse or a gamepad."""
        count = min(max(body.width // painter.em(_COLUMN), 1), 3)
        width, pitch = body.width // count, painter.em(_ROW)
        groups = {
            heading: [name for name in group if name in self._queue.offered]
            for heading, group in COMMAND_GROUPS.items()
        }
        rows = {heading: -(-len(names) // count) for heading, names in groups.items() if names}
        height = sum(rows.values()) * pitch + len(rows) * (3 * pitch // 2)
        with painter.scrolling(body, height) as top:
            for heading, row_count in rows.items():
                painter.line(heading, Rect(body.left, top, width, pitch), ACCENT, painter.bold)
                for index, name in enumerate(groups[heading]):
                    column, row = divmod(index, row_count)
                    box = Rect(body.left + column * width, top + (row + 1) * pitch, width, pitch)
                    self._draw_command(painter, box, name, COMMAND_GROUPS[heading][name][1])
                top += row_count * pitch + 3 * pitch // 2

    def _draw_command(self, painter: Painter, box: Rect, name: str, meaning: str) -> None:
        box.width -= painter.em(0.4)
        if name not in HELD_COMMANDS and painter.hotspot(name, box, partial(self._run, name)):
            draw_card(painter.surface, box, painter.em(0.3), HOVER, ACCENT)
        _draw_key(painter, box, self._keymap.label(name), meaning, 5.6)

    def _run(self, command: str) -> None:
        self.close()
        if command != "help":
            self._queue.give(command)


def _wrapped(text: str, face: Face, width: int) -> list[str]:
    lines = reflowed(text).splitlines()
    return [part for line in lines for part in face.wrap(line, width, len(line))]


def _draw_key(painter: Painter, row: Rect, key: str, meaning: str, cap_width: float) -> None:
    cap = Rect(row.left + painter.em(0.15), 0, painter.em(cap_width), painter.em(1.4))
    cap.centery = row.centery
    if key:
        draw_card(painter.surface, cap, painter.em(0.25), RAISED)
        painter.small.center(painter.surface, painter.small.fit(key, cap.width), TEXT, cap)
    left = cap.right + painter.em(0.6)
    painter.line(meaning, Rect(left, row.top, row.right - left, row.height), DIM)
