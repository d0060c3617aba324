"""Decide which words of each line are its code.

A line is *plain* if each word is clean code, a label, or a remark that stands after a marker or in
the remarks' column. Any other line is read only if the next address confirms one way to read it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from octo.listing.typein.lines import Line, Word, code_in, without_labels
from octo.listing.typein.report import LOOKALIKES, Findings, Row, explain

LONGEST_ROW = 32  # Bytes.
CODE_OR_REMARK = "cannot tell whether this line is code or a remark"


class Reading(NamedTuple):
    """One way to divide a line's words."""

    line: Line
    label: Sequence[Word]  # One without a colon, or none.
    code: Sequence[Word]
    remark: Sequence[Word]

    @property
    def data(self) -> bytes:
        return b"".join(word.data for word in self.code)

    @property
    def is_set_off(self) -> bool:
        """Whether more than one space parts the remark from the code."""
        return bool(self.code and self.remark) and self.remark[0].column > self.code[-1].end + 1


class Table(NamedTuple):
    """What the confirmed lines of a listing show about its columns. -1 is unknown."""

    row_size: int  # The usual number of bytes on a line.
    code_column: int  # On lines without a label.
    remark_column: int  # Of remarks without a marker.
    has_close_remarks: bool  # Some have no marker, and only one space before them.


def read_rows(lines: Sequence[Line], end: int | None, findings: Findings) -> Iterator[Row]:
    """`end` is the address after the last byte, if the listing states its length and CRC-32."""
    heads = [(at, line.address) for at, line in enumerate(lines) if line.address is not None]
    # Each line with an address, the lines after it that have none, and the bytes they must hold.
    blocks = [
        (lines[first], lines[first + 1 : last], -1 if after is None else after - (address or 0))
        for (first, address), (last, after) in pairwise([*heads, (len(lines), end)])
    ]
    table = _table_of(blocks, lines)
    for head, tail, room in blocks:
        if confirmed := _confirm(head, tail, room, table, has_crc=end is not None):
            yield from (_row(reading.line, reading.data) for reading in confirmed)
        else:
            yield from _unconfirmed(head, tail, room, table, findings)


def read_bare(lines: Sequence[Line], findings: Findings) -> Iterator[Row]:
    """Without addresses nothing is confirmed, so every line must be plain."""
    lines = [line._replace(words=without_labels(line.words)) for line in lines]
    table, numbers = _table_of([], lines), {line.number for line in lines}
    code = [line for line in lines if not _is_prose(line)]
    for line in code if any(code_in(line.words) for line in code) else ():
        text = line.text.strip()
        stands_alone = not numbers & {line.number - 1, line.number + 1}
        if stands_alone and text.isdecimal() and len(code) > 1:  # A title, or a page's number.
            findings.error(line.number, CODE_OR_REMARK, f"{text} ;", f"; {text}")
        elif line is code[0] and re.match("0 ?2 ?0 ?0", text):
            findings.error(line.number, "this looks like the address 0200: is a space misplaced?")
        yield _plain_row(line, table, findings)


def _is_prose(line: Line) -> bool:
    """Whether nothing on the line looks like code."""
    words = [word for word in line.words if any(map(str.isalnum, word.text))]
    numbers = [word for word in words if word.has_digit and len(word.text) > 1]
    is_end = line.text.strip().upper() == "END"
    return is_end or not any(word.resembles_code for word in (*words[:1], *numbers))


def _table_of(blocks: Sequence[tuple[Line, Sequence[Line], int]], lines: Sequence[Line]) -> Table:
    fitting = (_fitting(head, room) for head, tail, room in blocks if all(map(_is_prose, tail)))
    confirmed = [one[0] for one in fitting if len(one) == 1 and not _is_word(one[0].code[0])]
    remarked = [reading for reading in confirmed if reading.remark]
    if not remarked:  # Then go by the remarks that nobody could take for code.
        longest = (_longest(line, -1) for line in [head for head, *_ in blocks] or lines)
        remarked = [one for one in longest if one.is_set_off and not one.remark[0].resembles_code]
    before_code = (reading.line.text[: reading.code[0].column] for reading in confirmed)
    return Table(
        row_size=_commonest(len(reading.data) for reading in confirmed),
        code_column=_commonest(
            len(text) for text in before_code if len(re.findall(r"\w+", text)) < 2
        ),
        remark_column=_commonest(reading.remark[0].column for reading in remarked),
        has_close_remarks=not all(reading.is_set_off for reading in remarked),
    )


def _commonest(values: Iterable[int]) -> int:
    counts = Counter(values)
    return min(counts, key=lambda value: (-counts[value], value), default=-1)


def _divide(line: Line, start: int, count: int | None = None) -> Reading:
    code = code_in(line.words[start:])[:count]
    return Reading(line, line.words[:start], code, line.words[start + len(code) :])


