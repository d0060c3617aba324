"""List each line's possible readings."""

import re

from octo.listing.checks import GAP
from octo.listing.typein import doubts
from octo.listing.typein.ledger import TypedLine
from octo.listing.typein.shapes import Fields, LineShape, cut, joined
from octo.listing.typein.words import Look, TypedWord, explain, is_text, resembles, resolve

NEARBY = 0x100  # A first word this close to the expected address is taken for an address.
LONGEST_ROW = 40  # Words. After so many, no remark begins with hex.


class LineReader:
    """Reads down a listing, keeping the address and the columns that should come next."""

    def __init__(self, shape: LineShape, origin: int, *, has_addresses: bool) -> None:
        self.shape = shape
        self.has_addresses = has_addresses
        self.origin = self.expected = origin
        self.address_end = self.data_column = -1
        self.above: Fields | None = None  # The line just above, if it is code.
        self.follows_code = False  # With no blank line since.
        self.lines: list[TypedLine] = []

    def read(self, number: int, text: str, words: list[TypedWord], *, leads: bool) -> None:
        """`leads` says that the first word, as an address, would be confirmed by the next."""
        if gap := GAP.match(text.lstrip()):
            self.expected = int(gap[2], 16) + 1
            zeros = bytes(max(self.expected - int(gap[1], 16), 0))
            self.lines.append(TypedLine(number, gap[1], [zeros]))
        elif not words or words[0].text == ";":
            self.above, self.follows_code = None, False
            if self.has_addresses and (doubt := doubts.doubt_hidden_code(words[2:], self.expected)):
                self.lines.append(TypedLine(number, "", [b""], doubt))
        else:
            self._read_fields(number, words, self._cut(words, leads))

    def _read_fields(self, number: int, words: list[TypedWord], fields: Fields) -> None:
        if fields.address:
            self.expected = resolve(fields.digits, self.expected)
            self.address_end = fields.address.end
            self.data_column = self.address_end + self.shape.indent
        elif self.above and not self.above.words and fields.run:  # An address on its own line.
            self.data_column, self.lines[-1].doubt = fields.run[0].column, ""
        is_code = self._is_code(fields)
        readings, doubt = self._as_code(fields) if is_code else self._as_prose(fields)
        if not fields.address and self._has_mistyped_address(words, fields):
            cause = f"is {words[0].text}" if words[0].data else explain(words[0].text)
            doubt = f"the address {cause}, where {self.expected:04X} comes next"
            if len(words[0].data) < 2:  # Else the next address may show that it is data.
                readings = []
        check = fields.check if self.shape.checksums else ""
        line = TypedLine(number, fields.digits, readings, doubt, check)
        self.expected += len(line.likeliest)
        if self.has_addresses:
            passed_over = fields.words[sum(size <= len(line.likeliest) for size in fields.sizes) :]
            line.doubt = doubt or doubts.doubt_hidden_code(passed_over, self.expected)
        elif not is_code and not words[0].is_marker:
            line.doubt = doubt or doubts.doubt_hidden_code(words, None)
        self.above = fields if is_code or fields.address else None
        self.follows_code |= is_code
        self.lines.append(line)

    def _cut(self, words: list[TypedWord], leads: bool) -> Fields:
        if self.has_addresses:
            fields = cut(words, self.shape, has_address=True)
            if self._is_address(words[0], fields, leads):
                return fields
            if len(words) > 2 and words[0].look < Look.CODE and not words[0].is_marker:
                fields = cut(words[1:], self.shape, has_address=True)  # LOOP: 0206 A220
                skipped = resolve(fields.digits, self.expected) - self.expected
                is_full = len(fields.digits) >= (2 if self.shape.short_addresses else 3)
                is_code = fields.has_data or words[0].text.endswith(":")
                if is_full and is_code and 0 <= skipped <= 2 * self.shape.size:
                    return fields
        return cut(words, self.shape, has_address=False, column=self.data_column)

    def _is_address(self, word: TypedWord, fields: Fields, leads: bool) -> bool:
        """Whether a line's first word is its address, even a wrong one, and not data or prose."""
        value = resolve(word.address, self.expected)
        is_due, is_near = value == self.expected, abs(value - self.expected) <= NEARBY
        if not word.address or (word.is_english and not is_due):
            return False
        if word.column == self.data_column and word.end != self.address_end:
            return leads and is_due and len(word.address) > 2
        if len(word.address) == 2:
            if word.end == self.address_end and (is_due or self.shape.short_addresses):
                return True
            is_wider = fields.has_data and len(fields.words[0].text) > 2 and not fields.is_sentence
            is_split = bool(fields.run) and fields.run[0].text == word.text  # As in 02 02.
            fills_row = max(fields.sizes, default=0) >= self.shape.size and not is_split
            return is_wider or (fields.has_data and not word.data) or (is_due and fills_row)
        if not fields.has_data:  # Alone on its line, an address may open a new block.
            is_round = value % 16 == 0 and self.expected < value < 0x1000
            return is_due or (is_round and not fields.words)
        if fields.is_sentence:
            return is_due or (is_near and self.above is not None)
        return is_near or leads or self.origin <= value < 0x1000 or not word.data

    def _has_mistyped_address(self, words: list[TypedWord], fields: Fields) -> bool:
        if self._is_in_column(words[0]) or not self.has_addresses:
            return False
        if (
            self.shape.short_addresses
            and words[0].end == self.address_end
            and len(words[0].text) < 3
        ):
            return any(word.look == Look.CODE for word in words[1:3])
        run_together = "".join(word.text for word in fields.words[:3])
        if re.match(rf"(0x|\$)?0?{self.expected:03X}:?[0-9A-F]{{2}}", run_together, re.IGNORECASE):
            return True
        has_data = any(word.look > Look.EITHER for word in words[1:3])
        return (has_data or bool(fields.label and fields.run)) and resembles(
            words[0].text, self.expected
        )

    def _is_in_column(self, word: TypedWord) -> bool:
        return word.column == self.data_column

    def _is_code(self, fields: Fields) -> bool:
        """Whether that is likelier than prose."""
        if not fields.run or fields.address:
            return bool(fields.run)
        is_like_above = self.shape.bare_remarks and not (self.has_addresses or fields.label)
        if self.above and (is_like_above or self._is_in_column(fields.run[0])):
            return True
        return not fields.is_sentence and not (fields.has_bare_label and fields.has_text)

    def _as_prose(self, fields: Fields) -> tuple[list[bytes], str]:
        words = fields.words
        readings = [b"", joined(fields.run)]
        is_far_right = self.has_addresses and words and words[0].column > self.data_column + 2
        if not fields.address and is_text(words[1:]) and is_far_right:
            return readings, ""  # The remark above goes on.
        is_placed = self.follows_code or any(map(self._is_in_column, words[:1]))
        return readings, doubts.doubt_prose(fields, self.shape, is_placed=is_placed)

    def _as_code(self, fields: Fields) -> tuple[list[bytes], str]:
        run, shape = fields.run, self.shape
        ends = [
            end for end in range(1, len(run))[:LONGEST_ROW] if shape.may_begin_remark(fields, end)
        ]
        count = next((count for count in ends if shape.begins_remark(fields, count)), len(run))
        taken, remark = run[:count], fields.words[count:]
        rival = next((word for word in remark if not word.is_bullet), None)
        if count == 1 and run[0].is_english and not fields.label and rival and rival.look:
            return [], explain(rival.text)  # In FACE 6AO2, the first word is the label.

        readings = [joined(run[:end]) for end in (count, len(run), *ends)]
        if fields.label and fields.label.data:
            readings.append(joined([fields.label, *run]))
        if self.has_addresses and self._holds_address(fields):
            is_usual = len(readings[0]) == shape.size and not fields.has_text
            return readings[:1] if is_usual else [], doubts.JOINED
        doubt = doubts.doubt_data(fields, taken, shape) or doubts.doubt_remark(fields, count, shape)
        if not fields.address and not self._is_in_column(run[0]):
            if len(run) == 1 and run[0].look < Look.CODE:
                readings.append(b"")
            if not (doubt or self._is_like_above(fields)):
                doubt = doubts.DATA_OR_PROSE
        return readings, doubt

    def _holds_address(self, fields: Fields) -> bool:
        """Whether a word inside the line is the address of its own place, or a second column's."""
        for before, size, word in zip(fields.run, fields.sizes, fields.words[1:-1], strict=False):
            value = int.from_bytes(word.data) if len(word.data) == 2 else -1
            here, is_apart = self.expected + size, word.column > before.end + 2
            if (value > self.expected and value in (here, here - 2)) or (
                is_apart and here < value < 0x1000
            ):
                return True
        return False

    def _is_like_above(self, fields: Fields) -> bool:
        """Hex outside the data's column may be a title, a page number or the end of a remark."""
        first, above, is_usual = fields.run[0], self.above, fields.sizes[-1] == self.shape.size
        if is_text(fields.rest):
            if self.has_addresses:
                return above is not None and is_usual and self.shape.bare_remarks
            return is_usual or (first.look == Look.CODE and not first.text.islower())
        if len(fields.run) > 1:
            is_as_wide = len(first.data) == self.shape.width or not self.has_addresses
            return is_as_wide or fields.run[-1].look == Look.CODE
        if above and above.rest and not fields.rest:
            ending = above.rest[-1].text  # Such as `GO` or `V0=`, before a number.
            is_cut_off = ending.endswith(("=", ",")) or (ending.isupper() and first.text[0] == "0")
            return not (self.has_addresses or is_cut_off) and (is_usual or first.look == Look.CODE)
        if self.has_addresses:
            return first.look == Look.CODE and (is_usual or above is not None)
        return first.look == Look.CODE or first.text[0] == "0" or bool(above or fields.rest)
