"""The rule: hold the lines' readings against the addresses, and say why they disagree."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest

from octo.listing.checks import line_check
from octo.listing.typein.report import Findings, Row
from octo.listing.typein.words import resolve
from octo.opcodes import MEMORY_SIZE
from octo.text import count_of

_DATA_OR_SKIP = (
    "cannot tell whether all the hex here is data or a remark: if it is a remark, a line after it "
    "is missing. Put ';' before a remark, or give data a line and an address of its own"
)


@dataclass
class TypedLine:
    number: int
    address: str  # Its digits: none, the last two, or all.
    readings: list[bytes]  # The likeliest first. Prose reads as no bytes.
    doubt: str = ""  # Why the likeliest reading cannot stand unless it is confirmed.
    check: str = ""

    @property
    def likeliest(self) -> bytes:
        return self.readings[0] if self.readings else b""


Stretch = list[TypedLine]
"""A line with an address, and the lines after it that have none."""


def _size(stretch: Stretch) -> int:
    return sum(len(line.likeliest) for line in stretch)


def _starts_at(stretch: Stretch, address: int) -> bool:
    return resolve(stretch[0].address, address) == address


class Ledger:
    def __init__(self, findings: Findings, usual_size: int, *, fill_gaps: bool) -> None:
        self.findings = findings
        self.usual_size = usual_size
        self.fill_gaps = fill_gaps
        self.rows: list[Row] = []

    def enter(self, lines: Iterable[TypedLine], origin: int, length: int | None) -> list[Row]:
        """A stated `length` confirms the last lines, as an address would."""
        stretches = self._stretches(lines)
        address, was_faulty = origin, False
        for stretch, ahead in zip_longest(stretches, stretches[1:]):
            if was_faulty:  # The size of a faulty line means little.
                address = resolve(stretch[0].address, address)
            elif not _starts_at(stretch, address):
                address = self._jump(stretch, ahead, address)
            errors = len(self.findings.errors)
            room = None if length is None else origin + length - address
            if ahead:
                room = resolve(ahead[0].address, address + _size(stretch)) - address
            if room is None or not self._confirm(stretch, room):
                self._refuse_doubts(stretch, room if ahead else None)
            address = self._record(stretch, address)
            was_faulty = len(self.findings.errors) > errors
        return self.rows

    def _stretches(self, lines: Iterable[TypedLine]) -> list[Stretch]:
        stretches: list[Stretch] = []
        for line in lines:
            head = stretches[-1][0] if stretches else None
            if head and not line.address:
                stretches[-1].append(line)
            elif head and line.likeliest == head.likeliest != b"" and line.address == head.address:
                message = f"this repeats line {head.number}: a doubled line?"
                self.findings.error(line.number, message)
            else:
                stretches.append([line])
        return stretches

    def _confirm(self, stretch: Stretch, room: int) -> bool:
        """Adopt the readings that hold `room` bytes, if at most one is not the likeliest."""
        spare = room - _size(stretch)
        if spare == 0:
            return all(line.readings for line in stretch)
        fitting = [
            (line, reading)
            for line in stretch
            for reading in set(line.readings)
            if len(reading) == len(line.likeliest) + spare
        ]
        if len(fitting) != 1:
            return False
        line, reading = fitting[0]
        if any(other.doubt for other in stretch if other is not line):
            return False
        if spare > 0 and spare % self.usual_size == 0:
            line.doubt = line.doubt or _DATA_OR_SKIP
            return False
        line.readings = [reading]
        return True

    def _jump(self, stretch: Stretch, ahead: Stretch | None, expected: int) -> int:
        """Report an address that is not the expected one. Return the one to go on from."""
        line, address = stretch[0], resolve(stretch[0].address, expected)
        missing = address - expected
        if ahead and _starts_at(ahead, expected) and missing == _size(ahead):
            message = f"this line and line {ahead[0].number} have changed places"
            line.address, ahead[0].address, address = "", "", expected
        elif line.check == _check(expected, line) or (
            ahead and _starts_at(ahead, expected + _size(stretch))
        ):
            message = f"the address is {line.address} where {expected:04X} comes next: mistyped?"
            address = expected
        elif missing < 0:
            message = f"the lines before {address:04X} already reach {expected - 1:04X}"
            message += ": a doubled line, or a wrong address?"
        elif self.fill_gaps and address < MEMORY_SIZE:
            self.findings.warn(line.number, f"filled {expected:04X}-{address - 1:04X} with zeros")
            self.rows.append(Row(line.number, b"" if self.findings.errors else bytes(missing)))
            return address
        else:
            message = f"{count_of(missing, 'byte')} missing here, from {expected:04X}"
            message += ": a skipped line, or a wrong address?"
            message += " If the gap is meant, pass --fill-gaps" * (missing > self.usual_size)
        self.findings.error(line.number, message)
        return address

    def _refuse_doubts(self, stretch: Stretch, room: int | None) -> None:
        for line in stretch:
            if line.doubt:
                self.findings.error(line.number, line.doubt)
            elif line.likeliest and line.likeliest != max(line.readings, key=len):
                self.findings.warn(line.number, "some hex here was taken as a label or a remark")
        held = [line for line in stretch if line.likeliest]
        if len(held) == 1 and room == self.usual_size != _size(held):
            message = f"has {count_of(_size(held), 'byte')}, but the next address leaves room for"
            self.findings.error(held[0].number, f"this line {message} {room}")
        elif stretch[0].address and (loose := [line for line in held if not line.address]):
            self.findings.warn(
                loose[0].number,
                f"no address vouches for {count_of(len(loose), 'line')} of data from here on, "
                "so a skipped or doubled one would go unnoticed",
            )

    def _record(self, stretch: Stretch, address: int) -> int:
        for line in stretch:
            if line.check and line.check.upper() != _check(address, line):
                message = "the checksum does not match: a digit is wrong, or two are swapped"
                self.findings.error(line.number, message)
            if line.likeliest and not self.findings.errors:
                self.rows.append(Row(line.number, line.likeliest))
            address += len(line.likeliest)
        return address


def _check(address: int, line: TypedLine) -> str:
    return f"{line_check(address, line.likeliest):02X}"
