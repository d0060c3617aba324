"""Converts between the editor's positions and offsets in the text that the assembler reads."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from lsprotocol import types
from pygls.workspace import PositionCodec

_MARK = "\ufeff"  # The assembler drops a byte-order mark anywhere, but an editor counts it.


class Lines:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.text = "\n".join(self._lines).replace(_MARK, "")
        self._codec = codec
        lengths = (len(line) - line.count(_MARK) + 1 for line in self._lines[:-1])
        self.starts = list(accumulate(lengths, initial=0))
        self._known_columns: dict[int, list[int]] = {}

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

    def _columns(self, number: int) -> Sequence[int]:
        """Where the editor has each of a line's characters, and its end."""
        line = self._lines[number]
        if line.isascii():
            return range(len(line) + 1)
        if number not in self._known_columns:
            columns = accumulate(map(self._codec.client_num_units, line), initial=0)
            self._known_columns[number] = [
                column for column, each in zip(columns, f"{line}\n", strict=True) if each != _MARK
            ]
        return self._known_columns[number]
