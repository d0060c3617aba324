"""Decide which words of each line are its code.

First a line loses its label, and any remark that stands in the remarks' column. If only clean code
is left, the line is *plain*. Any other line is read only if the next address says where its code
ends, and no slip would explain that address as well.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import multimode
from typing import NamedTuple

from octo.listing.typein.lines import Line, Word, code_in, size_of
from octo.listing.typein.report import LOOKALIKES, Findings, Row, explain

CODE_OR_REMARK = "cannot tell whether this line is code or a remark"
UNKNOWN = -1


class Table(NamedTuple):
    """The shape that most lines of a listing have. Each number may be UNKNOWN."""

    row_size: int  # In bytes.
    code_column: int  # On lines without a label.
    remark_column: int  # Of remarks without a marker.
    has_close_remarks: bool  # Some have no marker, and only one space before them.


def read_rows(lines: Sequence[Line], end: int | None, findings: Findings) -> Iterator[Row]:
    """`end` is the address after the last byte, if the listing states its length and CRC-32."""
    heads = [(at, line.address) for at, line in enumerate(lines) if line.address is not None]
    # Each line with an address, the lines after it that have none, and the bytes they must hold.
    blocks = [
        (lines[first], lines[first + 1 : last], after - (address or 0) if after else UNKNOWN)
        for (first, address), (last, after) in pairwise([*heads, (len(lines), end)])
    ]
    table = _table_of((head, UNKNOWN if tail else room) for head, tail, room in blocks)
    for head, tail, room in blocks:
        size = room - sum(size_of(code_in(line.words)) for line in tail)
        block = [_trim(head, table, size), *(_trim(line, table, room) for line in tail)]
        confirmed = _confirmed(block, room, table, has_crc=end is not None)
        yield from confirmed or _unconfirmed(block, room, table, findings)


def read_bare(lines: Sequence[Line], findings: Findings) -> Iterator[Row]:
    """Without addresses nothing is confirmed, so every line must be plain."""
    table = _table_of((line, UNKNOWN) for line in lines)
    for line in lines if any(code_in(line.words) for line in lines) else ():
        text, around = line.text.strip(), findings.lines[max(line.number - 2, 0) : line.number + 1]
        if text.isdecimal() and len(lines) > 1 and "".join(around).strip() == text:  # A title?
            findings.error(line.number, CODE_OR_REMARK, f"{text} ;", f"; {text}")
        yield _plain_row(_trim(line, table), table, findings)


def _table_of(rows: Iterable[tuple[Line, int]]) -> Table:
    """Learn from these lines, each with the number of bytes that it must hold."""
    sizes, columns, remarks, likely = list[int](), list[int](), list[Word](), list[Word]()
    for line, size in rows:
        words = _without_label(line, UNKNOWN, size)
        if (code := _code_of_size(words, size)) and not _is_word(code[0].text):
            remarks += (remark := words[len(code) :])[:1]
            may_be_code = code_in(remark) and (_is_like(remark[0], code[0]) or len(remark) == 1)
            sizes += [] if may_be_code or _is_word(code[-1].text) else [size]  # Those may be slips.
            if len(re.findall(r"\w+", line.text[: code[0].column])) < 2:  # It has no label.
                columns.append(code[0].column)
        elif code := code_in(words):  # Failing those, go by remarks that are nothing like code.
            likely += [w for w in words[len(code) :][:1] if w.gap > 1 and not w.resembles_code]
    samples = sizes, columns, [word.column for word in remarks or likely]
    size, code_column, remark_column = (min(multimode(each), default=UNKNOWN) for each in samples)
    return Table(size, code_column, remark_column, any(word.gap < 2 for word in remarks))


def _without_label(line: Line, code_column: int, size: int) -> Sequence[Word]:
    """A label needs no colon if it is unlike code, left of the code, or before `size` bytes."""
    if not (code_in(line.words[1:2]) and re.match(r"[^\W\d]", line.words[0].text)):
        return line.words
    label, *rest = line.words
    is_left_of_code, code = rest[0].column == code_column, _code_of_size(rest, size)
    if line.address is None:  # `Copyright 1979` has no label.
        is_label = is_left_of_code and size != UNKNOWN and not label.resembles_code
    elif label.data and not _is_word(label.text):
        is_label = is_left_of_code and not _is_like(label, rest[0])
    else:  # `A2O8 FACE left` may be mistyped code and a remark.
        is_dubious = (label.data or _is_like(label, rest[0])) and (code[1:] or _may_be_remark(rest))
        is_label = is_left_of_code or not label.resembles_code or bool(code and not is_dubious)
    return rest if is_label else line.words


def _trim(line: Line, table: Table, size: int = UNKNOWN) -> Line:
    """The line without its label, and without a remark in the remarks' column."""
    words = _without_label(line, table.code_column, size)
    code = code_in([word for word in words if word.column < table.remark_column])
    remark = words[len(code) :]
    if code and remark and remark[0].column == table.remark_column:
        is_clear = len(code) == 1 and not remark[0].resembles_code  # Then one space will do.
        is_all_code = line.is_marked and all(word.data for word in remark)
        if (remark[0].gap > 1 or is_clear) and not (is_all_code or _hides_code(code, remark)):
            return line._replace(words=code, is_marked=True)
    return line._replace(words=words)


