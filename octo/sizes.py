"""Where a program's bytes go: by file and by label, and which of them nothing refers to."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from octo.assembler.names import DEFINERS
from octo.assembler.preprocess.includes import source_name
from octo.assembler.source import Source
from octo.assembler.words import Passage
from octo.opcodes import operands
from octo.program import Location, Program, Statement

_DEAD_ENDS = ("jump", "jump0", "return", ";", "exit", "again", "else")


class Section(NamedTuple):
    """The bytes from one label to the next."""

    label: str  # Empty for those before the first label.
    address: int
    size: int
    location: Location  # Of its first statement.
    is_used: bool


def bytes_by_file(program: Program) -> Counter[str]:
    """A macro's bytes count where it is called, and an asset's for its own file."""
    sizes: Counter[str] = Counter()
    for each in program.statements:
        location = each.call_site or each.location
        sizes[_asset_at(program, location) or location.file] += each.size
    return sizes


def sections(program: Program) -> list[Section]:
    names: dict[int, str] = {0: ""}
    for name, address in program.labels.items():
        statement = program.statement_at(address)
        # A `:next` label is inside an instruction, and starts no section.
        if not (statement and statement.is_code and statement.address < address):
            names.setdefault(address, name)
    starts = sorted(names)

    def start_of(address: int) -> int:
        return starts[bisect_right(starts, address) - 1]

    used, mentions = set(_unnamed_targets(program)), Counter(_used_words(program))
    for each in program.statements:
        for name in program.labels.keys() & each.text.split():
            if start_of(program.labels[name]) == start_of(each.address):
                mentions[name] -= 1  # A section's use of its own label does not count.
            else:
                used.add(start_of(program.labels[name]))
    mentions["main"] = 1
    used |= {start_of(address) for name, address in program.labels.items() if mentions[name] > 0}
    owners = [(each.address + at, each) for each in program.statements for at in range(each.size)]
    found = []
    for start, group in groupby(owners, key=lambda owner: start_of(owner[0])):
        (address, first), *rest = group
        location = first.call_site or first.location
        found.append(Section(names[start], address, 1 + len(rest), location, start in used))
    # Programs reach a sheet's other sprites by adding to `i`, so one use counts for all of them.
    sheets = {each.location for each in found if each.is_used and _asset_at(program, each.location)}
    return [each._replace(is_used=each.is_used or each.location in sheets) for each in found]


def farthest_short_label(program: Program) -> tuple[int, str]:
    """The highest label that an instruction holds in 12 bits, with its address."""
    statements = (each.text.split() for each in program.statements if each.is_code)
    names = {words[-1] for words in statements if "long" not in words} & program.labels.keys()
    return max(((program.labels[name], name) for name in names), default=(0, ""))


def _asset_at(program: Program, location: Location) -> str | None:
    """The file that an `:include` at this place names."""
    text = program.source_line(location)[location.column - 1 :]
    include = re.match(r"""(?i):include\s*("[^"]+"|'[^']+')""", text)
    return include and source_name(Path(location.file).parent / include[1][1:-1])


def _used_words(program: Program) -> Iterator[str]:
    """The source's words, apart from definitions and the bodies of macros that are never named."""
    words = [
        str(word.value) for word in Passage(Source("", program.standalone_source).whole).split()
    ]
    counts, is_skipping, braces = Counter(words), False, 0
    for before, word in pairwise(words):
        is_skipping |= before == ":macro" and counts[word] == 1
        if is_skipping:
            braces += (word == "{") - (word == "}")
            is_skipping = braces > 0 or word != "}"
        elif before not in DEFINERS:
            yield word


def _unnamed_targets(program: Program) -> Iterator[int]:
    """The addresses that code runs on into, or that a loop or branch leaves for."""
    yield 0  # The bytes before the first label hold the jump to main.
    previous: Statement | None = None
    for each in program.statements:
        if each.is_code:
            end, (first, *rest) = each.address + each.size, each.text.split()
            if first not in _DEAD_ENDS or (previous and previous.text.endswith("then")):
                yield end
            if first in ("while", "else") or rest[-1:] == ["begin"]:  # Each ends in a jump.
                yield operands(int.from_bytes(program.rom[: end - program.origin][-2:])).nnn
        previous = each
