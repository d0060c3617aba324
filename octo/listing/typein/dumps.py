"""What `hexdump -C`, `xxd` and `od` print. Each row has just one reading."""

import re
from collections.abc import Sequence

from octo.listing.typein.ledger import TypedLine
from octo.listing.typein.report import Findings, Numbered
from octo.listing.typein.words import explain
from octo.opcodes import MEMORY_SIZE

_OFFSET = re.compile(r"\s*([0-9A-Fa-f]{2,})(?::\s+\w|\s+\w{1,5}\b)")
_ROW = re.compile(r"\s*((?:[0Oo]\w|\w[0Oo])\w{4,7})(:?)(?:\s+(.*))?")
_LIKE_A_ROW = re.compile(r"(?: [0-9a-f]{2,4}){4}|\d{4}\S* +[0-9a-f]{2}|[0-9a-f]{2}  +\|.{1,16}\|$")
_HEX = re.compile(r"(?:[0-9A-Fa-f]{2})+")


def is_dump(lines: Sequence[Numbered]) -> bool:
    """Long offsets from the first row on, not bare data that has some zeros in it."""
    offsets = [match[1] for _, text in lines if (match := _OFFSET.match(text))]
    shortest = 6 if offsets[:1] == ["000000"] else 7
    long = sum(offset.startswith("00") and shortest <= len(offset) <= 9 for offset in offsets)
    return long * 2 > len(offsets)


def read_dump(lines: Sequence[Numbered], findings: Findings) -> list[TypedLine]:
    rows: list[TypedLine] = []
    star, wants_length = 0, False
    for number, text in lines:
        match = _ROW.fullmatch(text.rstrip())
        if text.strip() == "*":  # The row above repeats up to the next offset.
            star = number
        elif match and sum(map(str.isdigit, match[1])) > 2:
            row = _read_row(number, match[1], match[2], match[3] or "")
            if star and rows and row.address and rows[-1].address and rows[-1].likeliest:
                room = min(int(row.address, 16), MEMORY_SIZE) - int(rows[-1].address, 16)
                rows[-1].readings[0] *= max(1, room // len(rows[-1].likeliest))
            rows.append(row)
            star, wants_length = 0, text.rstrip().endswith("|") and not match[2]
        elif _LIKE_A_ROW.search(text):
            fault = "this looks like a row of the dump, but has no readable offset"
            rows.append(TypedLine(number, "", [], fault))
    if star:
        findings.error(star, "no offset follows to say how often the row repeats")
    elif wants_length:
        findings.warn(rows[-1].number, "hexdump's closing offset is missing, and perhaps more rows")
    return rows


def _read_row(number: int, offset: str, colon: str, rest: str) -> TypedLine:
    if not re.fullmatch("[0-9A-Fa-f]+", offset):
        return TypedLine(number, "", [], f"the offset {explain(offset)}")
    words, characters = _split_row(rest, colon)
    if bad := next((word for word in words if not _HEX.fullmatch(word)), None):
        return TypedLine(number, offset, [], explain(bad))
    groups = [bytes.fromhex(word) for word in words]
    if len(offset) < 8 and not colon and groups and len(groups[0]) > 1:
        fault = "plain hexdump and od swap the bytes of each word: use hexdump -C or xxd"
    elif characters is None or _agree(characters, b"".join(groups)):
        return TypedLine(number, offset, [b"".join(groups)])
    elif _agree(characters, b"".join(group[::-1] for group in groups)):
        fault = "the bytes of each word are swapped, as by xxd -e: use plain xxd"
    else:
        fault = "the hex and the characters beside it disagree: a mistyped digit?"
    return TypedLine(number, offset, [], fault)


def _split_row(rest: str, colon: str) -> tuple[list[str], str | None]:
    """A row's groups of digits, and its column of characters if it has one."""
    if not colon:
        digits, bar, characters = rest.partition("|")
        return digits.split(), characters.removesuffix("|") if bar else None
    digits, gap, characters = rest.partition("  ")
    is_half = re.fullmatch(r"(?:\w\w ){7}\w\w", digits) and re.match(r"\w\w( |$)", characters)
    if is_half and len(characters) != 8:
        more, gap, characters = characters.partition("  ")  # Bytes in two groups of eight.
        digits += f" {more}"
    barred = re.fullmatch(r"\s*\|(.*)\|", characters)
    if barred and len(barred[1]) + 2 > len(digits.replace(" ", "")) // 2:
        characters = barred[1]
    return digits.split(), characters if gap else None


def _agree(characters: str, data: bytes) -> bool:
    shown = "".join(chr(byte) if 0x20 <= byte < 0x7F else "." for byte in data)
    return characters.split() == shown.split()