def _code_of_size(words: Sequence[Word], size: int) -> Sequence[Word]:
    """The first words, if they are this many bytes of code and the rest can be a remark."""
    sizes = list(accumulate(len(word.data) for word in code_in(words)))
    count = sizes.index(size) + 1 if size in sizes else 0
    code, remark = words[:count], words[count:]
    return () if code and remark and _hides_code(code, remark) else code


def _hides_code(code: Sequence[Word], remark: Sequence[Word]) -> bool:
    """Whether the remark may be code that a slip has spoilt, or pushed out of its place."""
    label = "".join(w.text for w in code) if code[0].gap < 6 else ""  # Else labels have a column.
    if _is_word(label) and any(word.resembles_code for word in remark[:2]):
        return True  # FACE 6AO8
    if len(code) == 1 and label[:3].isalpha() and re.fullmatch(r"\d{4}", remark[0].text):
        return True  # ADD1 7001
    is_doubled = remark[0].gap < 2 and any(a.data == b.data for a, b in pairwise(code))
    is_code = _is_like(remark[0], code[0]) or len(remark[0].data) > len(code[0].data)
    return is_code and (is_doubled or not _may_be_remark(remark))


def _is_like(word: Word, code: Word) -> bool:
    """Whether `word` could be one as wide as `code`, with at most one slip."""
    return word.resembles_code and abs(len(word.text) - len(code.text)) < 2


def _is_word(text: str) -> bool:
    """`FACE` may be English. `FFFC` is a row of pixels."""
    return text.isalpha() and len(set(text)) > 2 and text[0] != text[1]


def _may_be_remark(words: Sequence[Word]) -> bool:
    """`FACE` and `10 lives` may be remarks. `FFFF`, `10 20` and `6AO8 go` are code."""
    first, has_text = words[0], not all(word.data for word in words)
    if first.text.isalpha() or not first.resembles_code:
        return has_text or len(set(first.text)) > 1
    is_number = re.fullmatch(r"[-+]?\d+\W?|\d+(?i:st|nd|rd|th)|[^\dA-Fa-fO]\w\W?", first.text)
    return bool(is_number) and (has_text or len(words) == 1)


def _is_plain(line: Line, table: Table) -> bool:
    """Whether it has only clean code, in words of one width but for a narrower last one.

    `FACE 1208` and `F20A FADE` are not plain where they may have a label or a remark. A last word
    may be one if it is two of these: like a word, beyond the usual row, and placed as remarks are.
    """
    code, widths = line.words, [len(word.data) for word in line.words]
    if not all(widths) or len(set(widths[:-1])) > 1 or widths[-1:] > widths[:1]:
        return False
    size, text = sum(widths), "".join(word.text for word in code)
    has_room_for_label = code and (size > table.row_size > 0 or code[0].column < table.code_column)
    if has_room_for_label and _is_word(code[0].text):
        return False
    is_lone = line.address is None and len(code) == 1 and table.remark_column != UNKNOWN
    if line.is_marked or not (is_lone or code[1:]):
        return True
    if not (_may_be_remark(code[-1:]) or (code[-1].text.isalpha() and widths[-1] < widths[0])):
        return not (code[-1].gap > 1 and table.remark_column != UNKNOWN)
    is_in_other_case = code[-1].text.isalpha() and text not in (text.upper(), text.lower())
    is_wordlike, is_spare = size % 2 or _is_word(text[-4:]), size - widths[-1] == table.row_size
    is_apart = is_lone or table.has_close_remarks or any(word.gap > 1 for word in code[1:])
    return not is_in_other_case and sum(map(bool, (is_wordlike, is_spare, is_apart))) < 2


