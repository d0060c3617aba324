"""Everything that one assembly reads: its files, and their words in the order to assemble them."""

import errno
import os
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Protocol, TypedDict

from octo.assembler.assets import Asset
from octo.assembler.limits import (
    MAX_INCLUDED_DATA,
    MAX_INCLUDES,
    MAX_SOURCE_SIZE,
    MAX_WORDS,
    ORIGINS,
)
from octo.assembler.source import FatalError, Source, SourceError, Span
from octo.assembler.words import Passage, Word, value_of
from octo.errors import Diagnostic
from octo.opcodes import ORIGIN
from octo.program import KIT, Location
from octo.text import did_you_mean

# The preprocessor's directives, as a regular expression.
DIRECTIVES = "include|segment|if|unless|else|end|dump-options|config|pointer16|origin"
DIRECTIVE_WORDS = [f":{name}" for name in DIRECTIVES.split("|")]
# In the order of assembly. The assets' constants come first, so that any code can use them.
_SEGMENTS = ("constants", "code", "data")

Sheet = tuple[list[str], list[str], Span]  # A picture's labels counted in eights, and in sprites.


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


class Options(TypedDict, total=False):
    defines: Iterable[str]  # The names that `:if` finds set.
    preprocess: bool  # If false, `:include`, `:if` and the rest are ordinary names.
    target: Target | None  # Such as a `chip8.Platform`. Instructions and sizes it lacks are errors.
    origin: int | None  # Where the ROM loads: by default the target's, `:origin`'s, or 0x200.
    plane_count: int | None  # How many planes `plane` may select: by default the target's, or 2.
    check_target: bool  # If false, the target only gives the origin and the planes.
    may_overflow: bool  # Only to measure a program: addresses out of reach are no errors.
    # Settings belong to `chip8`, which `octo` may not import. So `chip8` passes these functions.
    check_option: Callable[[str, object], None]  # Raises ValueError for a bad one in `:config`.
    target_for: Callable[[Mapping[str, object]], Target | None]  # Given the options in `:config`.


