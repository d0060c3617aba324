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

from chip8.loading.settings.presentation import Color
from chip8.player.view.box import Box
from chip8.player.view.painter import ACCENT, DIM, EDGE, ERROR, NAME, PANEL, TEXT, Painter
from chip8.player.view.scene import Inspection, Monitors, Place, Scene

_COLUMNS, _LEAST_LINES = 52, 27
_FIXED_LINES = 6  # The heading, the keys and the rules.
_LEAST_SOURCE_LINES = 7

_MARGINS = 1.5  # Above and below the tray's text together, in ems.
_MOST_LINES = 100
_MOST_MONITOR_LINES = 16
_LONGEST_NAME = 20
_TINTS = {"error": ERROR, "warning": ACCENT, "note": NAME}

Line = list[tuple[str, Color]]

_wrap = partial(textwrap.wrap, break_on_hyphens=False)  # Names in Octo are full of hyphens.


def draw_panel(painter: Painter, room: Box, scene: Scene, stop: Inspection) -> None:
    """At the right of the room or, in an upright window, at its foot."""
    mono = painter.mono
    if room.width >= room.height:
        box = room.cut_right(min(round(_COLUMNS * mono.cell) + painter.em(2), room.width // 2))
    else:
        box = room.cut_bottom(min(_LEAST_LINES * mono.line_height, room.height * 2 // 3))
    inner = box.inflate(-painter.em(2), -painter.em())
    width, pitch = int(inner.width / mono.cell), mono.line_height
    tint, registers = ERROR if scene.report else ACCENT, _register_lines(stop, width)
    spare = inner.height // pitch - _FIXED_LINES - len(registers)
    # The stack's room does not depend on its depth, so that nothing moves while stepping.
    stack_count = max(min(spare - _LEAST_SOURCE_LINES, spare // 3), 1)
    heading = [[(scene.status, tint)], _with_place(stop.instruction, stop.place, width)]
    source = _source_lines(stop, max(spare - stack_count, 1), width, tint)

    painter.surface.fill(PANEL, box)
    painter.surface.fill(EDGE, (box.topleft, (1, box.height) if box.left else (box.width, 1)))
    painter.line(scene.panel_keys, inner.cut_bottom(pitch), DIM)
    for lines in (heading, source, registers):
        _draw_lines(painter, inner, lines)
        painter.surface.fill(EDGE, inner.cut_top(pitch * 2 // 3).middle(box.width, 1))
    _draw_lines(painter, inner, _stack_lines(stop, stack_count, width))


def _draw_lines(painter: Painter, room: Box, lines: list[Line]) -> None:
    """Each is cut to the room's width."""
    mono = painter.mono
    for line in lines:
        row = room.cut_top(mono.line_height)
        row.width += round(mono.cell)  # The characters' widths are not quite whole.
        for text, color in line:
            if row.width > 1.5 * mono.cell:
                row.cut_left(painter.line(text, row, color, mono) - row.left)


def _source_lines(stop: Inspection, count: int, width: int, tint: Color) -> list[Line]:
    """Exactly `count` lines, around the present statement."""
    if not stop.source:
        return [[("No source for this address", DIM)]] + [[]] * (count - 1)
    current = next((at for at, line in enumerate(stop.source) if line[2] is not None), 0)
    first = max(min(current - count // 2, len(stop.source) - count), 0)
    shown, statement = stop.source[first : first + count], stop.source[current][2] or range(0)
    digits = len(str(shown[-1][0]))
    # Drop the indent that all lines share, and more if the statement would be out of sight.
    indents = (len(text) - len(text.lstrip()) for _, text, _ in shown if text.strip())
    shift = max(min(indents, default=0), min(statement.stop + digits + 3 - width, statement.start))
    lines: list[Line] = []
    for number, text, marked in shown:
        comment = re.search(r"(?<!\S)#|$", text)
        cuts = [0, marked.start, marked.stop] if marked else [0, 0, 0]
        cuts += max(comment.start() if comment else len(text), cuts[-1]), len(text)
        parts = (text[max(start, shift) : end] for start, end in pairwise(cuts))
        gutter = (f"{number:{digits}}  ", DIM) if marked is None else (f"{number:{digits}}> ", tint)
        lines.append([gutter, *zip(parts, (TEXT, tint, TEXT, DIM), strict=True)])
    return lines + [[]] * (count - len(lines))


def _register_lines(stop: Inspection, width: int) -> list[Line]:
    """In two columns: v0 beside v8, i and pc beside the timers, and the planes beside the pitch."""
    cells: list[Line] = []
    for name, value, note in stop.registers:
        is_address = name in ("i", "pc") or name.startswith("R")
        number, decimal = (f"{value:04X} ", "") if is_address else (f"{value:02X} ", f"{value:3} ")
        note = _padded(note, width // 2 - len(f"{name:<2} {number}{decimal}"))
        cells.append([(f"{name:<2} ", DIM), (number, TEXT), (decimal, DIM), (note, NAME)])
    left, right = cells[:8] + cells[16:18] + cells[20:21], cells[8:16] + cells[18:20] + cells[21:22]
    return [one + other for one, other in zip_longest(left, right, fillvalue=Line())]


def _stack_lines(stop: Inspection, count: int, width: int) -> list[Line]:
    lines, depth = [], 0
    for (label, place), run in groupby(stop.calls):
        repeats = len(list(run))
        times = f" ({repeats} times)" if repeats > 1 else ""
        lines.append(_with_place(f"#{depth} {label}{times}", place, width))
        depth += repeats
    if len(lines) > count > 1:
        lines[count - 1 :] = [[(f"and {len(lines) - count + 1} more", TEXT)]]
    return lines[:count]


def _with_place(text: str, where: Place, width: int) -> Line:
    """The place stands at the right end. A long one loses its start, and a long text its end."""
    place = f"0x{where:03X}" if isinstance(where, int) else f"{Path(where.file).name}:{where.line}"
    most = max(width - min(len(text), _COLUMNS // 2) - 2, 8)
    place = place if len(place) <= most else "…" + place[1 - most :]
    return [(_padded(text, width - len(place)), TEXT), (place, DIM)]


def _padded(text: str, width: int) -> str:
    """Cut or filled to this many characters, the last of which is a space."""
    return (text if len(text) < width else text[: max(width - 2, 0)] + "…").ljust(width)


def draw_tray(painter: Painter, room: Box, scene: Scene) -> None:
    """At the foot of the room."""
    mono, margins = painter.mono, painter.em(_MARGINS)
    columns = _columns(scene, max(int((room.width - painter.em(2)) / mono.cell) - 1, 30))
    most = room.height * (3 if scene.report else 2) // 5
    box = room.cut_bottom(min(max(map(len, columns)) * mono.line_height + margins, most))
    painter.surface.fill(PANEL, box)
    painter.surface.fill(ERROR if scene.report else EDGE, (box.left, box.top, box.width, 1))
    inner = box.inflate(-painter.em(2), -margins)
    rows = max(inner.height // mono.line_height, 1)
    for lines, column in inner.cut_grid(columns, len(columns), inner.height, gap=0):
        if len(lines) > rows:
            rest = "the terminal has the rest" if scene.report else "a larger window shows more"
            lines[rows - 1 :] = [[(f"… {rest}", DIM)]]
        _draw_lines(painter, column, lines)


def _columns(scene: Scene, characters: int) -> list[list[Line]]:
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
