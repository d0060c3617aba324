"""From a program's names and lines to addresses, and back."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import PurePath
from typing import NamedTuple

from chip8.debug.targets import NAMED_REGISTERS, Register
from chip8.machine.core.tracing import CODE
from octo.assembler.names import KEY_CONSTANTS
from octo.opcodes import size_of
from octo.program import Location, Program, Statement
from octo.text import did_you_mean

_V_REGISTERS = {f"v{number:x}": number for number in range(16)}


class UnknownNameError(KeyError, ValueError):
    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would add quotes.


class SourcePlace(NamedTuple):
    address: int
    location: Location | None = None  # None outside the program.
    call_site: Location | None = None  # In a macro, that of the outermost call.

    def __str__(self) -> str:
        via = f" (via {self.call_site})" if self.call_site else ""
        return f"{self.location}{via}" if self.location else f"0x{self.address:03X}"


class ProgramNames:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.main_file = next(iter(program.sources))
        self._constants = {**KEY_CONSTANTS, **program.constants}
        self._all = frozenset(self)

    def __iter__(self) -> Iterator[str]:
        program = self.program
        yield from (*program.labels, *self._constants, *program.aliases)
        yield from (*_V_REGISTERS, *NAMED_REGISTERS)

    def __contains__(self, name: str) -> bool:
        return name in self._all or name.lower() in _V_REGISTERS

    def register(self, name: str, address: int | None) -> Register | None:
        """The register with this name or alias. The aliases in force at `address` come first."""
        for numbers in (self.aliases_at(address), self.program.aliases):
            if name in numbers:
                return Register(name, numbers[name])
        if name.lower() in _V_REGISTERS:
            return Register(name, _V_REGISTERS[name.lower()])
        is_own = name in self.program.labels or name in self.program.constants
        return Register(name) if name in NAMED_REGISTERS and not is_own else None

    def value(self, name: str) -> int:
        """A label's address or a constant."""
        for values in (self.program.labels, self._constants):
            if name in values:
                try:
                    return int(values[name])
                except (OverflowError, ValueError):
                    raise ValueError(f"{name} is {values[name]}, not a whole number") from None
        if name in self:
            raise UnknownNameError(f"'{name}' is a register, not a label")
        raise UnknownNameError(f"there is nothing called {name!r:.60}{did_you_mean(name, self)}")

    def aliases_at(self, address: int | None) -> Mapping[str, int]:
        statement = None if address is None else self.program.statement_at(address)
        return (statement and statement.aliases) or self.program.aliases

    def label(self, address: int) -> str:
        """The nearest label at or before an address, as in `draw-ship+4`."""
        index = bisect_right(self._labels, address, key=lambda label: label[0])
        if not index or not self.program.statement_at(address):
            exact = index and self._labels[index - 1][0] == address
            return self._labels[index - 1][1] if exact else f"0x{address:03X}"
        start, name = self._labels[index - 1]
        return name if start == address else f"{name}+{address - start}"

    @cached_property
    def _labels(self) -> list[tuple[int, str]]:
        """The labels by address, except those of `:next`, which point inside an instruction."""
        by_address = {
            address: name
            for name, address in self.program.labels.items()
            if self.code_marks[address & 0xFFFF] or not self.program.is_code(address)
        }
        return sorted(({self.program.origin: "(start)"} | by_address).items())

    def place(self, address: int) -> SourcePlace:
        if statement := self.program.statement_at(address):
            return SourcePlace(address, statement.location, statement.call_site)
        return SourcePlace(address)

    def statement_span(self, address: int) -> range:
        """The addresses of the statement here, or of the whole macro call that it comes from."""
        return self._spans.get(address) or range(address, address + 1)

    @cached_property
    def _spans(self) -> dict[int, range]:
        spans: dict[int, range] = {}
        for _, group in groupby(self.code, lambda each: each.call_site or each.address):
            parts = list(group)
            span = range(parts[0].address, parts[-1].address + parts[-1].size)
            spans |= dict.fromkeys(span, span)
        return spans

    @cached_property
    def data_lengths(self) -> dict[str, int]:
        """Each label that is not on code, with the number of bytes up to the next label."""
        end = self.program.origin + len(self.program.rom)
        return {
            name: max(following - start, 1)
            for (start, name), (following, _) in pairwise([*self._labels, (end, "")])
            if name in self.program.labels and not self.program.is_code(start)
        }

    def cite(self, address: int) -> str:
        """The place and the statement."""
        statement = self.program.statement_at(address)
        return str(self.place(address)) + (f": {statement.text:.60}" if statement else "")

    @cached_property
    def code_marks(self) -> bytes:
        """CODE at each address where an assembled instruction starts."""
        marks = bytearray(0x10000)
        for address in self.instruction_addresses:
            marks[address] = CODE
        return bytes(marks)

    @property
    def instruction_addresses(self) -> list[int]:
        return [address for statement in self.code for address in self.instructions_of(statement)]

    @cached_property
    def code(self) -> list[Statement]:
        return [statement for statement in self.program.statements if statement.is_code]

    def instructions_of(self, statement: Statement) -> Iterator[int]:
        address = statement.address
        while address < statement.address + statement.size:
            yield address
            address += size_of(self.assembled(address) or 0)

    def assembled(self, address: int) -> int | None:
        """The word that the assembler put here."""
        offset = address - self.program.origin
        word = self.program.rom[offset : offset + 2]
        return int.from_bytes(word.ljust(2, b"\0")) if offset >= 0 and word else None

    def file(self, name: str) -> str:
        """The source with this path, or whose path ends like this."""
        if name in self.program.sources:
            return name
        parts = PurePath(name).parts
        found = [
            each for each in self.program.sources if PurePath(each).parts[-len(parts) :] == parts
        ]
        if len(found) != 1:
            known = ", ".join(found or self.program.sources)
            raise ValueError(f"{name!r:.60} should be one of the program's files: {known}")
        return found[0]

    def code_from_line(self, start: Location) -> tuple[Location, list[int]]:
        """The first line from here on that has code, and the addresses at which that starts.

        A line in a macro has an address for each use.
        """
        lines = [n for file, n in self._line_starts if file == start.file and n >= start.line]
        if not lines:
            raise ValueError(f"{start.file} has no code at or after line {start.line}")
        return start._replace(line=min(lines)), self._line_starts[start.file, min(lines)]

    @cached_property
    def _line_starts(self) -> dict[tuple[str, int], list[int]]:
        starts: dict[tuple[str, int], list[int]] = {}
        previous: list[Location] = []
        for statement in self.code:
            places = [place for place in (statement.location, statement.call_site) if place]
            new_use = places[1:] != previous[1:]
            for rank, place in enumerate(places):
                carries_on = any(place[:2] == other[:2] for other in previous)
                if not carries_on or (rank == 0 and len(places) == 2 and new_use):
                    starts.setdefault(place[:2], []).append(statement.address)
            previous = places
        return starts

    def extent(self, statement: Statement, location: Location) -> int:
        """How many characters a statement takes up at one of its locations."""
        rest = self.program.source_line(location)[location.column - 1 :]
        words = 1 if location == statement.call_site else len(statement.text.split())
        found = re.match(rf"\S+(?:\s+[^\s#]\S*){{0,{max(words - 1, 0)}}}", rest)
        return found.end() if found else 1