def _confirmed(block: Sequence[Line], room: int, table: Table, *, has_crc: bool) -> list[Row]:
    """The rows that hold `room` bytes, or none if a slip would explain them as well."""
    head, *tail = block
    columns = {table.code_column, *(word.column for word in head.words[:2] if word.data)}
    # Before a remark, a line without an address gives one word of code, which must have a digit.
    others = [
        line.row(line.words if _is_plain(line, table) else line.words[: line.words[0].has_digit])
        for line in tail  # Outside the code's column, a short number is a page's.
        if line.words[0].column in columns
        or (_is_plain(line, table) and not re.fullmatch(r"\s*\d{1,3}\s*", line.text))
    ]
    code = _code_of_size(head.words, size := room - sum(row.size for row in others))
    if not code or not all(row.data for row in others):
        return []
    if remark := head.words[len(code) :]:  # `0202 6A08 FACE left` may hide a skipped line.
        may_end_sooner = len(code) > 1 and _may_be_remark([code[-1], *remark])
        is_evident = not (may_end_sooner or _is_like(remark[0], code[0]) or _is_word(code[0].text))
    else:
        is_evident = _is_plain(head, table)
    may_be_label = _is_word(code[0].text) and any(code_in(line.words) for line in tail)
    is_sure = has_crc or ((size == table.row_size or is_evident) and not may_be_label)
    return [head.row(code), *others] if is_sure else []


def _unconfirmed(block: list[Line], room: int, table: Table, findings: Findings) -> Iterator[Row]:
    row, address = _plain_row(block[0], table, findings), block[0].address or 0
    if len(block) == 1 and (row.data == b"" or (row.data and room == table.row_size > 0)):
        cause = f"must hold {room} bytes, not {row.size}" if row.data else "has no code"
        findings.error(row.line, f"this address {cause}")
        row = row._replace(data=None)
    yield row
    for above, line in pairwise(block):
        address, text = address + row.size, line.text.strip()
        is_above_read, row = row.data is not None, _plain_row(line, table, findings)
        if is_above_read and row.data and not _continues(above, line, table, address):
            findings.error(line.number, CODE_OR_REMARK, f"{address:04X} {text}", f"; {text}")
        yield row


def _continues(above: Line, line: Line, table: Table, address: int) -> bool:
    """Whether a line without an address plainly carries on the code above it."""
    first, start = line.words[0], line.text.upper().replace(" ", "").removeprefix("$")
    if not above.words or first.column in (table.code_column, above.words[0].column):
        # Unless a label has been broken in two, as FA and CE: would be.
        return not (":" in line.text[: first.column] and any(w.text.isalpha() for w in above.words))
    # Anywhere else it might be the end of a remark, a page number or a mistyped address.
    is_address = re.match(f"0|.?{address:03X}|{address & 0xFF:02X}|{address >> 8:X}", start)
    is_next = line.number == above.number + 1 and first.column < above.words[0].column
    is_wrapped = above.is_marked or table.remark_column != UNKNOWN or above.words[0].text.isalpha()
    return is_next and not (is_address or is_wrapped)


def _plain_row(line: Line, table: Table, findings: Findings) -> Row:
    if _is_plain(line, table):
        return line.row(line.words)
    findings.error(line.number, *_complaint(line))
    return Row(line.number, line.address, None)


def _complaint(line: Line) -> tuple[str, ...]:
    """Why a line is not plain, and then how it should be typed, for each thing it may mean."""
    text, words, count = line.text, line.words, len(code_in(line.words))
    if code_in(words[1:]) and words[0].text.isalpha() and words[1].has_digit:
        message = f"cannot tell whether '{words[0].text}' is a label"
        labelled = f"{text[: words[0].end]}:{text[words[0].end :]}"
        return message, labelled, *[f"; {text.strip()}"] * (line.address is None)
    ends = [end for end in range(1, count)[-3:] if _may_be_remark(words[end:])][:1]
    columns = [words[end].column if words[end:] else len(text) for end in (*ends, count)]
    marked = [f"{text[:column].rstrip()} ; {text[column:]}".lstrip() for column in columns]
    for word in words[count:][:1]:  # The first that is not clean code.
        is_mistyped = _is_like(word, words[0]) and (count or len(words) == 1)
        if word.resembles_code and (word.has_digit or is_mistyped):
            digits = re.sub("[^0-9A-Fa-f]", "?", word.text.translate(LOOKALIKES))
            mended = text[: word.column] + digits + "?" * (len(digits) % 2) + text[word.end :]
            return explain(word.text), mended, *marked[-1:] * _may_be_remark(words[count:])
        if line.address is None:
            return CODE_OR_REMARK, f"; {text.strip()}", *marked[-1:] * bool(count)
    return "cannot tell where the code ends and a remark begins", *marked
