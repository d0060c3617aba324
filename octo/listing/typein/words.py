"""Split a line into words, and say how much each looks like code."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from octo.text import count_of

_WORD = re.compile(
    r"""[0-9A-Fa-f]{4}(?=--|\.\.|//|[\#(*\[])  # Data that touches its remark.
      | [^\s,|;:]{1,40}:(?=[0-9A-Fa-f]{2})     # An address or label that touches its data.
      | [^\s,|;]+ | ;""",
    re.VERBOSE,
)
_DATA = re.compile(r"(?:0[xX]|\$)?((?:[0-9A-Fa-f]{2})+)[hH]?")
_ADDRESS = re.compile(r"(?:0[xX]|\$)?(0{0,4}[0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{2})[hH]?[:.)-]?")
_STRAY = re.compile("[^0-9A-Fa-f]")
_LOOKALIKES = str.maketrans("OoØøIil", "0000111")
_ENGLISH = re.compile(
    "AD|BE|ACE|ADD|BAD|BED|BEE|CAB|DAB|DAD|DEC|FAB|FAD|FED|FEE|ABED|ACED|BABE|BADE|BEAD|BEEF|CAFE"
    "|CEDE|DEAD|DEAF|DEED|FACE|FADE|FEED|ACCEDE|BEADED|BEDDED|BEEFED|DECADE|DEFACE|EFFACE|FACADE",
    re.IGNORECASE,
)
# A count, a year, a round number or an address; then a register, a label, a size, a range or a sum.
_NUMBER = re.compile(r"[1-9]\d|19[5-9]\d|20[0-4]\d|[125]000|0[2-9A-Fa-f]..")
_JARGON = re.compile(r"[-+]?\d{1,3}|[^O0].|L.*|\d+x\d+|\w{3,}-\w{3,}|.*[=.].*")
_HEADINGS = ("ADDR", "CODE", "DATA", "END")


class Look(IntEnum):
    TEXT = 0
    EITHER = 1  # As likely in a remark as in code, whole or mistyped: FACE, 10, ADD, V0.
    SPOILT = 2  # Code with a slip in it: 6AO8, A20.
    CODE = 3


class TypedWord(NamedTuple):
    text: str
    column: int
    data: bytes  # Empty unless it is whole bytes in hex.
    look: Look
    address: str  # Its digits, if it is written as an address may be.

    @property
    def end(self) -> int:
        return self.column + len(self.text)

    @property
    def is_marker(self) -> bool:
        """Punctuation, after which the line is a remark."""
        is_label = len(self.text) > 1 and self.text.endswith(":")
        return not (self.look or self.text[0].isalnum() or self.text[0] == "_" or is_label)

    @property
    def is_bullet(self) -> bool:
        """A mark that may begin a remark, or may be stray."""
        return bool(re.fullmatch(r"[^\w#;]|\S>|o", self.text))

    @property
    def is_range(self) -> bool:
        return self.text in ("to", "thru", "through", "and")  # As in "0300 to 03FF".

    @property
    def is_english(self) -> bool:
        return bool(_ENGLISH.fullmatch(self.text.removesuffix(":")))


def split(line: str) -> list[TypedWord]:
    return [
        TypedWord(match[0], match.start(), *_examine(match[0])) for match in _WORD.finditer(line)
    ]


@lru_cache(maxsize=4096)
def _examine(text: str) -> tuple[bytes, Look, str]:
    data, address = _DATA.fullmatch(text), _ADDRESS.fullmatch(text)
    return bytes.fromhex(data[1]) if data else b"", look_of(text), address[1] if address else ""


def look_of(text: str) -> Look:
    if data := _DATA.fullmatch(text):
        return Look.EITHER if _ENGLISH.fullmatch(text) or _NUMBER.fullmatch(data[1]) else Look.CODE
    if (
        text.upper() in _HEADINGS
        or text[0] in "#;(["
        or text.startswith(("--", "//", ".."))
        or text.endswith(":")
    ):
        return Look.TEXT
    digits = re.sub(r"^(0[xX]|\$)", "", text)
    has_digit = any(map(str.isdigit, text))
    if _DATA.fullmatch(unconfused(digits) if has_digit else digits.replace("O", "0")):
        return Look.SPOILT
    if len(_STRAY.findall(digits)) > min(1, len(digits) - 1):
        return Look.TEXT
    return Look.SPOILT if has_digit and not _JARGON.fullmatch(text) else Look.EITHER


def unconfused(text: str) -> str:
    """With the digits that were probably meant by O, I and l."""
    return text.translate(_LOOKALIKES)


def is_text(words: Sequence[TypedWord]) -> bool:
    """Whether these words begin as a remark without a marker does."""
    return bool(words) and not words[0].look and not words[0].is_marker


def resolve(digits: str, expected: int) -> int:
    """An address's value. Two digits mean the nearest address that ends in them."""
    value = int(digits, 16) if digits else expected
    return value if len(digits) > 2 else expected + (value - expected + 0x80) % 0x100 - 0x80


def explain(text: str, other_role: str = "a remark") -> str:
    """Why this word cannot be taken as data."""
    digits, shown = re.sub(r"^(0[xX]|\$)|:$", "", text), text[:40]
    if _DATA.fullmatch(text) and other_role:
        return (
            f"cannot tell whether '{shown}' is data or {other_role}: put ';' before a remark and "
            "':' after a label, or give data a line and an address of its own"
        )
    if not (stray := _STRAY.search(digits)):
        return f"'{shown}' has {count_of(len(digits), 'digit')}: one is missing or extra"
    if (meant := unconfused(stray[0])) != stray[0]:
        return f"'{shown}' has the letter {stray[0]}, probably for the digit {meant}"
    return f"'{shown}' is not hex: '{stray[0]}' is not one of 0-9 and A-F"


def resembles(text: str, address: int) -> bool:
    """Whether at most one wrong, missing or extra character parts this word from the address."""
    typed = unconfused(re.sub(r"^(0[xX]|\$)|:$", "", text)).upper()
    return len(typed) < 6 and any(
        _shortenings(typed) & _shortenings(meant) for meant in (f"{address:04X}", f"{address:03X}")
    )


def _shortenings(text: str) -> set[str]:
    shorter = {text[:index] + text[index + 1 :] for index in range(len(text))}
    return {text} | {each for each in shorter if len(each) > 2}
