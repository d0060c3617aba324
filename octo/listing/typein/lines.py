"""Split the lines of a listing into words, and find which of them begin with an address."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from octo.listing.checks import GAP
from octo.listing.typein.report import LOOKALIKES, Findings, Numbered, Row
from octo.opcodes import ORIGIN

JUMP_REACH = 0x1000  # A larger first word is code, unless the addresses have come that far.

_WORD = re.compile(
    r"""[\w-]+: (?= \s | [0-9A-F]{2} | $ ) | [A-Z_][\w-]*\ +: (?= \s )    # A label.
      | (?P<marker> ; | \# | -- | // | /\* | \.\. | \( | \[ (?P<checksum> \S{1,3} ) \] )
      | (?: (?! -- | // | \.\. ) [^\s,|;\#(\[] )+ | \[""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE = re.compile(r"(?:0[xX]|\$)?((?:[0-9A-Fa-f]{2})+)[hH]?")
_ADDRESS = re.compile(r"(?:0[xX]|\$)?0{0,4}?([0-9A-Fa-f]{2,4})[hH]?[:.)-]?")
_ADDRESS_AND_CODE = re.compile(
    r"(?i)(?=(?:\b0x|\b|(?=0[0-9A-F]{3}))([0-9A-F]{2,4})[:\s]+(?:\w+:?\s+)??((?:[0-9A-F]{2})+)\b)"
)
_MAY_BE_CODE = re.compile(r"(?i)\d|^\W*+(?!END\W*$)(?:[\w-]++ *:\W*)?[A-FO]*+\w?[A-FO]*+\b")
# As in `02E0 - 02FF unused`. With other numbers, a dash and spaces may part an address from code.
_RANGE = re.compile(r"(?i)\s*(?:0\w{3}(?:-| to )0\w{3}|0(\w)\w\w +- 0(?:\1\w\w|\wFF))\W+[a-z]{2}")


class Word(NamedTuple):
    text: str
    column: int
    gap: int  # The columns between it and the word before. More than one sets it apart.
    data: bytes  # Empty unless it is clean code: whole bytes in hex.
    resembles_code: bool  # It is code, or one slip away from it: 6AO8, A20, ADD.
    has_digit: bool

    @property
    def end(self) -> int:
        return self.column + len(self.text)


class Line(NamedTuple):
    number: int
    text: str
    words: Sequence[Word]  # Those before any marker, less an opening label that has a colon.
    is_marked: bool = False  # A marker or a checksum follows them.
    checksum: str = ""
    address: int | None = None

    def row(self, code: Sequence[Word]) -> Row:
        return Row(self.number, self.address, b"".join(word.data for word in code), self.checksum)


class Opening(NamedTuple):
    """A line's first word as an address, and what would then follow it."""

    word: Word
    value: int
    is_short: bool  # It has only an address's last two digits.
    rest: Sequence[Word]
    code: Sequence[Word]  # Clean or mistyped, after any label.


@lru_cache(maxsize=1024)
def _examine(text: str) -> tuple[bytes, bool, bool]:
    code, has_digit = _CODE.fullmatch(text), any(map(str.isdigit, text))
    bare = text.lstrip("*>$") or text  # Without a bullet, or the sign of a hex number.
    meant = bare.translate(LOOKALIKES) if has_digit else bare.replace("O", "0")
    is_close = len(re.findall("[^0-9A-Fa-f]", bare)) <= min(1, len(bare) - 1)
    resembles = is_close or (bare[0].isdigit() and bare.isalnum()) or bool(_CODE.fullmatch(meant))
    return bytes.fromhex(code[1]) if code else b"", resembles, has_digit


def split(number: int, text: str) -> Line:
    if zeros := GAP.match(text.lstrip()):  # Spell out the zeros of `(020B-023F: 00)`.
        text = f"{zeros[1]} {'00' * (int(zeros[2], 16) + 1 - int(zeros[1], 16))}"
    words: list[Word] = []
    for match in _WORD.finditer(text) if not _RANGE.match(text) else ():
        if match["marker"]:
            return Line(number, text, words, True, (match["checksum"] or "").upper())
        gap = match.start() - words[-1].end if words else 0
        word = Word(match[0], match.start(), gap, *_examine(match[0]))
        if words or word.text[-1] != ":" or (word.has_digit and _ADDRESS.fullmatch(word.text)):
            words.append(word)
    return Line(number, text, words)


def code_in(words: Sequence[Word]) -> list[Word]:
    """The clean code with which these words begin."""
    return list(takewhile(lambda word: word.data, words))


def size_of(words: Sequence[Word]) -> int:
    return sum(len(word.data) for word in words)


def without_prose(page: Sequence[Numbered]) -> Iterator[Line]:
    """The lines on which something looks like code or an address."""
    for line in (split(number, text) for number, text in page if _MAY_BE_CODE.search(text)):
        words = [word for word in line.words if any(map(str.isalnum, word.text))]
        numbers = [word for word in words if word.has_digit and len(word.text) > 1]
        if any(word.resembles_code for word in (*words[:1], *numbers)):
            yield line


def opening_of(line: Line) -> Opening | None:
    words = line.words
    if len(words) > 2 and not words[0].resembles_code and len(words[1].text) > 2 and words[2].data:
        words = words[1:]  # A label may come before the address.
    if not (words and (address := _ADDRESS.fullmatch(words[0].text))):
        return None
    rest = list(dropwhile(lambda word: word.text in "-=" or word.text[-1] == ":", words[1:]))
    after_label = rest[1:] if rest and rest[0].text[0].isalpha() else []
    mistyped = [word for word in (*rest[:1], *after_label[:1]) if word.resembles_code]
    code = code_in(rest) or code_in(after_label) or [w for w in mistyped if len(w.text) > 2][:1]
    opening = Opening(words[0], int(address[1], 16), len(address[1]) == 2, rest, code)
    return opening if code or not rest else None


def leads_to(upper: Opening | None, lower: Opening | None) -> bool:
    """Whether the lower address is the upper plus the bytes of its row, or of its first word."""
    if not (upper and lower and (size := size_of(upper.code))):
        return False
    return (lower.value - upper.value) % 0x100 in (size % 0x100, len(upper.code[0].data))


def _first_addressed(rows: dict[int, Opening], origin: int) -> int | None:
    """The index of the first line of code, or None if the listing has no addresses.

    It has them if it opens with one, or if the first words of its rows count their bytes.
    """
    near = [index for index, row in rows.items() if row.value < JUMP_REACH]
    counting = [index for index, below in pairwise(near) if leads_to(rows[index], rows[below])]
    is_chance = len(counting) * 3 < len(rows) or [rows[at].is_short for at in counting] == [True]
    first = None if is_chance else min(counting, default=None)
    for index, row in list(rows.items())[:1]:
        if row.code and (ORIGIN <= row.value < JUMP_REACH or re.match(r"\d.*:", row.word.text)):
            first = index
    if first is not None and rows[first].value == 0:
        return first  # A file's offsets.
    candidates = list(rows)[: 2 if first is None else None]
    return next((index for index in candidates if rows[index].value == origin), first)


def with_addresses(lines: Sequence[Line], due: int, findings: Findings) -> Iterator[Line]:
    """The lines from the first address on, each with its address taken out of its words."""
    rows = {index: row for index, line in enumerate(lines) if (row := opening_of(line))}
    first, above = _first_addressed(rows, due), None
    for index, line in enumerate(lines):
        row = rows.get(index)
        if first is None or index < first:  # A title, or prose.
            if first and row and row.code and row.word.text[0] in "0$":
                message = "this row comes before the program's start, so no ROM can hold it"
                findings.error(line.number, message, f"; {line.text}")
        elif row and (not above or _is_addressed(line, row, above, due)):
            # Two digits mean the nearest address that ends in them.
            address = due + (row.value - due + 0x80) % 0x100 - 0x80 if row.is_short else row.value
            above, due = row, address + size_of(row.code)
            yield line._replace(address=address, words=row.rest)
        elif words := line.words[line.words[0].text.endswith(":") :]:
            yield line._replace(words=words)
            due += size_of(code_in(words))


def _is_addressed(line: Line, row: Opening, above: Opening, due: int) -> bool:
    """Whether the first word is an address, even a wrong one, and not code or a word of prose."""
    word, is_under_address = row.word, len(line.text) - len(line.text.lstrip()) < above.word.end
    if not above.code and word.column > above.word.column:
        return False  # The code for an address that stands alone.
    if not is_under_address and (not row.code or word.column in (w.column for w in above.code[:1])):
        return False
    if row.is_short:
        return word.end == above.word.end or any(len(w.text) > 2 for w in row.code[:1])
    is_plausible = is_under_address and word.has_digit and row.value < JUMP_REACH
    return is_plausible or abs(row.value - due) <= 0x100


def refuse_hidden_code(lines: Sequence[Line], rows: Sequence[Row], findings: Findings) -> None:
    """No address would miss a row that had run into the one above, or the last row anywhere."""
    last = max(index for index, row in enumerate(rows) if row.address is not None)
    start = rows[last].address or 0
    last_row = range(start + 1, start + sum(row.size for row in rows[last:]) + 1)
    for line in lines:
        code, is_last = code_in(line.words), line.number >= rows[last].line
        has_remark = any(word.gap > 1 or not word.data for word in line.words[2:])
        for match in _ADDRESS_AND_CODE.finditer(line.text, line.words[0].end if line.words else 0):
            before = [word for word in line.words if word.end <= match.start()]
            is_short = len(match[1]) == 2 and any(len(word.data) > 1 for word in before)
            value = int(match[1], 16) + (start & ~0xFF if is_short else 0)
            is_next = value - size_of(before) == line.address and (has_remark or is_last)
            is_stray = not code[len(before) :] or (is_last and (has_remark or not line.address))
            if is_next or (is_stray and value in last_row):
                findings.error(line.number, f"'{match[1]} {match[2]}' needs a line of its own")
