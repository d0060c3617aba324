"""What one request works with: the programs, and the editor's names for their places."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from octo.assembler.analysis import Analysis, Occurrence, Place
from octo.assembler.edited import Piece
from octo.server.positions import Lines
from octo.server.programs import Programs
from octo.text import decode_verbatim


class Cursor(NamedTuple):
    analysis: Analysis
    path: Path
    offset: int

    def touches(self, place: Place) -> bool:
        return place.start <= self.offset <= place.end and place.path == self.path

    @property
    def piece(self) -> Piece | None:
        pieces = self.analysis.pieces(self.path)
        return next((each for each in pieces if each.start <= self.offset <= each.end), None)

    @property
    def names(self) -> list[Occurrence]:
        """The name here, once for each meaning that it has."""
        return [each for each in self.analysis.occurrences if self.touches(each.place)]


class View:
    def __init__(self, programs: Programs, uris: Mapping[Path, str], codec: PositionCodec) -> None:
        self.programs = programs
        self._uris = uris
        self._codec = codec
        self._lines: dict[Path, Lines] = {}

    def cursor(self, path: Path, position: types.Position) -> Cursor:
        return Cursor(self.programs.including(path)[0], path, self.lines(path).offset(position))

    def lines(self, path: Path) -> Lines:
        if path not in self._lines:
            text = self.programs.unsaved.get(path)
            text = decode_verbatim(path.read_bytes()) if text is None else text
            self._lines[path] = Lines(text, self._codec)
        return self._lines[path]

    def uri(self, path: Path) -> str:
        """An open file keeps the editor's spelling, such as `c%3A` for a drive."""
        return self._uris.get(path) or path.as_uri()

    def range(self, place: Place) -> types.Range:
        return self.lines(place.path).range(place.start, place.end)

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri(place.path), self.range(place))
