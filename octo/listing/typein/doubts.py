"""Why a line cannot be taken while nothing confirms it. Each function gives the reason, or ""."""

import re
from collections.abc import Sequence
from itertools import pairwise

from octo.listing.typein.shapes import LONG_LOAD, Fields, LineShape, joined
from octo.listing.typein.words import Look, TypedWord, explain, is_text, look_of
from octo.opcodes import decode

JOINED = "an address stands among this line's data: are two lines joined?"
DATA_OR_PROSE = (
    "cannot tell whether this line is data or prose: give it an address, or start it with ';'"
)


def doubt_data(fields: Fields, taken: Sequence[TypedWord], shape: LineShape) -> str:
    """Words have one width. On a line of unusual size, none may suit a label or a remark."""
    data, last = joined(taken), taken[-1]
    for word in taken:
        is_odd_byte = word is last and len(word.text) < len(taken[0].text)
        if not is_odd_byte and (len(word.text), len(word.data)) != (
            len(taken[0].text),
            len(taken[0].data),
        ):
            return f"'{word.text[:40]}' is not as long as the other words: is one mistyped?"
    if len(data) == shape.size or data.startswith(LONG_LOAD):
        return ""
    if fields.label and fields.label.look:
        return explain(fields.label.text, "a label")
    excess = data[shape.size :].hex() if taken[1:] or len(data) > 2 else ""
    has_fixed_size = fields.address or shape.size == shape.width == 2
    if excess and has_fixed_size and look_of(excess) < Look.CODE:
        return explain(last.text)
    runs_into_text = is_text(fields.rest) and fields.rest[0].column == last.end + 1
    return explain(last.text) if runs_into_text and last.look < Look.CODE and taken[1:] else ""


def doubt_remark(fields: Fields, count: int, shape: LineShape) -> str:
    """A remark does not begin as more data would, and holds no code but the line's own."""
    data, remark = joined(fields.run[:count]), fields.words[count:]
    if remark and not shape.is_set_off(fields.run[count - 1], remark[0]):
        word, *others = remark[remark[0].is_bullet and len(remark) > 1 :]
        is_full = len(data) == shape.size
        if word.data:
            is_whole = shape.size > 2 or is_text(others) or decode(int.from_bytes(data))
            is_plain = word.is_english or (is_full and bool(is_whole))
        elif word.look == Look.SPOILT:
            is_verb = word.text.isalpha() and shape.width > 1  # As in DO 0300.
            is_plain = is_full and len(word.text) < 4 and (is_text(others) or is_verb)
        else:
            is_known = shape.bare_remarks or is_text(others) or word.is_english
            is_plain = (is_full and is_known) or not _could_be_data(word, others, shape)
        if not is_plain:
            return explain(word.text)

    return _doubt_joined(fields, data, remark, shape)


def _doubt_joined(fields: Fields, data: bytes, remark: list[TypedWord], shape: LineShape) -> str:
    """A joined line shows as hex that stands apart, has a remark of its own, or is not echoed."""
    for index, (before, word) in enumerate(pairwise(remark), 2):
        digits, after = word.text.lower().removeprefix("0x").lstrip("0"), remark[index:]
        is_operand = 0 < len(digits) < 4 and data.hex().endswith(digits) and word.data != data
        is_apart = word.column > before.end + 2 and (word.data or word.look == Look.SPOILT)
        has_remark = word.data and after and after[0].text in (";", "--")
        is_quoted = fields.address and remark[0].is_marker and is_text(after)
        is_unchecked = not (fields.address or before.is_marker) and len(word.data) > 1
        stands_out = (word.look == Look.CODE and not is_quoted) or before.data or is_unchecked
        is_new = len(word.data) >= shape.width and digits not in data.hex()
        if ((is_apart or has_remark) and not is_operand) or (is_new and stands_out):
            return "this remark seems to hold code: are two lines joined?"
    return ""


def doubt_prose(fields: Fields, shape: LineShape, *, is_placed: bool) -> str:
    """Prose does not begin as code does. `is_placed` says that data would be expected here."""
    if not (words := fields.words):
        return "this address has no data" if fields.address else ""
    first, *others = words
    if first.is_bullet and others and others[-1].text != first.text:  # Not "- 3 -".
        is_data = others[0].data and (is_placed or not is_text(others[1:]))
        is_stray = is_data or any(word.look > Look.EITHER for word in others[:2])
        return f"a stray '{first.text}' stands before data" if is_stray else ""
    if fields.address and first.text.upper() != "END" and not first.is_marker:
        return explain(first.text) if first.look or not others else ""
    if fields.label and fields.has_bare_label and first.look < Look.SPOILT:
        could_be_a_byte = len(first.text) in (2, 3) and fields.label.text.lower() != "page"
        if others or not could_be_a_byte:
            return ""  # Such as Copyright 1979.
    if first.data:
        return DATA_OR_PROSE if is_placed else ""
    is_suspect = is_placed or not (is_text(others) or fields.label)
    if first.look == Look.SPOILT and (is_suspect or len(first.text) > 3):
        return explain(first.text)
    return explain(first.text) if is_suspect and _could_be_data(first, others, shape) else ""


def doubt_hidden_code(words: Sequence[TypedWord], address: int | None) -> str:
    """No line has run into these words: the one for `address`, or without addresses, any."""
    for index, word in enumerate(words):
        after = words[index + 1 : index + 3]
        if address is None:
            is_code = len(word.data) > 1 and word.look == Look.CODE
            is_hidden = is_code or bool(word.data and after and after[0].data)
        else:
            digits = re.sub(r"^\W*(0X)?|\W*$", "", word.text.upper())
            is_due = digits in (f"{address:04X}", f"{address:03X}", f"{address & 0xFF:02X}")
            is_hidden = is_due and any(each.data for each in after) and not after[0].is_range
        if is_hidden:
            return f"'{word.text[:40]}' seems to begin a line of code: give it a line of its own"
    return ""


def _could_be_data(word: TypedWord, others: Sequence[TypedWord], shape: LineShape) -> bool:
    """Whether it could be a word of the listing's width with one slip in it."""
    is_register = word.text[0] in "Vv" and any(not other.look for other in others[:2])
    is_keypad = len(others) > 1 and all(len(each.text) == 1 for each in (word, *others[:2]))
    if not word.look or is_register or is_keypad or re.fullmatch(".*=.*|[A-Z][a-z]{2,}", word.text):
        return False
    is_last_byte = not others or (others[0].is_marker and len(word.text) > 1)
    leads_to_hex = bool(others) and others[0].look > Look.TEXT
    return is_last_byte or leads_to_hex or abs(len(word.text) - 2 * shape.width) <= 1
