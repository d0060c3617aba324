"""Everything that one assembly reads: its files, and their words in the order to assemble them."""

import errno
import re
from pathlib import Path

from octo.assembler.limits import MAX_INCLUDED_DATA, MAX_SOURCE_SIZE, MAX_WORDS
from octo.assembler.source import FatalError, Source, Span
from octo.assembler.words import Passage, Word
from octo.opcodes import ORIGIN

# The preprocessor's directives, as a regular expression.
DIRECTIVES = "include|segment|if|unless|else|end|dump-options|config|pointer16|origin"

Block = tuple[str | None, bytes]  # Included data, with its label.


class Segment:
    def __init__(self) -> None:
        self.words: list[Word] = []
        self.texts: list[str] = []


class Project:
    def __init__(self, main_file: Source, path: Path | None, size: int | None = None) -> None:
        self.main_file = main_file
        self.path = path  # None for bare text, which may not include files.
        self.origin: int | None = None  # Until the caller or an `:origin` settles it.
        self._main_size = size or len(main_file.text)  # The limit counts bytes, not characters.
        self.restart()

    def restart(self) -> None:
        """Forget all that has been read."""
        self.sources = {self.main_file.name: self.main_file}
        self.files: dict[Path, None] = {self.path: None} if self.path else {}  # An ordered set.
        self.missing_files: list[Path] = []
        self.segments = {"code": Segment(), "data": Segment()}
        self.options: dict[str, object] = {}  # Octo's emulator settings, from `:config`.
        self.size = self._main_size
        self._data_size = 0
        # What the preprocessor took out of the text, which an editor still shows.
        self.directives: list[Span] = []
        self.includes: list[tuple[Span, Path]] = []
        self.tested_names: list[Span] = []
        self.skipped: list[Span] = []

    def read(self, path: Path) -> bytes:
        if path.exists() and not path.is_file():  # A device or pipe might never end.
            raise OSError(errno.EINVAL, "it is not a file")
        with path.open("rb") as file:
            return file.read(MAX_SOURCE_SIZE + 1)

    @property
    def words(self) -> list[Word]:
        return self.segments["code"].words + self.segments["data"].words

    @property
    def standalone_source(self) -> str:
        heading = [] if self.origin in (None, ORIGIN) else [f":origin 0x{self.origin:X}"]
        *texts, last = heading + self.segments["code"].texts + self.segments["data"].texts or [""]
        return "".join(text if text.endswith("\n") else text + "\n" for text in texts) + last

    def add_passage(self, segment: str, span: Span) -> None:
        if span.start < span.end:
            self._add(segment, Passage(span).split(self._room), span.text)

    def add_word(self, segment: str, word: str, place: Span) -> None:
        """Add a generated word. Messages about it will point at `place`."""
        self._add(segment, [Word(word, Passage(place), 0)], word)

    def add_data(self, segment: str, blocks: list[Block], place: Span) -> None:
        """Add labelled bytes, as if they were written in the place of a directive's name."""
        self._data_size += sum(len(data) for _, data in blocks)
        if self._data_size > MAX_INCLUDED_DATA:
            message = f"more data is included than the limit of {MAX_INCLUDED_DATA:,} bytes"
            raise FatalError(message, place)
        values: list[str | int] = []
        lines = []
        for label, data in blocks:
            if label is not None:
                values += ":", label
                lines.append(f": {_quoted_if_needed(label)}\n")
            values += data
            for start in range(0, len(data), 16):
                row = " ".join(f"0x{byte:02X}" for byte in data[start : start + 16])
                lines.append(f"\t{row}\n")
        passage = Passage(place)
        self._add(segment, [Word(value, passage, 0) for value in values], "".join(lines))

    def _add(self, segment: str, words: list[Word], text: str) -> None:
        if len(words) > self._room:
            message = f"the program has more words than the limit of {MAX_WORDS:,}"
            raise FatalError(message, words[-1].span)
        self.segments[segment].words += words
        self.segments[segment].texts.append(text)

    def count(self, size: int, place: Span) -> None:
        """Count a file that was read against the limit on all of them."""
        self.size += size
        if self.size > MAX_SOURCE_SIZE:
            message = f"the program is larger than the limit of {MAX_SOURCE_SIZE:,} bytes"
            raise FatalError(message, place)

    @property
    def _room(self) -> int:
        return MAX_WORDS - sum(len(segment.words) for segment in self.segments.values())


def _quoted_if_needed(name: str) -> str:
    if not re.search(r'[\s"#]', name):
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
