"""Where a program's bytes go: by file and by label, and which of them nothing refers to."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from octo.opcodes import operands
from octo.program import Location, Program, Statement

_DEAD_ENDS = ("jump", "jump0", "return", ";", "exit", "again", "else")


class Section(NamedTuple):
    """The bytes from one label to the next."""

    label: str  # Empty for those before the first label.
    address: int
    size: int
    location: Location  # Of its first statement.


def bytes_by_file(program: Program) -> Counter[str]:
    """A macro's bytes count where it is called, and an asset's for its own file."""
    sizes: Counter[str] = Counter()
    for each in program.statements:
        location = each.call_site or each.location
        sizes[program.asset_files.get(location, location.file)] += each.size
    return sizes


def sections(program: Program) -> list[Section]:
    """Labels inside a statement start none: those of `:next`, or of a picture's other sprites."""
    names = {address: name for name, address in reversed([*program.labels.items()])}
    found: list[Section] = []
    for places, group in groupby(program.statements, lambda each: (each.call_site, each.location)):
        parts = list(group)
        start, size = parts[0].address, sum(each.size for each in parts)
        if start in names or not found:
            found.append(Section(names.get(start, ""), start, 0, places[0] or places[1]))
        found[-1] = found[-1]._replace(size=found[-1].size + size)
    return found


def unused(program: Program, among: list[Section]) -> list[Section]:
    """The sections that no other part of the program names, jumps into or runs on into."""

    def start_of(address: int) -> int:
        after = bisect_right(among, address, key=lambda section: section.address)
        return among[after - 1].address if program.statement_at(address) else address

    labels = program.labels
    used = {program.origin, *_unnamed_targets(program)}
    used |= {start_of(labels[name]) for name in program.labels_in_directives}
    for each in program.statements:
        named = {start_of(labels[name]) for name in labels.keys() & each.text.split()}
        used |= named - {start_of(each.address)}  # A section's use of its own label does not count.
    return [section for section in among if section.address not in used]


def farthest_short_label(program: Program) -> tuple[int, str]:
    """The highest label that an instruction holds in 12 bits, with its address."""
    statements = (each.text.split() for each in program.statements if each.is_code)
    names = {words[-1] for words in statements if "long" not in words} & program.labels.keys()
    return max(((program.labels[name], name) for name in names), default=(0, ""))


def _unnamed_targets(program: Program) -> Iterator[int]:
    """The addresses that code runs on into, or that a loop or branch leaves for."""
    previous: Statement | None = None
    for each in program.statements:
        if each.is_code:
            end, (first, *rest) = each.address + each.size, each.text.split()
            if first not in _DEAD_ENDS or (previous and previous.text.endswith("then")):
                yield end
            if first in ("while", "else") or rest[-1:] == ["begin"]:  # Each ends in a jump.
                yield operands(int.from_bytes(program.rom[: end - program.origin][-2:])).nnn
        previous = each
