"""Unfold a listing in several columns into one, keeping each cell's line number."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from octo.listing.checks import GAP
from octo.listing.typein.lines import split
from octo.listing.typein.report import Numbered

_FULL_ADDRESS = re.compile(r"\s*\(?([0-9A-F]{3,4})\b", re.IGNORECASE)
# An address and its code. They may have a slip, and then must not pass for a remark.
_CELL = re.compile(
    rf"""{GAP.pattern}
       | (?: (?<!\S) (?: 0[^01]\w\w | [0-9A-F]{{2}} (?= \ +\w{{4}}\b ) )
           | (?<!\S\ ) (?<!\S) (?: [0-9A-F]{{2,4}} | (?= \S*\d\S*\d ) \S{{3,5}} ) )
         :? \ + (?: \S+:\ + )?
         (?: [0-9A-F]{{2}} (?: \ \w\w\b )+ | (?: [0-9A-F]{{2}} | \S? \d ) \S* )
         (?: \ + \[ \S* )?""",
    re.IGNORECASE | re.VERBOSE,
)


def unfold(lines: Sequence[Numbered]) -> Sequence[Numbered]:
    """The lines in reading order: down each column of a page, then the next page."""
    starts = [_cell_starts(text) for _, text in lines]
    wide = [_cells(text, at) for (_, text), at in zip(lines, starts, strict=True) if len(at) > 1]
    rising = sum(all(map(_follows, upper[:2], lower[:2])) for upper, lower in pairwise(wide))
    return list(_reading_order(lines, starts)) if rising and rising * 3 >= len(wide) else lines


def _cell_starts(text: str) -> list[int]:
    starts = [match.start() for match in _CELL.finditer(text)]
    return starts if starts and not text[: starts[0]].strip() else []


def _cells(text: str, starts: Sequence[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _follows(upper: str, lower: str) -> bool:
    if GAP.match(upper) or GAP.match(lower):
        return True
    words = split(0, upper).words
    above, below = ("".join(w.address for w in split(0, cell).words[:1]) for cell in (upper, lower))
    step = int(below, 16) - int(above, 16) if above and below else 0
    step = step % 0x100 if 2 in (len(above), len(below)) else step
    return 0 < step <= sum(len(word.data) for word in words[1:])


def _reading_order(lines: Sequence[Numbered], starts: Sequence[list[int]]) -> Iterator[Numbered]:
    page: list[list[Numbered]] = [[]]
    second_top, second_column = "", 0  # The second column's first cell, and where it stands.
    for (number, text), at in zip(lines, starts, strict=True):
        cells = _cells(text, at)
        if not cells:
            page[0].append((number, text))
            continue
        is_in_second = len(cells) == 1 and at[0] >= second_column - 1 > 0
        if not is_in_second and _is_above(second_top, cells[0]):
            yield from (cell for column in page for cell in column)
            page, second_top, second_column = [[]], "", 0
        if not second_top and len(cells) > 1:
            second_top, second_column = cells[1], at[1]
        page += [[] for _ in range(len(cells) - len(page))]
        for column, cell in zip(page[is_in_second:], cells, strict=False):
            address, _, rest = cell.partition(" ")  # Aligned, as if the cell had stood alone.
            column.append((number, f"{address:>4} {rest}"))
    yield from (cell for column in page for cell in column)


def _is_above(top: str, cell: str) -> bool:
    """Whether a cell's address is higher than the top of the second column: a page has turned."""
    first, second = _FULL_ADDRESS.match(top), _FULL_ADDRESS.match(cell)
    return bool(first and second and int(first[1], 16) < int(second[1], 16))
