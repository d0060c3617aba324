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


def read_rows(lines: Sequence[Numbered], origin: int) -> tuple[list[TypedLine], int]:
    """The lines from the first that is code, and the bytes that one usually holds."""
    lines = unfold(_without_punctuation(lines))
    words = [split(text) for _, text in lines]
    addressed = addressed_lines(words)
    links = {a for a, b in pairwise(addressed) if addressed[a].step_to(addressed[b])}
    start = _first_address(lines, words, addressed, links, origin)

    addressed = {
        index: addressed[index] for index in addressed if start is not None and index >= start
    }
    code = [
        addressed[index]
        if _is_plausible(addressed.get(index))
        else cut(words[index], LineShape(), has_address=False)
        for index in range(start or 0, len(lines))
        if _is_code(words[index])
    ]
    shape = shape_of(list(addressed.values()), code)
    if start in addressed:
        origin = resolve(addressed[start].digits, origin)
    reader = LineReader(shape, origin, has_addresses=start is not None)
    for index in range(start or 0, len(lines)):
        reader.read(*lines[index], words[index], leads=index in links)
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


def _first_address(
    lines: Sequence[Numbered],
    words: Sequence[Sequence[TypedWord]],
    candidates: dict[int, Fields],
    links: set[int],
    origin: int,
) -> int | None:
    """The index of the first line of code, or None if the code has no addresses."""
    code = [index for index, line in enumerate(words) if _is_code(line) or index in links]
    plausible = [index for index in code if _is_plausible(candidates.get(index))]
    # Among rows of bare hex, a few may count upwards by chance.
    long_links = [index for index in links if len(candidates[index].digits) > 2]
    is_chained = len(links) * 3 >= len(code) and (
        len(long_links) > 2 or bool(links & set(plausible))
    )
    has_addresses = is_chained or len(plausible) * 2 >= max(len(code), 3)
    for index, line in enumerate(words):
        leads_in = has_addresses and index + 1 in links and index in code
        if leads_in and 0 < resolve(candidates[index + 1].digits, origin) - origin <= NEAR_START:
            return index  # The first line, perhaps with a slip in its address.
        if GAP.match(lines[index][1].lstrip()):
            return index
        opens = _opens_at(origin, line) or (line and line[0].text[-1] == ":" and _opens_at(0, line))
        if opens and (has_addresses or not code or index <= code[0]):
            return index
        if has_addresses and index in links and (index in plausible or not plausible):
            return index
    return min(plausible or links) if has_addresses else None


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
