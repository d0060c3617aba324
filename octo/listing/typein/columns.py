"""Unfold a listing in several columns into one, keeping each cell's line number."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from octo.listing.checks import GAP
from octo.listing.typein.report import Numbered
from octo.listing.typein.shapes import Fields, addressed_lines
from octo.listing.typein.words import split, unconfused
from octo.opcodes import ORIGIN

_BARE_CELL = re.compile(rf"{GAP.pattern}|\S+ {{1,3}}\S+(?: +\[\S*)?|\S+", re.IGNORECASE)
_NEXT_CELL = re.compile(  # Its address may have a slip, and then must not pass for a remark.
    r"""(?<=\S) \ {2,} (?= (?:[^\w\s;\#]\ ?)?
        (?: (?: [0-9A-F]{3,4} | (?=\w*\d\w*\d)\w{4} ) :? \ + (?:\S+:\ +|\S\ ?)? [0-9A-FOIL]{2}
          | [0-9A-F]{2} \ + [0-9A-FOIL]{4}\b ))""",
    re.IGNORECASE | re.VERBOSE,
)


def unfold(lines: Sequence[Numbered]) -> Sequence[Numbered]:
    """The lines in reading order: down each column of a page, then the next page."""
    for cut in (_bare_cells, _spaced_cells):
        rows = [(number, cut(text), text) for number, text in lines]
        if _run_downwards([cells for _, cells, _ in rows if cells]):
            return list(_reading_order(rows))
    return lines


def _bare_cells(text: str) -> list[str]:
    """Cut a row that holds only addresses and words, however it is spaced."""
    words = GAP.sub("0000 0000", text).split()
    fitting = sum(bool(re.fullmatch(r"[0-9A-Fa-f]{2,4}:?|\[\w\w\]", word)) for word in words)
    if "--" in words or len(words) < 2 or fitting < max(len(words) - 2, len(words) / 2):
        return []
    if (
        not GAP.match(text.lstrip())
        and not any(map(str.isdigit, words[0]))
        and fitting < len(words)
    ):
        return []
    return [match[0] for match in _BARE_CELL.finditer(text)]


def _spaced_cells(text: str) -> list[str]:
    """Cut a row whose cells may hold several bytes and a remark, where wide spaces part them."""
    cells: list[str] = []
    for piece in _NEXT_CELL.split(text):
        if cells and not _fields(cells[-1]):
            cells[-1] += f"  {piece}"
        else:
            cells.append(piece)
    return cells if _fields(cells[0]) else []


def _fields(cell: str) -> Fields | None:
    """An O for a 0 is reported later, and must not hide a cell."""
    return addressed_lines([split(unconfused(cell))]).get(0)


def _follows(upper: str, lower: str) -> bool:
    if GAP.match(upper) or GAP.match(lower):
        return True
    above, below = _fields(_aligned(upper)), _fields(_aligned(lower))
    if above is None or below is None or not above.step_to(below):
        return False
    return len(above.digits) == 2 or int(above.digits, 16) >= ORIGIN


def _run_downwards(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first two columns both count upwards, as addresses do."""
    votes = sum(
        len(upper) > 1 and len(lower) > 1 and all(map(_follows, upper[:2], lower[:2]))
        for upper, lower in pairwise(rows)
    )
    wide = sum(len(row) > 1 for row in rows)
    return votes > 0 and (votes * 3 >= wide or votes >= 8)


def _reading_order(rows: Sequence[tuple[int, list[str], str]]) -> Iterator[Numbered]:
    page: list[list[Numbered]] = []
    others: list[Numbered] = []  # Lines between rows. They stay in the first column.
    second_column = 0
    for number, cells, text in rows:
        if not cells:
            others.append((number, text))
            continue
        if others and page and not _continues(page, cells):
            yield from (cell for column in page for cell in column)
            page = []
        if not page:
            second_column = len(text) - len(cells[-1])
        page += [[] for _ in range(len(cells) - len(page))]
        # Where the first column is the shorter, a row begins in the second.
        skipped = len(page) == 2 and len(cells) == 1 and text[: max(second_column - 1, 8)].isspace()
        page[0] += others
        others = []
        for column, cell in zip(page[skipped:], cells, strict=False):
            column.append((number, cell if GAP.match(cell) else _aligned(cell)))
    yield from (cell for column in page for cell in column)
    yield from others


def _continues(page: Sequence[Sequence[Numbered]], cells: Sequence[str]) -> bool:
    """Whether a row after a blank line or a heading goes on with the same page."""
    if len(page) == 1:
        return len(cells) == 1
    top, first = (split(cell.strip(" (")[:4])[0].address for cell in (page[1][0][1], cells[0]))
    if len(top) > 2 and len(first) > 2:
        return int(first, 16) < int(top, 16)
    return _follows(page[0][-1][1], cells[0])


def _aligned(cell: str) -> str:
    """With its address ending in the fourth column, as if it had stood alone."""
    address, _, rest = cell.strip().partition(" ")
    return f"{address:>4} {rest.strip()}"