def _longest(line: Line, code_column: int) -> Reading:
    """With as much code as the line holds, after a first word that is plainly a label."""
    words = line.words
    if len(words) < 2 or not re.match(r"[^\W\d]", words[0].text):
        return _divide(line, 0)
    is_before_code = words[1].column == code_column and line.address is not None
    return _divide(line, int(is_before_code or not words[0].resembles_code))


def _may_be_remark(words: Sequence[Word]) -> bool:
    """`FACE` and `10 lives` may be remarks. `FFFF`, `10 20` and `6AO8 go` are code."""
    first, has_text = words[0], not all(word.data for word in words)
    if first.text.isalpha() or not first.resembles_code:
        return has_text or len(set(first.text)) > 1
    is_number = re.fullmatch(r"[-+]?\d+\W?|\d+[A-Za-z]{2}|[^\dA-Fa-fO]\w\W?", first.text)
    return bool(is_number) and (has_text or len(words) == 1)


def _may_be_label(word: Word) -> bool:
    return len(word.text) > 2 and word.text[:3].isalpha() and len(set(word.text)) > 1


def _is_word(word: Word) -> bool:
    return word.text.isalpha() and _may_be_label(word)


def _is_like(words: Sequence[Word], code: Word) -> bool:
    """Whether the first of these words could be one like `code`, with at most one slip."""
    return any(w.resembles_code and abs(len(w.text) - len(code.text)) < 2 for w in words[:1])


def _plain(line: Line, table: Table) -> Reading | None:
    _, label, code, remark = reading = _longest(line, table.code_column)
    columns = [word.column for word in (*code[1:], *remark[:1])]
    if code and table.remark_column in columns and (remark or not line.is_marked):
        cut = _divide(line, len(label), columns.index(table.remark_column) + 1)
        if _may_be_a_slip(cut._replace(label=())):
            return None
        if cut.is_set_off or (len(cut.code) == 1 and not cut.remark[0].resembles_code):
            reading, remark = cut, ()  # After one word of code, a single space will do.
    widths = [len(word.data) for word in reading.code]
    is_even = len(set(widths[:-1])) <= 1 and widths[-1:] <= widths[:1]
    return reading if is_even and not remark else None


def _may_be_words(reading: Reading, table: Table) -> bool:
    """`F20A FADE` and `FACE 1208` are clean code, but may be a remark or a label all the same."""
    line, label, code, remark = reading
    if code and not label and _is_word(code[0]):
        is_lone = line.address is None and table.remark_column >= 0
        if is_lone or code[0].column < table.code_column or len(reading.data) > table.row_size > 0:
            return True
    if len(code) < 2 or remark or line.is_marked or not _may_be_remark(code[-1:]):
        return False
    text, is_odd = "".join(word.text for word in code), len(reading.data) % 2 == 1
    if code[-1].text.isalpha() and text not in (text.upper(), text.lower()):
        return True
    is_placed = table.has_close_remarks or code[-1].column > code[-2].end + 1
    return is_placed and (is_odd or _is_word(code[-1]))


def _fitting(line: Line, size: int) -> list[Reading]:
    """The readings that hold this many bytes, less those that a slip would explain as well."""
    found = []
    for start in range(1 + any(word.text[0].isalpha() for word in line.words[:1])):
        sizes = list(accumulate(len(word.data) for word in code_in(line.words[start:])))
        if size in sizes:
            found.append(_divide(line, start, sizes.index(size) + 1))
    return [reading for reading in found if not _may_be_a_slip(reading)]


def _may_be_a_slip(reading: Reading) -> bool:
    """Whether the label or the remark could be code: mistyped, doubled, or from the next line."""
    line, label, code, remark = reading
    if _is_like(label, code[0]) and (code[1:] or _may_be_remark([*code, *remark])):
        return True  # A2O8 FACE left
    could_be_label = not label and len(code) == 1 and _may_be_label(code[0])
    if could_be_label and any(word.resembles_code for word in remark[:2]):
        return True  # FACE 6AO8
    inner = line.words[1:-1][: len(label) + len(code)]
    values = [int.from_bytes(word.data) for word in inner]
    if line.address and any(0 < value - line.address <= LONGEST_ROW for value in values):
        return True  # 0204 D005 0206 1206
    is_doubled = not reading.is_set_off and any(a.data == b.data for a, b in pairwise(code))
    return _is_like(remark, code[0]) and (is_doubled or not _may_be_remark(remark))


