"""The debugging panels.

The pause panel shows where the machine stopped, with its source, registers and stack. The tray
under the game holds an error's report, or else the monitors.
"""

import math
import re
import textwrap
from functools import partial
from itertools import groupby, pairwise, zip_longest
from pathlib import Path

from pygame import Rect, Surface

from chip8.loading.settings.presentation import Color
from chip8.player.view.scene import Inspection, Monitors, Place, Scene
from chip8.player.view.text import ACCENT, DIM, EDGE, ERROR, NAME, PANEL, RAISED, TEXT, Fonts

_COLUMNS = 52
_FIXED_LINES = 6  # The heading, the keys and the rules.
# The column and row of each register: v0 to vF, i and pc, the timers, and the planes and the pitch.
_REGISTER_CELLS = (
    *(divmod(index, 8) for index in range(16)),
    (0, 8), (0, 9), (1, 8), (1, 9), (0, 10), (1, 10),
)  # fmt: skip
_MOST_REGISTER_LINES = 11
_LEAST_SOURCE_LINES = 7

_MOST_LINES = 100
_MOST_MONITOR_LINES = 16
_LONGEST_NAME = 20
_TINTS = {"error": ERROR, "warning": ACCENT, "note": NAME}

Line = list[tuple[str, Color]]

_wrap = partial(textwrap.wrap, break_on_hyphens=False)  # Names in Octo are full of hyphens.


def panel_width(fonts: Fonts) -> int:
    return round(_COLUMNS * fonts.mono.cell) + 2 * fonts.size


def least_panel_height(fonts: Fonts) -> int:
    return (_FIXED_LINES + _MOST_REGISTER_LINES + _LEAST_SOURCE_LINES + 3) * fonts.mono.line_height


