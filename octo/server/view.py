"""What one request works with: the programs, and the editor's names for their places."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from octo.assembler.analysis import Analysis, Occurrence, Place
from octo.assembler.edited import real_path
from octo.server.positions import Lines
from octo.server.programs import Programs
from octo.text import decode_verbatim


class RefusedError(JsonRpcException):
    CODE = types.LSPErrorCodes.RequestFailed


def path_of(uri: str) -> Path:
    """A text that has never been saved gets a name that no file has."""
    return real_path(to_fs_path(uri) or quote(uri, safe=""))


class Cursor(NamedTuple):
    analysis: Analysis
    path: Path
    offset: int

    def touches(self, place: Place) -> bool:
        return place.start <= self.offset <= place.end and place.path == self.path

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

    def program(self, path: Path) -> Analysis:
        if not (programs := self.programs.including(path)):
            raise RefusedError(f"{path.name} is not open, and cannot be read")
        return programs[0]

    def cursor(self, params: Any) -> Cursor:
        """For any request that has a document and a position."""
        path = path_of(params.text_document.uri)
        return Cursor(self.program(path), path, self.lines(path).offset(params.position))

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
