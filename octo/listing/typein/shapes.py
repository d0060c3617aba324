"""Cut a line into its fields, and find the shape of the lines that their next address confirms."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from octo.listing.typein.words import Look, TypedWord, resolve

LONG_LOAD = b"\xf0\x00"  # `i := long`, whose address is a second word.
_CHECK = re.compile(r"\[(\S{1,3})\]")


class Fields(NamedTuple):
    """`[address] [label] run rest`. The run is hex, whose end may really begin a remark."""

    address: TypedWord | None
    label: TypedWord | None
    run: list[TypedWord]
    rest: list[TypedWord]

    @property
    def digits(self) -> str:
        return self.address.address if self.address else ""

    @property
    def words(self) -> list[TypedWord]:
        return self.run + self.rest

    @property
    def sizes(self) -> list[int]:
        """The bytes up to the end of each word in the run."""
        return list(accumulate(len(word.data) for word in self.run))

    @property
    def plain_size(self) -> int:
        """The bytes in the run, less a last word that could well be a remark."""
        last = self.run[-1]
        is_second = len(self.run) == len(self.run[0].data) == 2 and last.text[0] != "0"
        is_wordy = (last.is_english and self.run[1:]) or (is_second and last.look < Look.CODE)
        return self.sizes[-2 if is_wordy else -1]

    @property
    def check(self) -> str:
        return match[1] if self.rest and (match := _CHECK.fullmatch(self.rest[0].text)) else ""

    @property
    def has_data(self) -> bool:
        return bool(self.run) or any(word.look == Look.SPOILT for word in self.rest[:1])

    @property
    def has_bare_label(self) -> bool:
        return self.label is not None and not self.label.text.endswith(":")

    @property
    def has_text(self) -> bool:
        """Whether a remark without a marker follows the run."""
        return bool(self.rest) and not self.rest[0].is_marker

    @property
    def is_sentence(self) -> bool:
        """Whether its hex would suit prose, as in `10 points for a hit` or `Copyright 1979`."""
        is_wordy = len(self.run) == 1 and self.run[0].look < Look.CODE
        looks = [word.look for word in self.rest[:2]]
        is_spoilt = looks[:1] == [Look.SPOILT] or (
            len(looks) == 2 and looks[0] and self.rest[1].data
        )
        return is_wordy and not is_spoilt and (self.has_text or self.has_bare_label)

    def step_to(self, other: "Fields") -> int:
        """How many of this line's bytes the other's address confirms, or 0."""
        step = resolve(other.digits, int(self.digits, 16)) - int(self.digits, 16)
        step = step % 0x100 if len(self.digits) == 2 else step
        is_a_byte = len(other.digits) == len(other.run[0].text) == 2
        is_aligned = len({line.address.end for line in (self, other) if line.address}) == 1
        return step if step in self.sizes and (is_aligned or not is_a_byte) else 0


class LineShape(NamedTuple):
    """What a listing's lines are like."""

    size: int = 2  # Bytes on a line.
    width: int = 2  # Bytes in a word.
    indent: int = 1  # From the end of the address to the data.
    short_addresses: bool = False
    checksums: bool = False
    bare_remarks: bool = False  # Some have no marker,
    remark_columns: frozenset[int] = frozenset()  # and stand here, apart from the data.

    def is_set_off(self, before: TypedWord, word: TypedWord) -> bool:
        is_placed = word.column in self.remark_columns or word.look < Look.SPOILT
        return bool(self.remark_columns) and is_placed and word.column > before.end + 1

    def may_begin_remark(self, fields: Fields, index: int) -> bool:
        before, word = fields.run[index - 1 : index + 1]
        is_last = index == len(fields.run) - 1
        has_remarks = word.is_english or (is_last and (fields.has_text or self.bare_remarks))
        is_wordy = has_remarks and all(word.look < Look.CODE for word in fields.run[index:])
        is_column = len(word.data) == 2 and not is_last  # An address, and data of its own.
        return is_wordy or (self.is_set_off(before, word) and not is_column)

    def begins_remark(self, fields: Fields, index: int) -> bool:
        """Whether a word that may begin a remark probably does."""
        before, word = fields.run[index - 1 : index + 1]
        if self.is_set_off(before, word):
            return word.column in self.remark_columns or self.size not in fields.sizes[index:]
        is_full = fields.sizes[index - 1] == self.size and len(before.data) == self.width
        return (is_full and before.data != LONG_LOAD) or len(word.data) > len(before.data)