def _confirm(
    head: Line, tail: Sequence[Line], room: int, table: Table, *, has_crc: bool
) -> list[Reading]:
    """The lines' readings that hold `room` bytes, if there is no other way to explain that."""
    columns = {table.code_column, *(word.column for word in head.words[:2] if word.data)}
    lines = [line for line in tail if not _is_prose(line)]
    plain = _plain(head, table)
    # Hex outside the code's column is tried as prose first: it may be a page number.
    for takes_all in (False, True):
        others = [
            _plain(line, table) or _longest(line, -1)
            for line in lines
            if line.words[0].column in columns or (takes_all and plain and _plain(line, table))
        ]
        size = room - sum(len(reading.data) for reading in others)
        fitting = [plain] if plain and len(plain.data) == size else []
        if not plain or (len(plain.data) > size and not others):
            fitting = _fitting(head, size)
        if len(fitting) == 1 and all(reading.code for reading in others):
            is_sure = has_crc or not _may_hide_a_lost_line(fitting[0], table)
            return [*fitting, *others] if is_sure else []
    return []


def _may_hide_a_lost_line(reading: Reading, table: Table) -> bool:
    """In `0202 6A08 FACE left`, a remark may be filling the place of the line for 0204."""
    line, _, code, remark = reading
    sizes = list(accumulate(len(word.data) for word in code))
    if sizes and sizes[-1] < table.row_size and _is_like(remark, code[0]):
        return not reading.is_set_off
    if table.row_size not in sizes[:-1] or sizes[-1] != 2 * table.row_size:
        return bool(code) and code[0].column < table.code_column and _may_be_label(code[0])
    if remark:
        return remark[0].column != table.remark_column or not reading.is_set_off
    return _may_be_words(reading, table) or (not line.is_marked and _is_word(code[-1]))


def _unconfirmed(
    head: Line, tail: Sequence[Line], room: int, table: Table, findings: Findings
) -> Iterator[Row]:
    lines = [line for line in tail if not _is_prose(line)]
    row, above = _plain_row(head, table, findings), _plain(head, table)
    if above and row.data is not None and not lines:
        if len(row.data) == room:
            findings.error(head.number, *_complaint(head, table))
        elif not row.data or room == table.row_size > 0:
            cause = f"must hold {room} bytes, not {len(row.data)}" if row.data else "has no code"
            findings.error(head.number, f"this address {cause}")
            row = _row(head, None)
    yield row
    address = head.address or 0
    for line in lines:
        address += len(row.data or b"")
        reading, text = _plain(line, table), line.text.strip()
        if reading and above and not _continues(above, reading, table, address):
            findings.error(line.number, CODE_OR_REMARK, f"{address:04X} {text}", f"; {text}")
        yield (row := _plain_row(line, table, findings))
        above = reading


def _continues(above: Reading, reading: Reading, table: Table, address: int) -> bool:
    """Whether a line without an address plainly carries on the code above it."""
    if reading.code[0].column in (table.code_column, *(word.column for word in above.code[:1])):
        return True
    # Anywhere else it might be the end of a remark, a page number or a mistyped address.
    like_address = f"0|.?{address:03X}|{address & 0xFF:02X}|{address >> 8:X}"
    is_indented = any(reading.code[0].column > word.column for word in above.code[:1])
    if is_indented or (above.code and re.match(like_address, reading.data.hex().upper())):
        return False
    is_next = reading.line.number == above.line.number + 1
    return is_next and not (reading.label or above.line.is_marked or table.remark_column >= 0)


def _row(line: Line, data: bytes | None) -> Row:
    return Row(line.number, line.address, data, line.checksum)


def _plain_row(line: Line, table: Table, findings: Findings) -> Row:
    if (reading := _plain(line, table)) and not _may_be_words(reading, table):
        return _row(line, reading.data)
    findings.error(line.number, *_complaint(line, table))
    return _row(line, None)


def _complaint(line: Line, table: Table) -> tuple[str, ...]:
    """Why a line is not plain, and then how it should be typed, for each thing it may mean."""
    _, label, code, remark = _longest(line, table.code_column)
    text, words = line.text, [*code, *remark]
    if not label and code_in(words[1:]) and words[0].text.isalpha() and words[1].has_digit:
        message = f"cannot tell whether '{words[0].text}' is a label or code"
        return message, f"{text[: words[0].end]}:{text[words[0].end :]}"
    ends = [end for end in range(1, len(code))[-3:] if _may_be_remark(words[end:])][:1]
    columns = [words[end].column if words[end:] else len(text) for end in (*ends, len(code))]
    marked = [f"{text[:column].rstrip()} ; {text[column:]}".lstrip() for column in columns]
    is_mistyped = _is_like(remark, words[0]) and bool(code or not words[1:])
    if remark and (word := remark[0]).resembles_code and (word.has_digit or is_mistyped):
        digits = re.sub("[^0-9A-Fa-f]", "?", word.text.translate(LOOKALIKES))
        mended = text[: word.column] + digits + "?" * (len(digits) % 2) + text[word.end :]
        return explain(word.text), mended, *marked[-1:] * _may_be_remark(remark)
    if line.address is None and remark:
        return CODE_OR_REMARK, f"; {text.strip()}", *marked[-1:] * bool(code)
    return "cannot tell where the code ends and a remark begins", *marked
