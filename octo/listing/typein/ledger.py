"""Hold the rows against their addresses, checksums and CRC-32, and say why they disagree."""

import re
import zlib
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from octo.listing.checks import HEADING, TOTAL, single_slips
from octo.listing.typein.report import Findings, Numbered, Row
from octo.opcodes import MEMORY_SIZE
from octo.text import count_of


def place(rows: Sequence[Row], origin: int, findings: Findings, *, fill_gaps: bool) -> list[Row]:
    """The rows from `origin` on, each with its true address."""
    placed: list[Row] = []
    due: int | None = origin  # Unknown after a faulty row.
    swapped = None
    for row, ahead in zip_longest(rows, rows[1:], fillvalue=Row(0, None, None)):
        address = due if row.address is None or row is swapped else row.address
        if address is not None and due is not None and address != due:
            if ahead.address == due and address == due + ahead.size:
                findings.error(row.line, f"this line and line {ahead.line} have changed places")
                address, swapped = due, ahead
            elif row.is_summed_at(due) or ahead.address == due + row.size != address:
                findings.error(row.line, f"the address is {address:04X} where {due:04X} comes next")
                address = due
            elif fill_gaps and due < address < MEMORY_SIZE:
                findings.warn(row.line, f"filled {due:04X}-{address - 1:04X} with zeros")
                placed.append(Row(row.line, due, bytes(address - due)))
            else:
                findings.error(row.line, _explain_jump(address, due, row.size))
        due = None if address is None or row.data is None else address + row.size
        if due and row.checksum and not row.is_summed_at(due - row.size):
            findings.error(row.line, "the checksum does not match: a digit is wrong or misplaced")
        placed.append(row._replace(address=address))
    return placed


def _explain_jump(address: int, due: int, row_size: int) -> str:
    if address < due:
        reach = f"the lines before {address:04X} already reach {due - 1:04X}"
        return f"{reach}: a doubled line, or a wrong address?"
    missing = f"{count_of(address - due, 'byte')} missing here, from {due:04X}"
    advice = " If the gap is meant, give `chip8 typein` --fill-gaps" * (address - due > row_size)
    return f"{missing}: a skipped line, or a wrong address?{advice}"


class Total(NamedTuple):
    """The line that ends our own listings."""

    line: int
    length: int
    crc: int

    def check(self, rom: bytes, rows: Sequence[Row], findings: Findings) -> None:
        """If one slip explains a wrong CRC-32, point at it."""
        findings.checks.append("length and CRC-32")
        line = self.line
        if len(rom) != self.length:
            cause = "are the last lines missing?" if len(rom) < self.length else "is one doubled?"
            message = f"the lines hold {len(rom)} bytes, not {self.length}: {cause}"
        elif zlib.crc32(rom) == self.crc:
            return
        elif len(slips := list(single_slips(rom, self.crc))) == 1:
            offset, mended = slips[0]
            typed, at = rom[offset : offset + len(mended)], (rows[0].address or 0) + offset
            line = [row.line for row in rows if (row.address or 0) <= at][-1]
            slip = f"{typed.hex().upper()} at {at:04X} were {mended.hex().upper()}"
            message = f"the CRC-32 does not match, but would if {slip}: mistyped?"
        else:
            message = f"the bytes have CRC-32 {zlib.crc32(rom):08X}: several digits above are "
            message += "mistyped, or this line is. A listing made with --checksums shows which"
        findings.error(line, message)


def cut_total(lines: list[Numbered], findings: Findings) -> tuple[list[Numbered], Total | None]:
    """The lines before the total; in a manual, only those after the listing's heading."""
    start = 0
    for index, (number, text) in enumerate(lines):
        if " ".join(text.split()) == HEADING:
            start = index + 1
        elif match := TOTAL.fullmatch(text):
            code = (at for at, more in lines[index:] if re.match(r"\s*0\w{3} +[\dA-F]{2}", more))
            if after := next(code, None):
                findings.error(after, f"more code follows the listing that ended on line {number}")
            total = Total(number, int(match[1].replace(",", "")), int(match[2], 16))
            return lines[start:index], total
        elif re.match(r"\s*Length\b.*\bCRC", text, re.IGNORECASE):
            findings.error(number, "this should read 'Length N bytes, CRC-32 XXXXXXXX'")
    return lines, None
