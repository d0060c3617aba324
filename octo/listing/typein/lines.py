"""Split the lines of a listing into words, and find which of them begin with an address."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from octo.listing.checks import GAP
from octo.listing.typein.report import LOOKALIKES, Findings, Row, explain
from octo.opcodes import ORIGIN

JUMP_REACH = 0x1000  # A larger first word is code, unless the addresses have come that far.
NEARBY = 0x100

_WORD = re.compile(
    r"""[\w-]+: (?= \s | [0-9A-F]{2} | $ ) | [A-Z_][\w-]*\ +: (?= \s )    # A label.
      | (?P<marker> ; | \# | -- | // | /\* | \.\. | \( | \[ (?P<checksum> \S{1,3} ) \] )
      | (?: (?! -- | // | \.\. ) [^\s,|;\#(\[] )+ | \[""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE = re.compile(r"(?:0[xX]|\$)?((?:[0-9A-Fa-f]{2})+)[hH]?")
_ADDRESS = re.compile(r"(?:0[xX]|\$)?0{0,4}?([0-9A-Fa-f]{2,4})[hH]?[:.)-]?")
_ADDRESS_AND_CODE = re.compile(
    r"(?=(0[0-9A-F]{3}|\b[0-9A-F]{2,4})[:\s]+(?:\w+:?\s+)??((?:[0-9A-F]{2})+)\b)", re.IGNORECASE
)
_RANGE = re.compile(r"\s*0?([0-9A-F]{3}) *(?:-|to) *0?([0-9A-F]{3})(?![\w:])", re.IGNORECASE)


class Word(NamedTuple):
    text: str
    column: int
    data: bytes  # Empty unless it is clean code: whole bytes in hex.
    resembles_code: bool  # It is code, or one slip away from it: 6AO8, A20, ADD.
    has_digit: bool
    address: str  # Its digits, if it has the form of an address.

    @property
    def end(self) -> int:
        return self.column + len(self.text)


class Line(NamedTuple):
    number: int
    text: str
    words: Sequence[Word]  # Those before any marker.
    is_marked: bool = False  # A marker or a checksum follows them.
    checksum: str = ""
    address: int | None = None


@lru_cache(maxsize=1024)
def _examine(text: str) -> tuple[bytes, bool, bool, str]:
    code, address = _CODE.fullmatch(text), _ADDRESS.fullmatch(text)
    has_digit = any(map(str.isdigit, text))
    meant = text.translate(LOOKALIKES) if has_digit else text.replace("O", "0")
    is_close = len(re.findall("[^0-9A-Fa-f]", text)) <= min(1, len(text) - 1)
    resembles = is_close or (text[0].isdigit() and text.isalnum()) or bool(_CODE.fullmatch(meant))
    data = bytes.fromhex(code[1]) if code else b""
    return data, resembles, has_digit, address[1] if address else ""


def split(number: int, text: str) -> Line:
    if gap := GAP.match(text.lstrip()):  # Spell out the zeros of `(020B-023F: 00)`.
        text = f"{gap[1]} {'00' * (int(gap[2], 16) + 1 - int(gap[1], 16))}"
    words: list[Word] = []
    if (span := _RANGE.match(text)) and span[1].upper() < span[2].upper():
        return Line(number, text, words, is_marked=True)  # As in `02E0 - 02FF unused`.
    for match in _WORD.finditer(text):
        if match["marker"]:
            return Line(number, text, words, True, (match["checksum"] or "").upper())
        words.append(Word(match[0], match.start(), *_examine(match[0])))
    return Line(number, text, words)


def code_in(words: Sequence[Word]) -> list[Word]:
    """The clean code with which these words begin."""
    return list(takewhile(lambda word: word.data, words))


def without_labels(words: Sequence[Word]) -> list[Word]:
    return list(dropwhile(lambda word: word.text.endswith(":"), words))


class _Opening(NamedTuple):
    """A line's first word as an address, and what would then follow it."""

    address: Word
    rest: Sequence[Word]
    code: Sequence[Word]  # Clean or mistyped, after any label.

    @property
    def value(self) -> int:
        return int(self.address.address, 16)

    @property
    def is_short(self) -> bool:
        return len(self.address.address) == 2

    @property
    def size(self) -> int:
        return sum(len(word.data) for word in self.code)


def _opening(line: Line) -> _Opening | None:
    words = line.words
    if len(words) > 2 and len(words[1].address) > 2 and words[0].text[0].isalpha():
        is_label = words[0].text.endswith(":") and not (words[0].address and words[0].has_digit)
        words = words[is_label or (not words[0].resembles_code and bool(words[2].data)) :]
    if not (words and words[0].address):
        return None
    rest = without_labels(words[2:] if words[1:] and words[1].text in "-=:" else words[1:])
    after_label = rest[1:] if rest and rest[0].text[0].isalpha() else []
    mistyped = [word for word in (*rest[:1], *after_label[:1]) if word.resembles_code]
    code = code_in(rest) or code_in(after_label) or [w for w in mistyped if len(w.text) > 2][:1]
    return _Opening(words[0], rest, code) if code or not rest else None


def first_addressed(lines: Sequence[Line], origin: int) -> int | None:
    """The index of the first line of code, or None if the listing has no addresses.

    It has them if it opens with one, or if the first words of its rows count their bytes.
    """
    rows = [(index, row) for index, line in enumerate(lines) if (row := _opening(line))]
    counting = [
        (index, row)
        for (index, row), (_, below) in pairwise(rows)
        if max(row.value, below.value) < JUMP_REACH
        and (below.value - row.value) % 0x100 == row.size > 0
    ]
    is_chance = len(counting) * 3 < len(rows) or [row.is_short for _, row in counting] == [True]
    starts = [index for index, _ in counting[:1] if not is_chance]
    starts += [
        index
        for index, row in rows[:1]
        if row.code and (ORIGIN <= row.value < JUMP_REACH or re.match(r"\d.*:", row.address.text))
    ]
    at_origin = [index for index, row in rows if row.value == origin]
    if starts and dict(rows)[min(starts)].value == 0:
        return min(starts)  # A file's offsets.
    if at_origin and (starts or at_origin[0] in dict(rows[:2])):
        return at_origin[0]
    return min(starts, default=None)


def with_addresses(lines: Sequence[Line], due: int) -> Iterator[Line]:
    """Take each line's address and labels out of its words. The first line has an address."""
    above = None
    for line in lines:
        if (row := _opening(line)) and (not above or _is_addressed(line, row, above, due)):
            # Two digits mean the nearest address that ends in them.
            address = due + (row.value - due + 0x80) % 0x100 - 0x80 if row.is_short else row.value
            above, due = row, address + row.size
            yield line._replace(address=address, words=row.rest)
        else:
            yield line._replace(words=without_labels(line.words))
            due += sum(len(word.data) for word in code_in(line.words))


def _is_addressed(line: Line, row: _Opening, above: _Opening, due: int) -> bool:
    """Whether the first word is an address, even a wrong one, and not code or a word of prose."""
    word = row.address
    is_under_address = line.words[0].column < above.address.end
    if not above.code and word.column > above.address.column:
        return False  # The code for an address that stands alone.
    if not is_under_address and (not row.code or word.column in (w.column for w in above.code[:1])):
        return False
    if row.is_short:
        return word.end == above.address.end or any(len(w.text) > 2 for w in row.code[:1])
    is_plausible = is_under_address and word.has_digit and row.value < JUMP_REACH
    return is_plausible or abs(row.value - due) <= NEARBY


def refuse_code_before(lines: Sequence[Line], start: int, origin: int, findings: Findings) -> None:
    """These lines come before the first address, `start`, so they must be a title or prose."""
    for line in lines:
        row, words = _opening(line), line.words
        if line is lines[-1] and start > origin and code_in(without_labels(words[1:])):
            cause = "is wrong" if words[0].address else explain(words[0].text)
            mended = f"{origin:04X}{line.text[words[0].end :]}"
            findings.error(line.number, f"the address {cause}", mended)
        elif row and row.code and re.match(r"0|\$", row.address.text):
            message = f"the program starts at {start:04X}, so no ROM can hold this row too"
            findings.error(line.number, message, f"; {line.text}")


def refuse_hidden_code(lines: Sequence[Line], rows: Sequence[Row], findings: Findings) -> None:
    """No address would miss the last row, if it had run into another line."""
    last = max(index for index, row in enumerate(rows) if row.address is not None)
    start = rows[last].address or 0
    end = start + sum(row.size for row in rows[last:])
    has_short = any(len(word.text) == 2 for line in lines for word in line.words[:1])
    for line in lines if not findings.errors else ():
        is_last = line.number >= rows[last].line
        # Further up, the addresses have confirmed the code, and only a remark can hide any.
        skipped = 0 if is_last else max((word.end for word in code_in(line.words[1:])), default=0)
        for address, code in _ADDRESS_AND_CODE.findall(line.text, skipped) if line.words else ():
            is_short = is_last and has_short and len(address) == 2 < len(code)
            value = int(address, 16) + (start & ~0xFF if is_short else 0)
            if (is_short or len(address) > 2) and start < value <= end:
                findings.error(line.number, f"'{address} {code}' needs a line of its own")
