"""What F1 shows: how to play this game, and every key of the player."""

from functools import lru_cache, partial

from chip8.loading.settings import Settings
from chip8.loading.settings.about import reflowed
from chip8.player.input.controls import Controls
from chip8.player.input.keymap import ACTION_NAMES, COMMAND_GROUPS, HELD_COMMANDS
from chip8.player.screens.commands import CommandQueue
from chip8.player.view.box import Box
from chip8.player.view.painter import ACCENT, DIM, RAISED, TEXT, Link, Painter
from chip8.player.view.stack import Screen
from chip8.player.view.stage import draw_keypads
from chip8.player.view.text import Face

_ROW = 1.7
_COLUMN = 19
_TABS = ("This game", "All keys")
_NO_INSTRUCTIONS = (
    "No instructions came with this game. The keys that it reads are lit, so try those."
)


class HelpScreen(Screen):
    def __init__(self, queue: CommandQueue, controls: Controls, game: Settings) -> None:
        super().__init__()
        self._queue = queue
        self._controls = controls
        self._game = game if "pause" in queue.offered else None  # The library may be alone.
        self.focus.turn_to(_TABS[0])

    def draw(self, painter: Painter) -> None:
        game, links = self._game, self._queue.links("library", "settings")
        body = painter.page(game.title if game else "Help", Link("Back", self.close), links)
        if game:
            painter.tabs(_TABS, [], body)
        if game and self.focus.tab == _TABS[0]:
            self._draw_keys(painter, painter.sidebar(body), game.platform.keypads)
            _draw_instructions(painter, body, game)
        else:
            self._draw_commands(painter, body)

    def _draw_keys(self, painter: Painter, room: Box, keypads: int) -> None:
        """The keypad, and under it the keys that the arrows and buttons press."""
        keymap, bindings, gap = self._controls.keymap, self._controls.bindings, painter.em(1.2)
        keys = {label: key for name, key in bindings.keys.items() if (label := keymap.label(name))}
        tallest = room.height - gap - -(-len(keys) // 2) * painter.em(_ROW)
        side = min((room.width + gap) // keypads - gap, tallest, painter.em(21))
        row = room.cut_top(side, painter.gap)
        boxes = [row.cut_left(side, gap) for _ in range(keypads)]
        draw_keypads(painter, boxes, self._controls.keypad_state(keypads))
        room.width = min(room.width, painter.em(22))
        for label, box in room.cut_grid(list(keys), 2, painter.em(_ROW), gap=0):
            _draw_key(painter, box, label, ACTION_NAMES[keys[label]], 3.8)

    def _draw_commands(self, painter: Painter, view: Box) -> None:
        """Each can be pressed here too, for those with only a mouse or a gamepad."""
        columns, pitch = min(max(view.width // painter.em(_COLUMN), 1), 3), painter.em(_ROW)
        with painter.scrolling(view) as room:
            for heading, group in COMMAND_GROUPS.items():
                if names := [name for name in group if name in self._queue.offered]:
                    painter.line(heading, room.cut_top(pitch), ACCENT, painter.bold)
                    for name, box in room.cut_grid(names, columns, pitch, gap=0):
                        self._draw_command(painter, box, name)
                    room.cut_top(pitch // 2)

    def _draw_command(self, painter: Painter, box: Box, name: str) -> None:
        if name not in HELD_COMMANDS and painter.hotspot(name, box, partial(self._run, name)):
            painter.card(box, lit=True)
        _draw_key(painter, box, self._controls.keymap.label(name), ACTION_NAMES[name], 5.6)

    def _run(self, command: str) -> None:
        self.close()
        if command != "help":
            self._queue.give(command)


def _draw_instructions(painter: Painter, view: Box, game: Settings) -> None:
    about, platform, face = game.about, game.platform, painter.plain
    speed = f"{platform.ipf:,} instructions a frame"
    machine = platform.title, "a real VIP's speed" if platform.counts_cycles else speed
    facts = (", ".join(filter(None, each)) for each in [(about.author, about.year), machine])
    text = about.instructions or about.description or _NO_INSTRUCTIONS
    with painter.scrolling(view) as room:
        for fact in filter(None, facts):
            painter.lines(face.wrap(fact, view.width, 2), room, DIM, face)
        painter.lines(["", *_wrapped(text, face, view.width), ""], room, TEXT, face)


@lru_cache(1)
def _wrapped(text: str, face: Face, width: int) -> list[str]:
    lines = reflowed(text).splitlines()
    return [part for line in lines for part in face.wrap(line, width, len(line))]


def _draw_key(painter: Painter, row: Box, key: str, meaning: str, cap_width: float) -> None:
    width = painter.em(cap_width)
    cap = row.cut_left(width + painter.em(0.3), painter.gap).middle(width, painter.em(1.4))
    if key:
        painter.rounded(cap, painter.em(0.25), RAISED)
        painter.center(key, cap, TEXT, painter.small)
    painter.line(meaning, row, DIM)
