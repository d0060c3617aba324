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
from octo.intelhex import is_intel_hex, read_segments
from octo.listing.checks import GAP
from octo.listing.typein.columns import unfold
from octo.listing.typein.dumps import is_array, is_dump, read_array, read_dump
from octo.listing.typein.ledger import Total, cut_total, place
from octo.listing.typein.lines import refuse_hidden_code, with_addresses, without_prose
from octo.listing.typein.readings import read_bare, read_rows
from octo.listing.typein.report import Findings, ListingError, Numbered, Problem, Row
from octo.opcodes import MEMORY_SIZE, ORIGIN, VARIANT_AT, decode

MAX_LINES, MAX_WORDS = 250_000, 1_000_000
MAX_ROWS = 100_000  # Lines with a digit: more than it takes to fill memory a byte at a time.
NEAR_START = 0x20  # A listing that starts this soon after the origin has lost its first lines.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*[mK]|[\u00ad\u200b-\u200f\u2060\ufeff\f\r\x1a]")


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
    lines, total = cut_total(list(enumerate(map(_plain, findings.lines), 1)), findings)
    rows = _rows(lines, origin or ORIGIN, total, findings)
    start = _start(rows, origin, findings, total is not None)
    placed = place(rows, start, findings, fill_gaps=fill_gaps)
    rom = b"" if findings.errors else b"".join(row.data or b"" for row in placed)
    origin = start or ORIGIN
    if len(rom) > (room := MEMORY_SIZE - origin):
        findings.error(rows[-1].line, f"the program is longer than memory's {room:,} bytes")
    elif total and not findings.errors:
        total.check(rom, placed, findings)
    if findings.errors:
        raise ListingError(findings)
    if total or "end record" in findings.checks:  # These check every byte, and the end.
        return TypedIn(rom, origin, findings.checks, [] if total else findings.warnings, [])
    if not rom:
        raise InputError(f"{filename}: found no hex listing in this file")
    return TypedIn(rom, origin, findings.checks, findings.warnings, _unchecked(rows))


def _refuse_if_huge(text: str, filename: str) -> None:
    zeros = sum(abs(int(last, 16) - int(first, 16)) for first, last in GAP.findall(text))
    is_long = text.count("\n") >= MAX_LINES or len(re.findall(r"\d.*", text)) > MAX_ROWS
    if is_long or zeros > 2 * MEMORY_SIZE or len(re.findall(r"[^\s,|;]+|;", text)) > MAX_WORDS:
        raise InputError(f"{filename}: this is too long for a listing, as memory has only 64K")


def _plain(line: str) -> str:
    """Without what word processors and terminals add: wide spaces, ligatures, dashes, colours."""
    if not line.isascii():
        line = re.sub("[\u2013\u2014]", "--", unicodedata.normalize("NFKC", line))
    return _INVISIBLE.sub("", line).expandtabs()


def _rows(page: list[Numbered], origin: int, total: Total | None, findings: Findings) -> list[Row]:
    if is_intel_hex(text := "\n".join(text for _, text in page)):
        findings.checks += ["record checksums", "end record"]
        return [Row(1, *segment) for segment in read_segments(text, findings.filename).items()]
    if is_dump(page):
        findings.checks.append("offsets")
        return read_dump(page, findings)
    lines = list(without_prose(unfold(page)))
    if not (addressed := list(with_addresses(lines, origin, findings))):
        return list(read_array(text, findings) if is_array(text) else read_bare(lines, findings))
    findings.checks += ["addresses"] + ["line checksums"] * any(line.checksum for line in lines)
    end = (addressed[0].address or 0) + total.length if total else None
    rows = list(read_rows(addressed, end, findings))
    if not total and not findings.errors:
        refuse_hidden_code(addressed, rows, findings)
    return rows


def _start(rows: Sequence[Row], given: int | None, findings: Findings, has_crc: bool) -> int:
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
        cause = f"the listing starts at {address:04X}, not {origin:04X}: is its beginning missing?"
        advice = f"If it loads there, give `chip8 typein` --origin {address:X}"
        findings.error(rows[0].line, f"{cause} {advice}")
    return address


def _is_whole(rows: Sequence[Row], origin: int) -> bool:
    """Whether the code names addresses, and none that a lost beginning would have held."""
    code = reachable(b"".join(row.data or b"" for row in rows)[: MEMORY_SIZE - origin], origin)
    named = [row.target(word) for word in code.values() if (row := decode(word))]
    return any(named) and not any(ORIGIN <= (target or 0) < origin for target in named)


def _unchecked(rows: Sequence[Row]) -> list[str]:
    """The slips that would have left this listing sound."""
    slips = [] if all(row.checksum for row in rows) else ["one hex digit typed for another"]
    addressed = [row for row in rows if row.address is not None]
    if not addressed:
        return [*slips, "code that is lost, doubled or out of order"]
    if addressed[-1].data or addressed[-1] is not rows[-1]:  # Else a closing offset checks the end.
        slips.append(f"code that is lost or doubled from line {addressed[-1].line} on")
    return slips
