"""Listings that people write: find where the code starts, and whether it has addresses."""

import re
from collections.abc import Sequence
from itertools import pairwise

from octo.listing.checks import GAP
from octo.listing.typein.columns import unfold
from octo.listing.typein.ledger import TypedLine
from octo.listing.typein.lines import LineReader
from octo.listing.typein.report import Numbered
from octo.listing.typein.shapes import Fields, LineShape, addressed_lines, cut, shape_of
from octo.listing.typein.words import Look, TypedWord, resolve, split

NEAR_START = 0x20  # A listing that starts this soon after the origin has lost its first lines.
# Punctuation that means something else in most listings, and is dropped where it is the rule.
_PUNCTUATION = (
    re.compile(r"^(\s*\w{2,6} +)[-=:>]+(?= +[0-9A-Fa-f]{2})"),  # 0200 - 6A02
    re.compile(r"^(\s*\w{2,6}:? +[0-9A-Fa-f]{4}):(?! +(?:[0-9A-F]{2}){1,2}(?: +--| +\[|\s*$))"),
    re.compile(r"^()\s*(?://|[#;>])(?= *[0-9A-Fa-f]{3,4}:? +[0-9A-Fa-f]{2})"),  # > 0200 6A02
)
_SPACED_COLON = re.compile(r"^(\s*\w{2,6}:? +[A-Za-z_][\w-]*)( +):(?= +[0-9A-Fa-f]{2})")


def read_rows(
    lines: Sequence[Numbered], origin: int, *, is_ours: bool
) -> tuple[list[TypedLine], int]:
    """The lines from the first that is code, and the bytes that one usually holds."""
    survey = _Survey(unfold(_without_punctuation(lines)))
    start = survey.first_address(origin, is_ours)
    shape = survey.shape(start)
    if start in survey.addressed:
        origin = resolve(survey.addressed[start].digits, origin)
    reader = LineReader(shape, origin, has_addresses=start is not None)
    for index in range(start or 0, len(survey.lines)):
        reader.read(*survey.lines[index], survey.words[index], leads=index in survey.links)

    held = [line for line in reader.lines if line.likeliest][:2]
    if start is None and b"".join(line.likeliest for line in held).startswith(origin.to_bytes(2)):
        held[0].doubt = f"this begins with the address {origin:04X}: is a space missing or stray?"
    return reader.lines, shape.size


def _without_punctuation(lines: Sequence[Numbered]) -> Sequence[Numbered]:
    lines = [(number, _SPACED_COLON.sub(r"\1:\2", text)) for number, text in lines]
    for pattern in _PUNCTUATION:
        plain = [text for _, text in lines if not pattern.match(text)]
        marked = len(lines) - len(plain)
        if marked > 1 and marked > len(addressed_lines(map(split, plain))):
            lines = [
                (number, pattern.sub(lambda match: match[1].ljust(len(match[0])), text))
                for number, text in lines
            ]
    return lines


class _Survey:
    """A first look at all the lines, by index."""

    def __init__(self, lines: Sequence[Numbered]) -> None:
        self.lines = lines
        self.words = [split(text) for _, text in lines]
        self.addressed = found = addressed_lines(self.words)
        self.links = {a for a, b in pairwise(found) if found[a].step_to(found[b])}
        self.code = self.links | {index for index, line in enumerate(self.words) if _is_code(line)}
        self.plausible = {index for index in self.code if _is_plausible(found.get(index))}

    def first_address(self, origin: int, is_ours: bool) -> int | None:
        """The first line of code, or None if the code has no addresses."""
        first_code = min(self.code, default=len(self.lines))
        has_addresses = self._has_addresses() or (is_ours and first_code in self.plausible)
        openers = self.links & self.plausible or self.links
        for index, line in enumerate(self.words):
            if not has_addresses and index > first_code:
                return None
            is_offset = line and line[0].text.endswith(":") and _opens_at(0, line)
            if is_offset or _opens_at(origin, line) or GAP.match(self.lines[index][1].lstrip()):
                return index
            if has_addresses and (index in openers or self._precedes_start(index, origin)):
                return index
        return min(self.plausible) if has_addresses else None

    def _has_addresses(self) -> bool:
        """Among rows of bare hex, a few may count upwards or look like addresses by chance."""
        long_links = sum(len(self.addressed[index].digits) > 2 for index in self.links)
        if len(self.links) * 3 >= len(self.code) and (
            long_links > 2 or self.links & self.plausible
        ):
            return True
        return len(self.plausible) * 2 >= max(len(self.code), 3)

    def _precedes_start(self, index: int, origin: int) -> bool:
        """Whether this could be the first line, with a slip in its address."""
        if index not in self.code or index + 1 not in self.links:
            return False
        return 0 < resolve(self.addressed[index + 1].digits, origin) - origin <= NEAR_START

    def shape(self, start: int | None) -> LineShape:
        addressed = {} if start is None else self.addressed
        code = [
            addressed[index]
            if index in addressed and index in self.plausible
            else cut(self.words[index], LineShape(), has_address=False)
            for index in sorted(self.code)
            if index >= (start or 0)
        ]
        return shape_of([addressed[index] for index in addressed if index >= (start or 0)], code)


def _is_code(words: Sequence[TypedWord]) -> bool:
    with_address = [False, True] if words and words[0].address else [False]
    readings = (cut(words, LineShape(), has_address=has_address) for has_address in with_address)
    return any(fields.run and not fields.is_sentence for fields in readings)


def _is_plausible(fields: Fields | None) -> bool:
    """Whether a line's first word is likelier an address than data."""
    if not fields or not fields.address or fields.address.is_english:
        return False
    value = int(fields.digits, 16)
    if fields.address.text.endswith(":") or len(fields.digits) == 2:
        return not fields.address.data or len(fields.run[0].data) > 1
    return len(fields.digits) > 2 and (
        0x200 <= value < 0x1000 or (value == 0 and any(fields.run[0].data))
    )


def _opens_at(origin: int, words: Sequence[TypedWord]) -> bool:
    """Whether this is the origin and its data, even with a slip, and not prose about them."""
    if words and not words[0].is_marker and (words[0].is_english or not words[0].address):
        words = words[1:] if len(words) > 2 and words[2].look > Look.EITHER else []
    if not words or len(words[0].address) < 3:
        return False
    fields = cut(words, LineShape(), has_address=True)
    following = fields.words
    distance = int(fields.digits, 16) - origin
    if not following:
        return distance == 0
    is_data = following[0].look > Look.EITHER or not (fields.label and fields.is_sentence)
    if distance == 0 and following[0].is_marker:
        return len(following) > 1 and following[1].look == Look.CODE
    return 0 <= distance <= NEAR_START and bool(following[0].look) and is_data
