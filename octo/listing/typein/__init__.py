"""From a listing back to a ROM. A wrong ROM is the worst outcome, so nothing is guessed:

    Where the next address or a checksum confirms a line, take that reading. On any other line,
    each word must be clean code, a label, or plainly a remark. Refuse the rest.

`lines` finds the words and addresses, `readings` applies the rule, and `ledger` sees that it all
adds up. `columns` unfolds a page of several columns, and `dumps` reads what tools print.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from octo.disassembler import reachable
from octo.errors import InputError
from octo.intelhex import RecordError, is_intel_hex, read_segments
from octo.listing.checks import GAP
from octo.listing.typein.columns import unfold
from octo.listing.typein.dumps import is_array, is_dump, read_array, read_dump
from octo.listing.typein.ledger import Total, place, split_at_total
from octo.listing.typein.lines import (
    first_addressed,
    refuse_code_before,
    refuse_hidden_code,
    split,
    with_addresses,
)
from octo.listing.typein.readings import read_bare, read_rows
from octo.listing.typein.report import Findings, ListingError, Numbered, Problem, Row
from octo.opcodes import MEMORY_SIZE, ORIGIN, VARIANT_AT, decode

__all__ = ["ListingError", "TypedIn", "type_in"]

MAX_LINES, MAX_WORDS = 250_000, 1_000_000
NEAR_START = 0x20  # A listing that starts this soon after the origin has lost its first lines.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*[mK]|[\u00ad\u200b-\u200f\u2060\ufeff\f\r\x1a]")
_ONLY_CODE = re.compile(r"(?im)^ *+(?:[0-9A-F]{2,}+ ++)?([0-9A-F][0-9A-F ]*+)(?:[;#]|--|\r?$)")


class TypedIn(NamedTuple):
    rom: bytes
    origin: int
    checks: Sequence[str]  # What the bytes were checked against.
    warnings: Sequence[Problem]
    unchecked: Sequence[str]  # The slips that nothing would have shown.


def type_in(
    text: str, filename: str = "<listing>", *, origin: int | None = None, fill_gaps: bool = False
) -> TypedIn:
    """The ROM that a listing spells out. Raises ListingError with every faulty line."""
    _refuse_if_huge(text, filename)
    findings = Findings(filename, text.split("\n"))
    lines, total = split_at_total(list(enumerate(map(_plain, findings.lines), 1)), findings)
    rows = _rows(lines, origin or ORIGIN, total, findings)
    start = _first_address(rows, origin, findings, total is not None)
    placed = place(rows, start, findings, fill_gaps=fill_gaps)
    rom = b"" if findings.errors else b"".join(row.data or b"" for row in placed)
    origin = start or ORIGIN
    if len(rom) > (room := MEMORY_SIZE - origin):
        findings.error(rows[-1].line, f"the program is longer than memory's {room:,} bytes")
    elif total and not findings.errors:
        total.check(rom, placed, findings)
    if findings.errors:
        raise ListingError(findings)
    if total:  # A matching CRC-32 removes every doubt.
        return TypedIn(rom, origin, findings.checks, [], [])
    if not rom:
        raise InputError(f"{filename}: found no hex listing in this file")
    return TypedIn(rom, origin, findings.checks, findings.warnings, _unchecked(rows, findings))


def _refuse_if_huge(text: str, filename: str) -> None:
    if text.count("\n") >= MAX_LINES or len(re.findall(r"[^\s,|;]+|;", text)) > MAX_WORDS:
        limit = f"{MAX_LINES:,} lines and {MAX_WORDS:,} words"
        raise InputError(f"{filename}: a listing may have {limit} at most")
    digits = len("".join(_ONLY_CODE.findall(text)).replace(" ", ""))
    zeros = sum(abs(int(last, 16) - int(first, 16)) for first, last in GAP.findall(text))
    if digits + zeros > 3 * MEMORY_SIZE:  # With a margin, since some digits may be addresses.
        raise InputError(f"{filename}: this is more code than the 64K of any CHIP-8 can hold")


def _plain(line: str) -> str:
    """Without what word processors and terminals add: wide spaces, ligatures, dashes, colours."""
    if not line.isascii():
        line = re.sub("[\u2013\u2014]", "--", unicodedata.normalize("NFKC", line))
    return _INVISIBLE.sub("", line).expandtabs()


def _rows(
    numbered: Sequence[Numbered], origin: int, total: Total | None, findings: Findings
) -> list[Row]:
    if is_intel_hex(text := "\n".join(text for _, text in numbered)):
        findings.checks += ["record checksums", "end record"]
        try:
            return [Row(1, *segment) for segment in read_segments(text, findings.filename).items()]
        except RecordError as error:
            findings.error(error.line, error.cause)
            return []
    if is_dump(numbered):
        findings.checks.append("offsets")
        return read_dump(numbered, findings)
    lines = [split(*line) for line in unfold(numbered) if line[1].strip()]
    if (first := first_addressed(lines, origin)) is None:
        return list(read_array(text, findings) if is_array(text) else read_bare(lines, findings))
    findings.checks += ["addresses"] + ["line checksums"] * any(line.checksum for line in lines)
    addressed = list(with_addresses(lines[first:], origin))
    start = addressed[0].address or 0
    refuse_code_before(lines[:first], start, origin, findings)
    rows = list(read_rows(addressed, total and start + total.length, findings))
    if not total:
        refuse_hidden_code(lines[first:], rows, findings)
    return rows


def _first_address(
    rows: Sequence[Row], given: int | None, findings: Findings, has_crc: bool
) -> int:
    """Where the addresses should start. From 0, they are a file's offsets."""
    origin = ORIGIN if given is None else given
    if not rows or (address := rows[0].address) is None or 0 <= address - origin <= NEAR_START:
        return origin
    if address == 0 and given is None:
        if "offsets" not in findings.checks:
            findings.warn(rows[0].line, "addresses start at 0, so they are taken as file offsets")
    elif address in VARIANT_AT and given is None and (has_crc or _is_whole(rows, address)):
        findings.warn(rows[0].line, f"taken as a whole {VARIANT_AT[address]} program")
    else:
        message = (
            f"the listing starts at {address:04X}, not {origin:04X}: is its beginning missing?"
        )
        findings.error(
            rows[0].line, f"{message} If it loads there, give `chip8 typein` --origin {address:X}"
        )
    return address


def _is_whole(rows: Sequence[Row], origin: int) -> bool:
    """Whether the code names addresses, and none that a lost beginning would have held."""
    code = reachable(b"".join(row.data or b"" for row in rows)[: MEMORY_SIZE - origin], origin)
    named = [row.target(word) for word in code.values() if (row := decode(word))]
    return any(named) and not any(ORIGIN <= (target or 0) < origin for target in named)


def _unchecked(rows: Sequence[Row], findings: Findings) -> list[str]:
    if "end record" in findings.checks:
        return []
    slips = [] if all(row.checksum for row in rows) else ["one hex digit typed for another"]
    addressed = [row for row in rows if row.address is not None]
    if not addressed:
        return [*slips, "code that is lost, doubled or out of order"]
    if addressed[-1].data or addressed[-1] is not rows[-1]:  # Else a closing offset checks the end.
        slips.append(f"code that is lost or doubled from line {addressed[-1].line} on")
    return slips
