"""What the manual works out from the source: variables, the memory map and modifications."""

import re
from collections.abc import Iterator
from heapq import nlargest
from itertools import groupby, pairwise

from octo.article import Mark, faulty, marks_in, tidy
from octo.assembler import assemble
from octo.errors import AssemblyError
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
    # Only a label or a gap begins an area, so a text among a routine's code stays a part of it.
    starts, kind = [], None
    for index, item in enumerate(items):
        may_begin = not index or item.labels or item.is_gap or items[index - 1].is_gap
        if may_begin and kind != (kind := (item.kind, not item.data)):
            starts.append(index)
    # Of too many areas, the smaller join the one before.
    ends = dict(zip(starts, [*starts[1:], len(items)], strict=False))
    largest = nlargest(MOST_AREAS, starts, lambda at: items[ends[at] - 1].end - items[at].address)
    areas = [items[start:end] for start, end in pairwise(sorted({0, *largest, len(items)}))]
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


def modifications(program: Program) -> Iterator[str]:
    """For each purpose that `@change` marks name, assemble the changed source and compare."""
    sources: dict[str, tuple[Mark, list[str]]] = {}
    try:
        for mark in marks_in(program.standalone_source, "change"):
            if not (match := _CHANGE.fullmatch(mark.argument)):
                raise ValueError("write it as in `@change 30 to 60: a longer beep`")
            unchanged = mark, program.standalone_source.split("\n")
            _, lines = sources.setdefault(match[3].rstrip("."), unchanged)
            _replace(lines, mark.line - 1, match[1], match[2])
        for purpose in sources:
            mark, lines = sources[purpose]
            *others, last = _differences(program, "\n".join(lines))
            yield f"For {purpose}, change {', '.join(others)}{' and ' * bool(others)}{last}."
    except ValueError as error:
        raise faulty(program.sources, mark, str(error)) from None


def _replace(lines: list[str], start: int, old: str, new: str) -> None:
    """Change the first line of code from `start` on."""
    codes = ((index, _COMMENT.sub(r"\1", lines[index])) for index in range(start, len(lines)))
    index, code = next((each for each in codes if each[1].strip()), (0, ""))
    pieces = re.split(r"(?<!\S)" + r"\s+".join(map(re.escape, old.split())) + r"(?!\S)", code)
    if len(pieces) != 2:
        raise ValueError(f"`{old}` must stand just once in its line of code")
    lines[index] = new.join(pieces)


def _differences(program: Program, source: str) -> Iterator[str]:
    try:
        rom = assemble(source, origin=program.origin, plane_count=4).rom
    except AssemblyError as error:
        cause = error.diagnostics[0].message
        raise ValueError(f"the changed source does not assemble: {cause}") from None
    if len(rom) != len(program.rom):
        raise ValueError("it changes the program's length, so other code would move")
    offsets = {offset for offset, byte in enumerate(rom) if byte != program.rom[offset]}
    if not 0 < (count := len(offsets)) <= MOST_CHANGED_BYTES:
        raise ValueError(f"it changes {count} bytes, and should change 1 to {MOST_CHANGED_BYTES}")
    for is_changed, group in groupby(range(len(rom)), lambda offset: offset in offsets):
        if is_changed and (run := list(group)):
            old, new = (each[run[0] : run[-1] + 1].hex().upper() for each in (program.rom, rom))
            yield f"{program.origin + run[0]:04X} from {old} to {new}"
