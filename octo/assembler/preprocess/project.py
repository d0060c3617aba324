"""Everything that one assembly reads: its files, and their words in the order to assemble them."""

import errno
import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Protocol

from octo.assembler.assets import Asset
from octo.assembler.limits import MAX_INCLUDED_DATA, MAX_SOURCE_SIZE, MAX_WORDS, ORIGINS
from octo.assembler.source import FatalError, Source, Span
from octo.assembler.words import Passage, Word
from octo.opcodes import ORIGIN

# The preprocessor's directives, as a regular expression.
DIRECTIVES = "include|segment|if|unless|else|end|dump-options|config|pointer16|origin"
# In the order of assembly. The assets' constants come first, so that any code can use them.
_SEGMENTS = ("constants", "code", "data")


class Target(Protocol):
    """The platform that a program must fit. Any `chip8.Platform` will do."""

    @property
    def name(self) -> str: ...
    @property
    def extensions(self) -> frozenset[str]: ...
    @property
    def origin(self) -> int: ...
    @property
    def plane_count(self) -> int: ...
    @property
    def max_rom_size(self) -> int: ...
    @property
    def flag_registers(self) -> int: ...


class Project:
    def __init__(self, main_file: Source, path: Path | None) -> None:
        self.main_file = main_file
        self.path = path  # None for bare text, which may not include files.
        self.check_option: Callable[[str, object], None] | None = None
        self.restart()

    def aim_at(self, target: Target | None, origin: int | None, plane_count: int | None) -> None:
        """Settle what the program is assembled for. The other two override the target's values."""
        if target is not None and not hasattr(target, "extensions"):
            example = "chip8.Platform.named('vip')"
            raise TypeError(f"target must be a platform, such as {example}, not {target!r}")
        if origin is not None and origin not in ORIGINS:
            raise ValueError(
                f"origin must be an address from 0 to 0x{ORIGINS[-1]:X}, not {origin!r}"
            )
        self.target = target
        self.stated_origin = target.origin if target and origin is None else origin  # Or `:origin`.
        self.plane_count = plane_count or (target.plane_count if target else 2)

    def restart(self) -> None:
        """Forget all that has been read."""
        self.sources = {self.main_file.name: self.main_file}
        self._words: dict[str, list[Word]] = {segment: [] for segment in _SEGMENTS}
        self._texts: dict[str, list[str]] = {segment: [] for segment in _SEGMENTS}
        self.options: dict[str, object] = {}  # Octo's emulator settings, from `:config`.
        self.size = len(self.main_file.data or self.main_file.text)
        self._data_size = 0
        # What the preprocessor took out of the text, which an editor still shows.
        self.directives: list[Span] = []
        self.includes: list[tuple[Span, Path]] = []
        self.assets: dict[Passage, Asset] = {}  # By the passage that all of an asset's words have.
        self.tested_names: list[Span] = []
        self.skipped: list[Span] = []

    def read(self, path: Path) -> bytes:
        if path.exists() and not path.is_file():  # A device or pipe might never end.
            raise OSError(errno.EINVAL, "it is not a file")
        with path.open("rb") as file:
            return file.read(MAX_SOURCE_SIZE + 1)

    @property
    def origin(self) -> int:
        return ORIGIN if self.stated_origin is None else self.stated_origin

    @property
    def files(self) -> list[Path]:
        """Every file that was read, or that could not be."""
        paths = [self.path, *(path for _, path in self.includes)]
        return list(dict.fromkeys(filter(None, paths)))

    @property
    def words(self) -> list[Word]:
        return list(chain(*self._words.values()))

    @property
    def standalone_source(self) -> str:
        heading = [] if self.origin == ORIGIN else [f":origin 0x{self.origin:X}"]
        *texts, last = [*heading, *chain(*self._texts.values())] or [""]
        return "".join(text if text.endswith("\n") else text + "\n" for text in texts) + last

    def add_passage(self, segment: str, span: Span) -> None:
        if span.start < span.end:
            room = MAX_WORDS - sum(map(len, self._words.values()))
            self._add(segment, Passage(span).split(room), span.text)

    def add_word(self, segment: str, word: str, place: Span) -> None:
        """Add a generated word. Messages about it will point at `place`."""
        self._add(segment, [Word(word, Passage(place), 0)], word)

    def add_asset(self, segment: str, asset: Asset, place: Span) -> None:
        """Add labelled bytes, as if they were written in the place of a directive's name."""
        self._data_size += sum(len(data) for _, data in asset.blocks)
        if self._data_size > MAX_INCLUDED_DATA:
            message = f"more data is included than the limit of {MAX_INCLUDED_DATA:,} bytes"
            raise FatalError(message, place)
        passage = Passage(place)
        if asset.layout or asset.blocks[0][0]:  # A binary file has no label, and may be anything.
            self.assets[passage] = asset
        for name, value in asset.constants.items():
            words = [Word(each, passage, 0) for each in (":const", name, value)]
            self._add("constants", words, f":const {_quoted_if_needed(name)} {value}")
        values: list[str | int] = []
        lines = []
        for label, data in asset.blocks:
            if label is not None:
                values += ":", label
                lines.append(f": {_quoted_if_needed(label)}\n")
            values += data
            for start in range(0, len(data), 16):
                row = " ".join(f"0x{byte:02X}" for byte in data[start : start + 16])
                lines.append(f"\t{row}\n")
        self._add(segment, [Word(value, passage, 0) for value in values], "".join(lines))

    def _add(self, segment: str, words: list[Word], text: str) -> None:
        self._words[segment] += words
        self._texts[segment].append(text)

    def count(self, size: int, place: Span) -> None:
        """Count a file that was read against the limit on all of them."""
        self.size += size
        if self.size > MAX_SOURCE_SIZE:
            message = f"the program is larger than the limit of {MAX_SOURCE_SIZE:,} bytes"
            raise FatalError(message, place)


def _quoted_if_needed(name: str) -> str:
    if not re.search(r'[\s"#]', name):
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