def cut(
    words: Sequence[TypedWord], shape: LineShape, *, has_address: bool, column: int = -1
) -> Fields:
    """`column` is where the data of a line without an address should stand."""
    address, words = (words[0], words[1:]) if has_address else (None, words)
    if address:
        column = address.end + shape.indent
    label, words = (words[0], words[1:]) if _has_label(words, shape, column) else (None, words)
    run = list(takewhile(lambda word: word.data, words))
    return Fields(address, label, run, list(words[len(run) :]))


def _has_label(words: Sequence[TypedWord], shape: LineShape, column: int) -> bool:
    """A label has a colon, stands before the data's column, or looks less like code than it."""
    if not words or words[0].is_marker or words[0].is_range:
        return False
    first = words[0]
    if first.text.endswith(":"):
        return True
    if len(words) < 2 or not words[1].look or not (first.text[0].isalpha() or first.text[0] == "_"):
        return False
    second = words[1]
    if shape.indent > 2 and second.column == column:
        return True
    if first.data and len(first.data) != shape.width == len(second.data):
        return first.is_english or (shape.size <= 2 and second.look == Look.CODE)
    if first.look and len(first.text) <= 2 * shape.width + 1 and shape.size > shape.width:
        return False  # In a row of several words, it is as likely the first of them.
    return first.look < second.look


def addressed_lines(lines: Iterable[Sequence[TypedWord]]) -> dict[int, Fields]:
    """By index, each line that could be an address and its data."""
    found = {}
    for index, words in enumerate(lines):
        if len(words) > 2 and words[1].address and re.fullmatch(r"\D\S*:", words[0].text):
            words = words[1:]  # LOOP: 0206 A220
        if words and words[0].address and (fields := cut(words, LineShape(), has_address=True)).run:
            found[index] = fields
    return found


def shape_of(lines: Sequence[Fields], others: Sequence[Fields]) -> LineShape:
    """The shape of those lines that the next confirms, or if they are few, of the `others`."""
    steps = [(line, line.step_to(after)) for line, after in pairwise(lines)]
    confirmed = [(line, size) for line, size in steps if 0 < size <= line.plain_size]
    if not (is_linked := len(confirmed) * 4 > len(others)):
        confirmed = [(line, line.plain_size) for line in others if line.run]
    remarks = []
    for line, size in confirmed:
        count = sum(end <= size for end in line.sizes)
        for word in line.words[count : count + 1]:
            is_sure = (
                word.look < Look.SPOILT and not word.data and (len(word.text) > 2 or not word.look)
            )
            if not word.is_marker and (
                is_sure or (word.data and size == line.plain_size and is_linked)
            ):
                remarks.append((word.column, word.column - line.run[count - 1].end))
    sample = [line for line, _ in confirmed]
    plain = [line for line in sample if not line.label] or sample
    return LineShape(
        size=commonest((size for _, size in confirmed), 2),
        width=commonest((len(line.run[0].data) for line in sample), 2),
        indent=commonest((ln.run[0].column - ln.address.end for ln in plain if ln.address), 1),
        short_addresses=sum(len(line.digits) == 2 for line in sample) * 4 > max(len(lines), 1),
        checksums=sum(bool(line.check) for line in sample) * 2 > len(sample),
        bare_remarks=bool(remarks),
        remark_columns=frozenset(column for column, gap in remarks if gap > 1),
    )


def joined(words: Iterable[TypedWord]) -> bytes:
    return b"".join(word.data for word in words)


def commonest(values: Iterable[int], default: int) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=default)
