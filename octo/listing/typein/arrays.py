"""Runs of `0xNN`, as C, Python and Octo hold them. Nothing checks these but their form."""

import re
from collections.abc import Sequence
from itertools import takewhile

from octo.listing.typein.ledger import TypedLine
from octo.listing.typein.report import Findings, Numbered
from octo.listing.typein.shapes import commonest
from octo.listing.typein.words import explain, split

_NUMBER = re.compile(r"0[xX]([0-9A-Fa-f]{4}|[0-9A-Fa-f]{1,2})")
_ALMOST_A_NUMBER = re.compile(r"[0Oo][xX]|\w?[xX][0-9A-Fa-f]{2}$|0\w{1,2}[0-9A-Fa-f]{2}$")
_COMMENT = re.compile(r"/\*(?s:.*?)(?:\*/|\Z)|(?://|#|;|--).*")
_BEFORE_NUMBERS = re.compile(
    r""" .* [{(\[] (?= \s* (?: [0O]x | $ ) )    # unsigned char rom[] = {
       | \s* (?: :\s+\S+ | \w+: )?              # A label,
         \s* (?: \.?d[bw]\s | \.byte\s )?       # and an assembler's directive.""",
    re.IGNORECASE | re.VERBOSE,
)


def is_array(lines: Sequence[Numbered]) -> bool:
    """Whether most of the hex is written with 0x."""
    prefixed = plain = 0
    for _, code in _without_comments(lines):
        prefixed += len(_NUMBER.findall(code))
        run = takewhile(lambda word: word.data, split(code))
        plain += sum(not word.text.startswith(("0x", "0X")) for word in run)
    return prefixed > plain


def _without_comments(lines: Sequence[Numbered]) -> list[Numbered]:
    text = "\n".join(text for _, text in lines)
    code = _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)
    return [(number, rest) for (number, _), rest in zip(lines, code.split("\n"), strict=False)]


def _allowed_widths(numbers: Sequence[str]) -> set[int]:
    """One digit is a byte only where no number is padded, as in what Python's `hex` prints."""
    is_padded = any(len(digits) > 1 and digits[0] == "0" for digits in numbers)
    if not is_padded and sum(len(digits) == 1 for digits in numbers) > 1:
        return {1, 2}
    return {max(2, commonest(map(len, numbers), 2))}


def read_array(lines: Sequence[Numbered], findings: Findings) -> list[TypedLine]:
    lines = _without_comments(lines)
    widths = _allowed_widths([digits for _, code in lines for digits in _NUMBER.findall(code)])
    rows: list[TypedLine] = []
    closed = False
    for number, code in lines:
        opening = _BEFORE_NUMBERS.match(code)
        items = re.findall(r"[^\s,{}()\[\]\\]+", code[opening.end() if opening else 0 :])
        digits = [match[1] if (match := _NUMBER.fullmatch(item)) else "" for item in items]
        unread = [item for item, text in zip(items, digits, strict=True) if len(text) not in widths]
        if not any(map(_ALMOST_A_NUMBER.match, items)):
            if rows and not closed and items and all(item[0].isdigit() for item in items):
                findings.error(number, _explain_number(items[0]))
        elif items[0].isalpha() and len(unread) == len(items) > 1:
            pass  # Prose that names an address.
        elif unread:
            findings.error(number, _explain_number(unread[0]))
        elif closed:
            findings.error(number, "a second list of numbers starts here: keep only one program")
            closed = False
        else:
            rows.append(
                TypedLine(number, "", [bytes.fromhex("".join(text.zfill(2) for text in digits))])
            )
        closed |= bool(rows) and code.rstrip(" )").endswith(("}", "]"))
    return rows


def _explain_number(item: str) -> str:
    if re.match("[0Oo][xX]", item):
        return explain(item, "")
    return f"'{item[:40]}' is not a 0xNN number. Put '#' before a remark; assemble a source instead"
