"""The tray under the game, which holds an error's report or else the monitors."""

import math
import re
import textwrap
from functools import partial
from itertools import zip_longest

from pygame import Rect, Surface

from chip8.loading.settings.presentation import Color
from chip8.player.inspection import Monitors
from chip8.player.view.scene import Scene
from chip8.player.view.text import ACCENT, DIM, EDGE, ERROR, NAME, PANEL, TEXT, Fonts

_MOST_LINES = 100
_MOST_MONITOR_LINES = 16
_LONGEST_NAME = 20
_TINTS = {"error": ERROR, "warning": ACCENT, "note": NAME}

Line = list[tuple[str, Color]]

_wrap = partial(textwrap.wrap, break_on_hyphens=False)  # Names in Octo are full of hyphens.


def height(scene: Scene, width: int, fonts: Fonts) -> int:
    return max(map(len, _columns(scene, width, fonts))) * fonts.mono.line_height + 2 * _pad(fonts)


def draw_tray(surface: Surface, box: Rect, scene: Scene, fonts: Fonts) -> None:
    surface.fill(PANEL, box)
    surface.fill(ERROR if scene.report else EDGE, (box.left, box.top, box.width, 1))
    mono, inner = fonts.mono, box.inflate(-2 * fonts.size, -2 * _pad(fonts))
    rows = max(inner.height // mono.line_height, 1)
    columns = _columns(scene, box.width, fonts)
    width = inner.width // len(columns)
    for index, lines in enumerate(columns):
        if len(lines) > rows:
            rest = "the terminal has the rest" if scene.report else "a larger window shows more"
            lines[rows - 1 :] = [[(f"… {rest}", DIM)]]
        left = inner.left + index * width
        for row, line in enumerate(lines):
            x, y = left, inner.top + row * mono.line_height
            for text, color in line:
                x = mono.draw(surface, mono.fit(text, left + width - x), color, x, y)


def _pad(fonts: Fonts) -> int:
    return fonts.size * 3 // 4


def _columns(scene: Scene, width: int, fonts: Fonts) -> list[list[Line]]:
    characters = max(int((width - 2 * fonts.size) / fonts.mono.cell) - 1, 30)
    if scene.report:
        return [_report_lines(scene.report, characters)]
    blocks = _monitor_blocks(scene.monitors, characters)
    widest = max(sum(len(text) for text, _ in line) for block in blocks for line in block)
    # With room for numbers to grow, so that the game does not jump about as they do.
    count = max(characters // (widest // 16 * 16 + 20), 1)
    share = math.ceil(sum(map(len, blocks)) / count)
    columns: list[list[Line]] = [[]]
    for block in blocks:
        if columns[-1] and len(columns[-1]) + len(block) > share and len(columns) < count:
            columns.append([])
        columns[-1] += block
    return columns


def _report_lines(report: str, characters: int) -> list[Line]:
    lines: list[Line] = []
    tint = ERROR
    for text in report.split("\n")[:_MOST_LINES]:
        if excerpt := re.fullmatch(r"( *\d* \| ?)(.*)", text):
            is_caret = set(excerpt[2]) <= {" ", "^"}
            lines.append([(excerpt[1], DIM), (excerpt[2], tint if is_caret else TEXT)])
        elif heading := re.fullmatch(r"(?:.*?[/\\])??([^/\\]*?: )(error|warning|note)(: .*)", text):
            tint = _TINTS[heading[2]]
            start = len(heading[1]) + len(heading[2])
            first, *rest = _wrap("".join(heading.groups()), characters, subsequent_indent="  ")
            lines.append([(heading[1], DIM), (heading[2], tint), (first[start:], TEXT)])
            lines += [[(more, TEXT)] for more in rest]
        else:
            lines += [[(part, TEXT)] for part in _wrap(text, characters)]
    return lines


def _monitor_blocks(monitors: Monitors, characters: int) -> list[list[Line]]:
    indent = min(max(len(name) for name, _ in monitors), _LONGEST_NAME) + 2
    room = characters - indent
    blocks: list[list[Line]] = []
    for name, text in monitors[:_MOST_LINES]:
        parts = [
            part
            for line in text[: 2 * room * _MOST_MONITOR_LINES].split("\n")
            for part in _wrap(line, room) or [""]
        ]
        if len(parts) > _MOST_MONITOR_LINES:
            parts[_MOST_MONITOR_LINES - 1 :] = ["…"]
        names = zip_longest([name[:_LONGEST_NAME]], parts, fillvalue="")
        blocks.append([[(label.ljust(indent), NAME), (part, TEXT)] for label, part in names])
    return blocks
