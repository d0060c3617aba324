"""The length and CRC-32 that end our own listings."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from octo.listing.checks import HEADING, TOTAL, single_slips
from octo.listing.typein.report import Findings, Numbered, Row

_CODE = re.compile(r"\s*[0-9A-F]{2,4}:?\s+(?:\S+:\s+)?(?:[0-9A-F]{2}){1,2}\b", re.IGNORECASE)


class Total(NamedTuple):
    line: int
    length: int
    crc: int

    def check(self, rows: Sequence[Row], origin: int, findings: Findings) -> None:
        """If one slip explains a wrong CRC-32, point at it."""
        findings.checks.append("length and CRC-32")
        rom = b"".join(row.data for row in rows)
        if len(rom) != self.length:
            cause = "are the last lines missing?" if len(rom) < self.length else "is one doubled?"
            findings.error(
                self.line, f"the lines hold {len(rom)} bytes, not {self.length}: {cause}"
            )
        elif zlib.crc32(rom) == self.crc:
            return
        elif len(slips := list(single_slips(rom, self.crc))) == 1:
            (offset, mended), end = slips[0], 0
            typed = rom[offset : offset + len(mended)]
            findings.error(
                next(row.line for row in rows if (end := end + len(row.data)) > offset),
                f"the CRC-32 does not match, but would if {typed.hex().upper()} "
                f"at {origin + offset:04X} were {mended.hex().upper()}: mistyped?",
            )
        else:
            findings.error(
                self.line,
                f"the bytes have CRC-32 {zlib.crc32(rom):08X}: several digits above are mistyped, "
                "or this line is. A listing made with --checksums shows which",
            )


def split_at_total(
    lines: list[Numbered], findings: Findings
) -> tuple[list[Numbered], Total | None]:
    """The lines before the total; in a manual, only those after the listing's heading."""
    headings = [index for index, (_, text) in enumerate(lines) if " ".join(text.split()) == HEADING]
    # With no total after it to vouch for what it opens, the heading is someone else's.
    if headings and any(TOTAL.fullmatch(text) for _, text in lines[headings[-1] :]):
        lines = lines[headings[-1] + 1 :]
    for index, (number, text) in enumerate(lines):
        if match := TOTAL.fullmatch(text):
            for more, _ in [line for line in lines[index:] if _CODE.match(line[1])][1:2]:
                findings.error(more, f"more code follows the listing that ended on line {number}")
            return lines[:index], Total(number, int(match[1].replace(",", "")), int(match[2], 16))
        if re.match(r"\s*Length\b.*\bCRC", text, re.IGNORECASE):
            findings.error(number, "this should read 'Length N bytes, CRC-32 XXXXXXXX'")
    return lines, None