class Panel:
    def __init__(self, surface: Surface, box: Rect, fonts: Fonts) -> None:
        self._surface = surface
        self._box = box
        self._inner = box.inflate(-2 * fonts.size, -fonts.size)
        self._fonts = fonts
        self._mono = fonts.mono
        self._line = fonts.mono.line_height
        self._y = self._inner.top

    def draw(self, inspection: Inspection, status: str, is_fault: bool, keys: str) -> None:
        self._surface.fill(PANEL, self._box)
        # The edge that faces the game.
        edge = (1, self._box.height) if self._box.left else (self._box.width, 1)
        self._surface.fill(EDGE, (self._box.topleft, edge))
        spare = self._inner.height // self._line - _FIXED_LINES - _register_lines(inspection)
        # The stack's room does not depend on its depth, so that nothing moves while stepping.
        stack_lines = max(min(spare - _LEAST_SOURCE_LINES, spare // 3), 1)
        self._heading(inspection, status, is_fault)
        self._rule()
        self._source(inspection, max(spare - stack_lines, 1), is_fault)
        self._rule()
        self._registers(inspection)
        self._rule()
        self._stack(inspection, stack_lines)
        self._y = max(self._y, self._inner.bottom - self._line)
        self._fonts.plain.draw(self._surface, keys, DIM, self._inner.left, self._y)

    def _heading(self, inspection: Inspection, status: str, is_fault: bool) -> None:
        bold, color = self._fonts.bold, ERROR if is_fault else ACCENT
        status = bold.fit(status, self._inner.width)
        bold.draw(self._surface, status, color, self._inner.left, self._y)
        self._y += self._line
        self._pair(inspection.instruction, inspection.place)

    def _rule(self) -> None:
        self._surface.fill(EDGE, (self._box.left, self._y + self._line // 3, self._box.width, 1))
        self._y += self._line * 2 // 3

    def _source(self, inspection: Inspection, count: int, is_fault: bool) -> None:
        mono, end = self._mono, self._y + count * self._line
        lines = inspection.source
        if not lines:
            mono.draw(self._surface, "No source for this address", DIM, self._inner.left, self._y)
            self._y = end
            return
        current = next((index for index, line in enumerate(lines) if line[2] is not None), 0)
        first = max(min(current - count // 2, len(lines) - count), 0)
        shown = lines[first : first + count]
        gutter = len(str(shown[-1][0]))
        left = self._inner.left + (gutter + 2) * mono.cell
        columns = int((self._inner.right - left) / mono.cell)
        statement = lines[current][2] or range(0)
        # Drop the indent that all lines share, and more if the statement would be out of sight.
        indents = (len(text) - len(text.lstrip()) for _, text, _ in shown if text.strip())
        shift = max(min(indents, default=0), min(statement.stop - columns + 1, statement.start))
        tint = ERROR if is_fault else ACCENT
        for number, text, marked in shown:
            if marked is not None:
                self._surface.fill(RAISED, (self._box.left, self._y, self._box.width, self._line))
            color = DIM if marked is None else tint
            mono.draw(self._surface, f"{number:{gutter}}", color, self._inner.left, self._y)
            comment = re.search(r"(?<!\S)#|$", text)
            cuts = [marked.start, marked.stop] if marked else [0, 0]
            cuts.append(max(comment.start() if comment else len(text), cuts[1]))
            visible = mono.fit(text[shift:], self._inner.right - left)
            x = left
            starts = [0, *(max(cut - shift, 0) for cut in cuts), len(visible)]
            for (start, stop), color in zip(pairwise(starts), (TEXT, tint, TEXT, DIM), strict=True):
                x = mono.draw(self._surface, visible[start:stop], color, x, self._y)
            self._y += self._line
        self._y = end

    def _registers(self, inspection: Inspection) -> None:
        mono, half = self._mono, self._inner.width // 2
        for (column, row), register in zip(_REGISTER_CELLS, inspection.registers, strict=False):
            name, value, note = register
            left, y = self._inner.left + column * half, self._y + row * self._line
            is_address = name in ("i", "pc") or name.startswith("R")
            x = mono.draw(self._surface, f"{name:<2} ", DIM, left, y)
            x = mono.draw(self._surface, f"{value:0{4 if is_address else 2}X} ", TEXT, x, y)
            x = mono.draw(self._surface, "" if is_address else f"{value:3} ", DIM, x, y)
            mono.draw(self._surface, mono.fit(note, left + half - x - mono.cell), NAME, x, y)
        self._y += _register_lines(inspection) * self._line

    def _stack(self, inspection: Inspection, count: int) -> None:
        rows: list[tuple[str, Place | None]] = []
        depth = 0
        for (label, place), run in groupby(inspection.calls):
            repeats = len(list(run))
            times = f" ({repeats} times)" if repeats > 1 else ""
            rows.append((f"#{depth} {label}{times}", place))
            depth += repeats
        if len(rows) > count > 1:
            rows[count - 1 :] = [(f"and {len(rows) - count + 1} more", None)]
        for row in rows[:count]:
            self._pair(*row)

    def _pair(self, text: str, where: Place | None) -> None:
        """A line with a place at its right end."""
        mono, inner = self._mono, self._inner
        place = _short_place(where)
        most = max(int(inner.width / mono.cell) - min(len(text), _COLUMNS // 2) - 2, 8)
        place = place if len(place) <= most else "…" + place[1 - most :]
        x = inner.right - mono.width(place)
        mono.draw(self._surface, place, DIM, x, self._y)
        mono.draw(
            self._surface, mono.fit(text, x - inner.left - mono.cell), TEXT, inner.left, self._y
        )
        self._y += self._line


def _register_lines(inspection: Inspection) -> int:
    return max(row for _, row in _REGISTER_CELLS[: len(inspection.registers)]) + 1


def _short_place(place: Place | None) -> str:
    if isinstance(place, int):
        return f"0x{place:03X}"
    return f"{Path(place.file).name}:{place.line}" if place else ""


def tray_height(scene: Scene, width: int, fonts: Fonts) -> int:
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
