"""What F1 shows: how to play this game, and every key of the player."""

from functools import lru_cache, partial
from typing import NamedTuple

from pygame import Rect

from chip8.loading.settings import Settings
from chip8.loading.settings.about import reflowed
from chip8.machine.platforms import Platform
from chip8.player.input.controls import Controls
from chip8.player.input.keymap import ACTION_NAMES, COMMAND_GROUPS, HELD_COMMANDS
from chip8.player.screens.commands import CommandQueue
from chip8.player.view.painter import GAP, Grid, Link, Painter
from chip8.player.view.stack import Screen
from chip8.player.view.text import ACCENT, DIM, RAISED, TEXT, Face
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
    def __init__(self, queue: CommandQueue, controls: Controls, game: HelpTopic | None) -> None:
        super().__init__()
        self._queue = queue
        self._controls = controls
        self._game = game
        self.focus.turn_to(_TABS[0])

    def draw(self, painter: Painter) -> None:
        game, links = self._game, self._queue.links("library", "settings")
        body = painter.page(
            game.settings.title if game else "Help", Link("Back", self.close), links
        )
        if game:
            body = painter.tabs(_TABS, [], body)
        if game and self.focus.tab == _TABS[0]:
            words, keys = painter.split(body)
            self._draw_keys(painter, keys, game.platform.keypads)
            self._draw_instructions(painter, words, game)
        else:
            self._draw_commands(painter, body)

    def _draw_keys(self, painter: Painter, room: Rect, keypads: int) -> None:
        """The keypad, and under it the keys that the arrows and buttons press."""
        keymap, bindings, gap = self._controls.keymap, self._controls.bindings, painter.em(1.2)
        keys = {label: key for name, key in bindings.keys.items() if (label := keymap.label(name))}
        tallest = room.height - gap - -(-len(keys) // 2) * painter.em(_ROW)
        side = min((room.width + gap) // keypads - gap, tallest, painter.em(21))
        look = self._controls.keypad_state(keypads)
        for number in range(keypads):
            box = Rect(room.left + number * (side + gap), room.top, side, side)
            draw_keypad(painter.surface, box, look, number)
        under = Rect(room.left, box.bottom + painter.em(GAP), min(room.width, painter.em(22)), 0)
        grid = Grid.across(under, 2, painter.em(_ROW), gap=0)
        for index, (label, key) in enumerate(keys.items()):
            _draw_key(painter, grid.box(index), label, ACTION_NAMES[key], 3.8)

    def _draw_instructions(self, painter: Painter, view: Rect, game: HelpTopic) -> None:
        about, platform, face = game.settings.about, game.platform, painter.plain
        speed = f"{game.settings.platform.ipf:,} instructions a frame"
        machine = platform.title, "a real VIP's speed" if platform.counts_cycles else speed
        facts = (", ".join(filter(None, each)) for each in [(about.author, about.year), machine])
        credits = [line for fact in facts if fact for line in face.wrap(fact, view.width, 2)]
        text = about.instructions or about.description or _NO_INSTRUCTIONS
        lines = ["", *_wrapped(text, face, view.width), ""]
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
                    self._draw_command(painter, box, name)
                top += row_count * pitch + 3 * pitch // 2

    def _draw_command(self, painter: Painter, box: Rect, name: str) -> None:
        box.width -= painter.em(0.4)
        if name not in HELD_COMMANDS and painter.hotspot(name, box, partial(self._run, name)):
            painter.card(box, lit=True)
        _draw_key(painter, box, self._controls.keymap.label(name), ACTION_NAMES[name], 5.6)

    def _run(self, command: str) -> None:
        self.close()
        if command != "help":
            self._queue.give(command)


@lru_cache(1)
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
