"""The checks that a listing carries, as printed and as read back."""

import re
import zlib
from collections.abc import Iterator

HEADING = "THE PROGRAM LISTING"  # In a manual, this line parts the article from the listing.
TOTAL = re.compile(
    r"\s*Length\s+([0-9][0-9,]{0,9})\s+bytes?,?\s+CRC-?32:?\s+([0-9A-F]{8})\.?\s*", re.IGNORECASE
)
GAP = re.compile(r"\(([0-9A-F]{4})-([0-9A-F]{4}):\s*00\)", re.IGNORECASE)
_ROW = re.compile(  # An address and its code, or nothing but code.
    r"""^ [ \t|]*+ (?: 0x | \$ )? ( [0-9A-F]{2,8} ) :? [ \t,|]++
          (?: \w+:? [ \t]++ )?? (?: 0x )? (?: [0-9A-F]{2} )++ \b
      | ^ [ \t]*+ (?: [0-9A-F]{4} )++ [ \t\r]* $""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def has_total(text: str) -> bool:
    """Whether this is one of our listings: it has the closing line, and not as a comment."""
    return any(map(TOTAL.fullmatch, re.findall(r"(?m)^[ \t\f]*Length .*", text)))


def is_listing(text: str) -> bool:
    """Whether this is ours, or else no Octo source but rows of hex: many, or one for 0200."""
    rows, lines = _ROW.findall(text), re.findall(r"\S.*", text)
    has_rows = bool({"200", "0200"} & set(rows)) or len(rows) * 3 > len(lines)
    return has_total(text) or (has_rows and not re.search(r"(?m)^[ \t]*:\s+main(?!\S)", text))


def total_line(rom: bytes) -> str:
    return f"Length {len(rom)} byte{'s' * (len(rom) != 1)}, CRC-32 {zlib.crc32(rom):08X}"


def gap_mark(start: int, end: int) -> str:
    return f"({start:04X}-{end - 1:04X}: 00)"


def line_check(address: int, data: bytes) -> str:
    """A CRC-8 of the address and bytes, in hex.

    Its polynomial is primitive, so it changes with any one digit, and when any two digits or any
    two bytes of a line change places.
    """
    value = 0xFF
    for byte in (address & 0xFFFF).to_bytes(2) + data:
        value ^= byte
        for _ in range(8):
            value = value << 1 ^ (0x11D if value & 0x80 else 0)
    return f"{value:02X}"


def single_slips(rom: bytes, crc: int) -> Iterator[tuple[int, bytes]]:
    """Each offset, and the bytes to put there, at which one slip explains a wrong CRC-32.

    A slip is one wrong byte, or a swap of neighbouring digits or bytes. A CRC is linear, so
    running the difference backwards through the ROM leaves just the wrong bits where they arose.
    """
    difference = zlib.crc32(rom) ^ crc
    for offset in reversed(range(len(rom))):
        for _ in range(8):
            difference = difference << 1 ^ (0x1DB710641 if difference >> 31 else 0)
        if difference <= 0xFF:
            yield offset, bytes([rom[offset] ^ difference])
        elif difference <= 0xFFFF and offset + 1 < len(rom):
            mended = bytes([rom[offset] ^ difference & 0xFF, rom[offset + 1] ^ difference >> 8])
            a, b, c, d = list(rom[offset : offset + 2].hex())
            if mended[0] != rom[offset] and mended.hex() in (a + c + b + d, c + d + a + b):
                yield offset, mended
