"""Reads a map from CSV, as Tiled or a spreadsheet saves it: the number of a tile in each cell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from octo.assembler.source import Source, SourceError, Span, quote

NO_TILE = 255  # For Tiled's -1, and a spreadsheet's blank cell.
_MOST_CELLS = 0x10000
_PADDING = " \t\xa0\x1a\"'"


class TileMap(NamedTuple):
    width: int
    height: int
    cells: bytes


def read_map(source: Source) -> TileMap:
    """The map reaches as far right and as far down as a cell is filled in."""
    rows = list(_rows(source))
    filled = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if _text(cell)]
    if not filled:
        raise SourceError("this map has no tiles", Span(source, 0, 0))
    width, height = (max(places) + 1 for places in zip(*filled, strict=True))
    cells = bytearray()
    for row in rows[:height]:
        cells += bytes(map(_tile, row[:width]))
        if len(row) < width:
            message = f"this row ends after cell {len(row)}, but the map is {width} cells wide"
            raise SourceError(message, row[-1])
    return TileMap(width, height, bytes(cells))


def _rows(source: Source) -> Iterator[list[Span]]:
    """The cells of each line that is not empty. The csv module would not say where they are."""
    # Where a comma is the decimal point, spreadsheets separate cells with one of the others.
    separator = next((mark for mark in ";\t," if mark in source.text), ",")
    count = 0
    for line in re.finditer(r"^(?!sep=.$| *$).+", source.text, re.MULTILINE):
        row, start = [], line.start()
        count += line[0].count(separator) + 1
        if count > _MOST_CELLS:
            message = f"the map has more cells than the limit of {_MOST_CELLS:,}"
            raise SourceError(message, Span(source, start, start))
        for text in line[0].split(separator):
            row.append(Span(source, start, start + len(text)))
            start += len(text) + 1
        yield row


def _text(cell: Span) -> str:
    return cell.text.strip(_PADDING)


def _tile(cell: Span) -> int:
    text = _text(cell)
    number = re.fullmatch(r"([-+]?[0-9]{1,10})(?:[.,]0{1,2})?", text or "-1")
    if not number:
        raise SourceError(f"{quote(text)} is not a tile's number; a map has no headings", cell)
    tile = int(number[1])
    if abs(tile) >= 1 << 28:  # Tiled keeps a tile's flips in the highest bits.
        raise SourceError("this tile is flipped or rotated, which a sprite cannot be", cell)
    if not -1 <= tile <= 255:
        raise SourceError(f"a tile's number is from 0 to 255, or -1 for none, not {tile}", cell)
    return NO_TILE if tile == -1 else tile
