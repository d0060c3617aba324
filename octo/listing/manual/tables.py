"""What the manual works out from the source: variables, the memory map and modifications."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from octo.article import Mark, faulty, marks_in, tidy
from octo.assembler import assemble
from octo.errors import InputError
from octo.listing.comments import CommentPool
from octo.listing.entries import WORK_AREA, Entry, entries
from octo.opcodes import decode, operands
from octo.program import Program

MOST_AREAS = 16
MOST_CHANGED_BYTES = 32
_COMMENT = re.compile(r'("[^"]*")|#.*')  # A `#` in a string begins none.
_CHANGE = re.compile(r"(.+?) to (.+?): (.+)")
# At the top of a VIP's memory, by their distance from its end.
_VIP_AREAS = (
    (0x160, 0x130, "The VIP's stack of subroutine calls"),
    (0x130, 0x110, "The interpreter's work area"),
    (0x110, 0x100, "The variables V0 to VF"),
    (0x100, 0, "The display, a bit for each pixel"),
)

Table = list[tuple[str, str]]


class Modification(NamedTuple):
    purpose: str  # Such as "a longer beep".
    changes: list[tuple[int, bytes, bytes]]  # An address, its bytes, and their replacement.

    def __str__(self) -> str:
        *others, last = (
            f"{address:04X} from {old.hex().upper()} to {new.hex().upper()}"
            for address, old, new in self.changes
        )
        return f"For {self.purpose}, change {', '.join(others)}{' and ' * bool(others)}{last}."


def variables(program: Program) -> Table:
    """Each register's aliases and their comments. Empty if the source names no register."""
    history = program.statements[0].alias_history if program.statements else ()
    comments, used = CommentPool(program), set()
    for statement in (each for each in program.statements if each.is_code):
        word = int.from_bytes(program.rom[statement.address - program.origin :][:2])
        pattern = row.pattern if (row := decode(word)) else ""
        used |= {getattr(operands(word), letter.lower()) for letter in "XY" if letter in pattern}
    table = []
    for register in range(16) if history else ():
        names = dict.fromkeys(name for name, number in history if number == register)
        notes = {tidy(name).upper(): comments.of_alias(name) for name in names}
        roles = [f"{name} - {note}" for name, note in notes.items() if note]
        roles += filter(None, [", ".join(name for name, note in notes.items() if not note)])
        roles += ["Flag, for carries and collisions"] * (register == 0xF)
        first, *others = roles or ["Scratch" if register in used else "-"]
        table += [(f"V{register:X}", first), *(("", role) for role in others)]
    return table


def memory_map(program: Program, kilobytes: int) -> Table:
    """`kilobytes` is the memory of the VIP that runs the program, or 0 if none does."""
    items = entries(program, dense=True)
    areas = [list(run) for _, run in groupby(items, lambda item: (item.kind, not item.data))]
    while len(areas) > MOST_AREAS:  # Join the two smallest neighbours, or halve a great many.
        starts = range(0, len(areas) - 1, 2)
        if len(areas) < 4 * MOST_AREAS:
            sizes = [after[-1].end - area[0].address for area, after in pairwise(areas)]
            starts = range(sizes.index(min(sizes)), len(areas))[:1]
        for index in reversed(starts):
            areas[index : index + 2] = [areas[index] + areas[index + 1]]
    owner = "The interpreter (you supply this)" if kilobytes else "The interpreter's own"
    table = [(_span(0, program.origin), owner)] * bool(program.origin) + [*map(_describe, areas)]
    top = kilobytes * 1024
    return table + [(_span(top - start, top - end), text) for start, end, text in _VIP_AREAS if top]


def _span(start: int, end: int) -> str:
    return f"{start:04X}-{end - 1:04X}"


def _describe(area: list[Entry]) -> tuple[str, str]:
    labels = [label for item in area for label in item.labels]
    kinds = ", ".join(sorted({item.kind for item in area})).capitalize()
    if all(item.kind == WORK_AREA and item.is_gap for item in area) and not labels:
        kinds = "Unused"
    names = ", ".join(labels) if len(labels) < 4 else f"{labels[0]} to {labels[-1]}"
    span = _span(area[0].address, area[-1].end) if area[-1].data else f"{area[0].address:04X} on"
    return span, f"{kinds}: {names}" if names else kinds


def modifications(program: Program) -> Iterator[Modification]:
    """For each purpose that `@change` marks name, assemble the changed source and compare."""
    lines = program.standalone_source.split("\n")
    purposes: dict[str, list[Mark]] = {}
    for mark in marks_in(program.standalone_source):
        if mark.name == "change":
            if not (match := _CHANGE.fullmatch(mark.argument)):
                raise faulty(
                    program.sources, mark, "write it as in `@change 30 to 60: a longer beep`"
                )
            purposes.setdefault(match[3].rstrip("."), []).append(mark)
    for purpose, marks in purposes.items():
        changed = list(lines)
        for mark in marks:
            old, new, _ = _CHANGE.findall(mark.argument)[0]
            codes = (
                (at, _COMMENT.sub(r"\1", changed[at])) for at in range(mark.line - 1, len(lines))
            )
            index, code = next((each for each in codes if each[1].strip()), (0, ""))
            pieces = re.split(
                r"(?<!\S)" + r"\s+".join(map(re.escape, old.split())) + r"(?!\S)", code
            )
            if len(pieces) != 2:
                raise faulty(
                    program.sources, mark, f"`{old}` must stand just once in its line of code"
                )
            changed[index] = new.join(pieces)
        yield Modification(purpose, _differences(program, "\n".join(changed), marks[0]))


def _differences(program: Program, source: str, mark: Mark) -> list[tuple[int, bytes, bytes]]:
    try:
        rom = assemble(source, origin=program.origin, plane_count=4).rom
    except InputError as error:
        cause = str(error).split("\n")[0].partition("error: ")[2] or str(error)
        raise faulty(
            program.sources, mark, f"the changed source does not assemble: {cause}"
        ) from None
    if len(rom) != len(program.rom):
        raise faulty(
            program.sources, mark, "it changes the program's length, so other code would move"
        )
    offsets = [offset for offset, byte in enumerate(rom) if byte != program.rom[offset]]
    if not 0 < len(offsets) <= MOST_CHANGED_BYTES:
        cause = f"it changes {len(offsets)} bytes, and should change 1 to {MOST_CHANGED_BYTES}"
        raise faulty(program.sources, mark, cause)
    runs = ([at for _, at in run] for _, run in groupby(enumerate(offsets), lambda p: p[1] - p[0]))
    return [
        (program.origin + run[0], program.rom[run[0] : run[-1] + 1], rom[run[0] : run[-1] + 1])
        for run in runs
    ]
