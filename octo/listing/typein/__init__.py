"""From a listing back to a ROM. A wrong ROM is the worst outcome, so there is one rule:

    List each line's possible readings. Take the one that the next address confirms. Where
    nothing confirms it, take only a line that is shaped like those before it. Refuse the rest.

`lines` lists the readings, and `ledger` applies the rule. `rows`, `columns` and `shapes` find the
code on the page; `dumps` and `arrays` read what tools print.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from octo.disassembler import reachable
from octo.errors import InputError
from octo.intelhex import RecordError, is_intel_hex, read_segments
from octo.listing.typein.arrays import is_array, read_array
from octo.listing.typein.dumps import is_dump, read_dump
from octo.listing.typein.ledger import Ledger, TypedLine
from octo.listing.typein.report import Findings, ListingError, Numbered, Problem
from octo.listing.typein.rows import NEAR_START, read_rows
from octo.listing.typein.total import split_at_total
from octo.listing.typein.words import resolve
from octo.opcodes import MEMORY_SIZE, ORIGIN, VARIANT_AT

__all__ = ["ListingError", "TypedIn", "type_in"]

MAX_LINES = 250_000
MAX_WORDS = 1_000_000
_INVISIBLE = re.compile("\x1b\\[[0-9;]*[mK]|[\u00ad\u200b-\u200f\u2060\ufeff\f\r\x1a]")


class TypedIn(NamedTuple):
    rom: bytes
    origin: int
    checks: Sequence[str]  # What the bytes were checked against.
    warnings: Sequence[Problem]


def type_in(
    text: str, filename: str = "<listing>", *, origin: int | None = None, fill_gaps: bool = False
) -> TypedIn:
    """The ROM that a listing spells out. Raises ListingError with every faulty line."""
    original = text.split("\n")
    if len(original) > MAX_LINES or len(re.findall(r"[^\s,|;]+|;", text)) > MAX_WORDS:
        raise InputError(
            f"{filename}: a listing may have {MAX_LINES:,} lines and {MAX_WORDS:,} words at most"
        )
    findings = Findings()
    lines = [(number, _plain(line)) for number, line in enumerate(original, 1)]
    lines, total = split_at_total(lines, findings)

    typed, usual_size = _transcribe(lines, filename, origin or ORIGIN, findings, bool(total))
    if typed and typed[0].address:
        findings.checks += ["addresses"] + ["line checksums"] * any(line.check for line in typed)
        origin = _origin(typed, origin, findings, bool(total))
    elif is_array(lines):
        typed = read_array(lines, findings)
    ledger = Ledger(findings, usual_size, fill_gaps=fill_gaps)
    rows = ledger.enter(
        typed, ORIGIN if origin is None else origin, total.length if total else None
    )

    rom, origin = b"".join(row.data for row in rows), origin or ORIGIN
    if len(rom) > (room := MEMORY_SIZE - origin) and not findings.errors:
        findings.error(rows[-1].line, f"the program is longer than memory's {room:,} bytes")
    if total and not findings.errors:
        total.check(rows, origin, findings)
    if findings.errors:
        raise ListingError(filename, original, findings.errors)
    if not rom and not total:
        raise InputError(f"{filename}: found no hex listing in this file")
    # A matching CRC-32 removes every doubt.
    return TypedIn(rom, origin, findings.checks, [] if total else sorted(findings.warnings))


def _transcribe(
    lines: Sequence[Numbered], filename: str, origin: int, findings: Findings, has_total: bool
) -> tuple[list[TypedLine], int]:
    """The lines' readings, and the bytes on a usual line."""
    if is_intel_hex(text := "\n".join(text for _, text in lines)):
        try:
            segments = read_segments(text, filename)
        except RecordError as error:
            findings.error(error.line, error.cause)
            return [], 1
        findings.checks.append("record checksums")
        return [TypedLine(1, f"{start:04X}", [data]) for start, data in segments.items()], 1
    if is_dump(lines):
        rows = read_dump(lines, findings)
        return rows, max([1, *(len(row.likeliest) for row in rows[:1])])
    return read_rows(lines, origin, is_ours=has_total)


def _origin(
    lines: Sequence[TypedLine], given: int | None, findings: Findings, has_total: bool
) -> int:
    """Where the addresses should start. From 0, they are a file's offsets."""
    first, origin = lines[0], ORIGIN if given is None else given
    address = resolve(first.address, origin)
    if address == 0 and given is None:
        if len(first.address) <= 4:
            findings.warn(first.number, "addresses start at 0, so they are taken as file offsets")
        return 0
    if address in VARIANT_AT and given is None and (has_total or _is_whole(lines, address)):
        findings.warn(first.number, f"taken as a whole {VARIANT_AT[address]} program")
        return address
    if not origin <= address <= origin + NEAR_START:
        findings.error(
            first.number,
            f"the listing starts at {address:04X}, not {origin:04X}: is its beginning missing? "
            f"If the program loads there, pass --origin {address:X}",
        )
        return address
    return origin


def _plain(line: str) -> str:
    """Without what word processors and terminals add: wide spaces, ligatures, colours."""
    if not line.isascii():
        line = unicodedata.normalize("NFKC", line)
    return _INVISIBLE.sub("", line).expandtabs()


def _is_whole(lines: Sequence[TypedLine], origin: int) -> bool:
    """Whether the code mentions addresses, and none that a lost beginning would have held."""
    rom = b"".join(line.likeliest for line in lines)
    targets = [
        word & 0xFFF for word in reachable(rom, origin).values() if word >> 12 in (1, 2, 0xA)
    ]
    return bool(targets) and not any(ORIGIN <= target < origin for target in targets)