class Project:
    def __init__(self, main_file: Source, path: Path | None, given: Options) -> None:
        self.main_file = main_file
        self.path = path  # None for bare text, which may include only the kit.
        self.given = given  # By the caller. `options` are those that the source itself states.
        self.target = given.get("target")
        if self.target is not None and not hasattr(self.target, "extensions"):
            example = "chip8.Platform.named('vip')"
            raise TypeError(f"target must be a platform, such as {example}, not {self.target!r}")
        if (origin := given.get("origin")) is not None and origin not in ORIGINS:
            raise ValueError(f"origin must be from 0 to 0x{ORIGINS[-1]:X}, not {origin!r}")
        defines = given.get("defines", ())
        self._first_defines = {defines} if isinstance(defines, str) else set(defines)
        self.restart()

    def restart(self) -> None:
        """Forget all that has been read."""
        self.defines = set(self._first_defines)  # The names that `:if` finds set so far.
        # Each file being read, with the names that were set when it was opened. A file may include
        # itself if those have changed since, because an include guard will then stop it.
        self.open_files = [(os.path.realpath(self.path or ""), set(self.defines))]
        self.own_names: set[str] = set()  # Directives that the program defines as names.
        self.mistakes: list[SourceError] = []
        self.remarks: list[Diagnostic] = []  # Warnings and notes.
        self.origins: list[tuple[int, Span]] = []  # What each `:origin` says.
        self.columns_in_eights = True  # How to number the columns of a sheet that does not say.
        self.unsettled_sheets: list[Sheet] = []  # Those whose labels depend on that.
        self.sources = {self.main_file.name: self.main_file}
        self._words: dict[str, list[Word]] = {segment: [] for segment in _SEGMENTS}
        self._texts: dict[str, list[str]] = {segment: [] for segment in _SEGMENTS}
        self.options: dict[str, object] = {}  # Octo's emulator settings, from `:config`.
        self.size = len(self.main_file.data or self.main_file.text)
        self._data_size = 0
        self.asset_files: dict[Location, str] = {}  # By the place of each `:include`.
        # What the preprocessor took out of the text, which an editor still shows.
        self.directives: list[Span] = []
        self.includes: list[tuple[Span, Path]] = []
        self.assets: dict[Passage, Asset] = {}  # By the passage that all of an asset's words have.
        self.tested_names: list[Span] = []
        self.skipped: list[Span] = []

    def include(self, quoted: Span, folder: Path | None) -> tuple[Path, bytes]:
        """Find and read the file that an `:include` in this folder names."""
        if len(self.includes) == MAX_INCLUDES:
            raise FatalError(f"there are more includes than the limit of {MAX_INCLUDES:,}", quoted)
        name = quoted.text[1:-1].replace("\\", "/")
        if not (places := _places(name, folder)):
            message = "only a file on disk can include others, not a cartridge or a pipe"
            raise SourceError(message, quoted)
        path = next(filter(os.path.exists, places), places[0])
        self.includes.append((quoted, path))
        try:
            data = self.read(path)
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else "it is not a valid name"
            if isinstance(error, FileNotFoundError):
                reason = f"there is no such file{_hint(name, path)}"
            raise SourceError(f"cannot include {quoted.text}: {reason}", quoted) from None
        self.count(len(data), quoted)
        return path, data

    def read(self, path: Path) -> bytes:
        if path.exists() and not path.is_file():  # A device or pipe might never end.
            raise OSError(errno.EINVAL, "it is not a file")
        with path.open("rb") as file:
            return file.read(MAX_SOURCE_SIZE + 1)

    @property
    def origin(self) -> int:
        if (origin := self.given.get("origin")) is not None:
            return origin
        if self.target:
            return self.target.origin
        return self.origins[0][0] if self.origins else ORIGIN

    @property
    def plane_count(self) -> int:
        return self.given.get("plane_count") or (self.target.plane_count if self.target else 2)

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

    def add_generated(self, segment: str, text: str, passage: Passage) -> None:
        """Add the text that a directive stands for. Messages about it will point at the passage."""
        words = Passage(Source("", text).whole).split()
        self._add(segment, [Word(word.value, passage, 0) for word in words], text)

    def add_asset(self, segment: str, asset: Asset, file: str, place: Span) -> None:
        """Add labelled bytes, as if they were written in the place of a directive's name."""
        self._data_size += sum(len(data) for _, data in asset.blocks)
        if self._data_size > MAX_INCLUDED_DATA:
            message = f"more data is included than the limit of {MAX_INCLUDED_DATA:,} bytes"
            raise FatalError(message, place)
        passage = Passage(place)
        self.asset_files[place.location] = file
        if asset.layout or asset.blocks[0][0]:  # A binary file has no label, and may be anything.
            self.assets[passage] = asset
        for name, value in asset.constants.items():
            self.add_generated("constants", f":const {_quoted_if_needed(name)} {value}", passage)
        lines = []
        for label, data in asset.blocks:
            if label is not None:
                lines.append(f": {_quoted_if_needed(label)}\n")
            for start in range(0, len(data), 16):
                row = data[start : start + 16].hex(" ").upper().replace(" ", " 0x")
                lines.append(f"\t0x{row}\n")
        self.add_generated(segment, "".join(lines), passage)

    def _add(self, segment: str, words: list[Word], text: str) -> None:
        self._words[segment] += words
        self._texts[segment].append(text)

    def count(self, size: int, place: Span) -> None:
        """Count a file that was read against the limit on all of them."""
        self.size += size
        if self.size > MAX_SOURCE_SIZE:
            message = f"the program is larger than the limit of {MAX_SOURCE_SIZE:,} bytes"
            raise FatalError(message, place)


def source_name(path: Path) -> str:
    """The path without `..`, unless a symbolic link makes that a different file."""
    tidy = os.path.normpath(path)
    return tidy if os.path.realpath(tidy) == os.path.realpath(path) else str(path)


def _places(name: str, folder: Path | None) -> list[Path]:
    """Where to look: beside the including file, in npm's `node_modules` folders, and in the kit."""
    in_kit = [KIT.parent / name] if re.fullmatch(r"kit/\w+\.8o", name) else []
    if folder is None:  # So a stranger's cartridge can read none of the user's files.
        return in_kit
    above = [Path(*[".."] * steps) for steps in range(len(folder.resolve().parts))]
    return [folder / name, *(folder / up / "node_modules" / name for up in above), *in_kit]


def _hint(name: str, path: Path) -> str:
    if name.startswith("@"):
        package = "/".join(name.split("/")[:2])
        return f" here or in node_modules; has 'npm install {package}' been run?"
    folder = KIT if name.startswith("kit/") else path.parent
    return did_you_mean(path.name, (neighbour.name for neighbour in folder.glob("*")))


def _quoted_if_needed(name: str) -> str:
    if not re.search(r'[\s"#]', name) and value_of(name) == name:
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
