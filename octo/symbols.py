"""A program's names as CSV, in the columns that c-octo writes: type, name, value."""

import csv
from collections.abc import Iterator
from io import StringIO

from octo.assembler.memory import truncate
from octo.assembler.names import UNPACK_ALIASES
from octo.program import Program
from octo.text import printable


def symbols_csv(program: Program) -> str:
    text = StringIO()
    rows = ("type", "name", "value"), *_rows(program)
    csv.writer(text, lineterminator="\n").writerows(map(_defused, row) for row in rows)
    return text.getvalue()


def _rows(program: Program) -> Iterator[tuple[str, str | int, str | int]]:
    for address, name in sorted(program.breakpoints.items()):
        yield "breakpoint", name, address
    for name, value in {**program.labels, **program.constants}.items():
        yield "constant", name, truncate(value)
    for name, register in {**UNPACK_ALIASES, **program.aliases}.items():
        yield "alias", name, register
    for monitor in program.monitors:
        is_address = monitor.name == f"0x{monitor.start:X}"
        yield (
            "monitor",
            monitor.start if is_address else monitor.name,
            monitor.format or monitor.length,
        )


def _defused(cell: str | int) -> str | int:
    """A terminal obeys escape codes, and a spreadsheet runs `=cmd` unless an apostrophe leads."""
    if isinstance(cell, int):
        return cell
    risky = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return printable(f"'{cell}" if risky else cell)
