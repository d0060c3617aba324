"""Reads a map from CSV, as Tiled or a spreadsheet saves it: the number of a tile in each cell."""

import re
from collections.abc import Iterator

from octo.assembler.assets import Asset
from octo.assembler.source import Source, SourceError, Span, quote

_MOST_CELLS = 0x10000
_PADDING = " \t\xa0\x1a\"'"


def read_map(source: Source, label: str) -> Asset:
    """The map reaches as far right and as far down as a cell is filled in."""
    rows = list(_rows(source))
    filled = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if _text(cell)]
    if not filled:
        raise SourceError("this map has no tiles", Span(source, 0, 0))
    width, height = (max(places) + 1 for places in zip(*filled, strict=True))
    cells = bytes(_tile(cell) for row in rows[:height] for cell in row[:width])
    if short := next((row for row in rows[:height] if len(row) < width), None):
        message = f"this row ends after cell {len(short)}, but the map is {width} cells wide"
        raise SourceError(message, short[-1])
    constants = {f"{label}-width": width, f"{label}-height": height, f"{label}-cells": len(cells)}
    return Asset([(label, cells)], constants)


def _rows(source: Source) -> Iterator[list[Span]]:
    """The cells of each line that is not empty. The csv module would not say where they are."""
    text = source.text
    # Where a comma is the decimal point, spreadsheets separate cells with one of the others.
    separator = next((mark for mark in ";\t," if mark in text), ",")
    if text.count(separator) + text.count("\n") > _MOST_CELLS:
        message = f"the map has more cells than the limit of {_MOST_CELLS:,}"
        raise SourceError(message, Span(source, 0, 0))
    cell = re.compile(f"(?<![^\n{separator}])[^{separator}]*")
    for line in re.finditer(r"^(?!sep=.$| *$).+", text, re.MULTILINE):
        yield [Span(source, *match.span()) for match in cell.finditer(text, *line.span())]


def _text(cell: Span) -> str:
    return cell.text.strip(_PADDING)


def _tile(cell: Span) -> int:
    """A blank cell is like Tiled's -1, which becomes the kit's NO_TILE, 255."""
    number = re.fullmatch(r"([-+]?[0-9]{1,10})(?:[.,]0{1,2})?", _text(cell) or "-1")
    if not number:
        message = f"{quote(_text(cell))} is not a tile's number; a map has no headings"
        raise SourceError(message, cell)
    tile = int(number[1])
    if abs(tile) >= 1 << 28:  # Tiled keeps a tile's flips in the highest bits.
        raise SourceError("this tile is flipped or rotated, which a sprite cannot be", cell)
    if not -1 <= tile <= 255:
        raise SourceError(f"a tile's number is from 0 to 255, or -1 for none, not {tile}", cell)
    return tile % 256
