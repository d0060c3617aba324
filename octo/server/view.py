"""What one request works with: the programs, and places in them as the editor names them."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from octo.server.analysis import Analysis, Occurrence, Place
from octo.server.edited import real_path
from octo.server.programs import Programs
from octo.text import decode_or_none

_MARK = "\ufeff"  # The assembler drops a byte-order mark anywhere, but an editor counts it.


class Lines:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.text = "\n".join(self._lines).replace(_MARK, "")
        self._codec = codec
        lengths = (len(line) - line.count(_MARK) + 1 for line in self._lines[:-1])
        self.starts = list(accumulate(lengths, initial=0))
        self._columns = cache(self._find_columns)

    def offset(self, position: types.Position) -> int:
        line = min(position.line, len(self._lines) - 1)
        return self.starts[line] + max(bisect_right(self._columns(line), position.character) - 1, 0)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.starts, offset) - 1
        columns = self._columns(line)
        return line, columns[min(offset - self.starts[line], len(columns) - 1)]

    def range(self, start: int, end: int) -> types.Range:
        first, last = self.position(start), self.position(end)
        return types.Range(types.Position(*first), types.Position(*last))

    def _find_columns(self, number: int) -> Sequence[int]:
        """Where the editor has each of a line's characters, and its end."""
        line = self._lines[number]
        if line.isascii():
            return range(len(line) + 1)
        columns = accumulate(map(self._codec.client_num_units, line), initial=0)
        return [column for column, each in zip(columns, f"{line}\n", strict=True) if each != _MARK]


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
    def __init__(
        self,
        programs: Programs,
        uris: Mapping[Path, str],
        codec: PositionCodec,
        client: types.ClientCapabilities,
    ) -> None:
        self.programs = programs
        self._uris = dict(uris)
        self._client = client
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
            text = (decode_or_none(path.read_bytes()) or "") if text is None else text
            self._lines[path] = Lines(text, self._codec)
        return self._lines[path]

    def uri(self, path: Path) -> str:
        """An open file keeps the editor's spelling, such as `c%3A` for a drive."""
        if path not in self._uris:
            self._uris[path] = self.spelling(path).as_uri()
        return self._uris[path]

    def spelling(self, path: Path) -> Path:
        """A real path as the editor knows it, through the same symbolic links as its open files."""
        names = (each.paths.items() for each in self.programs.latest.values())
        included_as = (Path(name) for name, real in chain(*names) if real == path)
        path = next((each for each in included_as if ".." not in each.parts), path)
        for folder in (path, *path.parents):
            if folder in self._links:
                return self._links[folder] / path.relative_to(folder)
        return path

    @cached_property
    def _links(self) -> dict[Path, Path]:
        """The open files and folders, and the folders above them, by their real paths."""
        files = [Path(name) for uri in self._uris.values() if (name := to_fs_path(uri))]
        return {real_path(each): each for file in files for each in (*file.parents, file)}

    def client_supports(self, capability: str) -> Any:
        return get_capability(self._client, f"text_document.{capability}")

    def range(self, place: Place) -> types.Range:
        return self.lines(place.path).range(place.start, place.end)

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri(place.path), self.range(place))
