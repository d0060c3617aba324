"""Unfold a listing in several columns into one, keeping each cell's line number."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from octo.listing.checks import GAP
from octo.listing.typein.lines import leads_to, opening_of, split
from octo.listing.typein.report import Numbered

_AFTER_SPACES = re.compile(r"(?<=  )\S")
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
    rows = (_cells(text, at) for (_, text), at in zip(lines, starts, strict=True) if len(at) > 1)
    wide = [[opening_of(split(0, cell)) for cell in row[:2]] for row in rows]
    rising = sum(all(map(leads_to, upper, lower)) for upper, lower in pairwise(wide))
    return list(_reading_order(lines, starts)) if rising and rising * 3 >= len(wide) else lines


def _cell_starts(text: str) -> list[int]:
    return [match.start() for match in _CELL.finditer(text)] if _CELL.match(text.lstrip()) else []


def _cells(text: str, starts: Sequence[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _full_address(cell: str) -> int:
    match = re.match(r"\s*\(?([0-9A-Fa-f]{3,4})\b", cell)
    return int(match[1], 16) if match else 0


def _reading_order(lines: Sequence[Numbered], starts: Sequence[list[int]]) -> Iterator[Numbered]:
    page: list[list[Numbered]] = [[]]
    top, edges = 0, list[int]()  # The second column's first address, and where the columns start.
    for (number, text), at, (_, above) in zip(lines, starts, [(0, ""), *lines], strict=False):
        is_in_first = at and not (edges and at[0] >= edges[1] - 1)
        if is_in_first and _full_address(text) > top > 0:  # A new page.
            yield from chain(*page)
            page, top, edges = [[]], 0, []
        if not edges and len(at) > 1:
            top, edges = _full_address(text[at[1] :]), at
        # A cell that has no address, or several slips, still belongs to the column it stands in.
        cuts = list(at) if is_in_first else [0]
        for edge in edges[len(cuts) :] if at or above.strip() else ():
            if cell := _AFTER_SPACES.search(text, max(edge - 1, cuts[-1] + 1)):
                cuts.append(cell.start())
        page += [[] for _ in range(len(cuts) - len(page))]
        for column, cell_text in zip(page, _cells(text, cuts), strict=False):
            address, _, rest = cell_text.partition(" ")  # Aligned, as if it had stood alone.
            column.append((number, f"{address:>4} {rest}" if address else cell_text))
    yield from chain(*page)
