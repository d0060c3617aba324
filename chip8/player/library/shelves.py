"""What the library lists: the games below some folders, each ROM once, and the search in them."""

import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from chip8.loading.files.archives import Archive, is_program
from chip8.loading.files.kinds import HEX_SUFFIXES, ROM_SUFFIXES, SOURCE_SUFFIXES
from chip8.loading.settings.about import About
from chip8.player.library.previews import Preview
from octo.errors import InputError
from octo.opcodes import MAX_ROM_SIZE

_MOST_FILES = 200_000  # That are looked at below one folder, which may be a whole disk.


class Entry(NamedTuple):
    file: str
    title: str  # From the file's name, in lower case.
    checksum: tuple[int, int] | None  # The ROM's size and CRC-32, if the file is a plain ROM.
    is_doubtful: bool  # Most GIFs hold no game, and most sources deep in a pack repeat a ROM.

    @classmethod
    def of(
        cls, file: str, checksum: tuple[int, int] | None = None, is_doubtful: bool = False
    ) -> "Entry":
        return cls(file, About.from_name(file).title.casefold(), checksum, is_doubtful)


class Scan:
    """Finds the games below a folder, or in a ZIP, a few files at a time."""

    def __init__(self, folder: str, earlier: "Scan | None") -> None:
        self._walk = islice(_walk(folder), _MOST_FILES)
        self._found: list[Entry] = []
        self.is_done: bool = False
        # An earlier scan's games stay until this one has ended, so that the list does not jump.
        self.entries: list[Entry] = earlier.entries if earlier and earlier.is_done else self._found

    def advance(self, count: int) -> None:
        batch = list(islice(self._walk, count))
        self._found += filter(None, batch)
        if len(batch) < count:
            self.entries, self.is_done = self._found, True


def _walk(root: str) -> Iterator[Entry | None]:
    """None stands for each folder and each file that is no game, since those take time too."""
    yield from _entries(Path(root), is_deep=False)
    visited: set[str] = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:  # Links may form a circle.
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield None
        for name in sorted(names, key=str.casefold):
            yield from _entries(Path(folder, name), is_deep=folder != root)


def _entries(path: Path, *, is_deep: bool) -> list[Entry | None]:
    def entry(file: str, checksum: tuple[int, int] | None) -> Entry:
        suffix = os.path.splitext(file)[1].lower()  # noqa: PTH122 (a Path is several times slower)
        is_rom = suffix in ("", *ROM_SUFFIXES)
        is_certain = is_rom or suffix in HEX_SUFFIXES or (suffix in SOURCE_SUFFIXES and not is_deep)
        return Entry.of(file, checksum if is_rom else None, not is_certain)

    with suppress(InputError, OSError):
        if not is_program(path):
            return [None]
        if path.suffix.lower() == ".zip":
            archive = Archive(path, str(path))
            members = ((f"{path}/{name}", archive.members[name]) for name in archive.programs())
            return [entry(file, (its.file_size, its.CRC)) for file, its in members]
        with path.open("rb") as stream:
            data = stream.read(MAX_ROM_SIZE + 1)
        checksum = (len(data), zlib.crc32(data)) if len(data) <= MAX_ROM_SIZE else None
        return [entry(str(path), checksum)]
    return [Entry.of(str(path), is_doubtful=is_deep)]  # Its tile will say what is wrong.


def games_among(
    entries: Iterable[Entry], previews: Mapping[str, Preview], query: str = ""
) -> list[str]:
    """The files that match the query, the best first, and only one of all copies of a ROM."""
    query, ranked = " ".join(query.casefold().split()), []
    for entry in entries:
        preview = previews.get(entry.file)
        if entry.is_doubtful and (not preview or preview.problem):
            continue
        if (rank := _rank(entry, preview, query) if query else 0) is not None:
            # Of two copies, the longer name is the one that credits the author.
            order = rank, entry.is_doubtful, entry.title, -len(os.path.basename(entry.file))  # noqa: PTH119
            ranked.append((order, entry.file, entry.checksum or (preview and preview.checksum)))
    firsts: dict[object, tuple[int, str, str]] = {}
    for (rank, _, title, _), file, checksum in sorted(ranked, key=lambda each: each[0]):
        firsts.setdefault(checksum or file, (rank, title, file))
    return [file for _, _, file in sorted(firsts.values())]


def _rank(entry: Entry, preview: Preview | None, query: str) -> int | None:
    """Lowest for the whole title, then for its start, for a part of it, and for any other fact."""
    facts, titles = [entry.file.rpartition(os.sep)[2]], [entry.title]
    if preview:
        about, platform = preview.about, preview.platform
        facts += [about.title, about.author, about.year]
        facts += [platform.name, platform.title] if platform else []
        titles.append(about.title.casefold())
    text = " ".join(facts).casefold()
    if not all(word in text for word in query.split()):
        return None
    return min(3 - (query in each) - each.startswith(query) - (query == each) for each in titles)


def places() -> list[str]:
    """Folders from which to start browsing."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (this never raises)
    drives = [f"{letter}:\\" for letter in ascii_uppercase[2:]] if os.name == "nt" else []
    found = [os.path.realpath(os.curdir), str(home), str(home / "Downloads"), *drives]
    return list(filter(os.path.exists, found))


def completions(typed: str) -> tuple[list[str], list[str]]:
    """The folders and the games whose paths start with the text, after the folder that it names."""
    parent, start = os.path.split(os.path.expanduser(typed))  # noqa: PTH111 (this never raises)
    parent = os.path.abspath(parent)  # noqa: PTH100 (keeps symbolic links)
    _, folders, files = next(os.walk(parent), ("", [], []))

    def starting(names: list[str]) -> list[Path]:
        shown = (name for name in names if name.casefold().startswith(start.casefold()))
        visible = (name for name in shown if start or not name.startswith("."))
        return [Path(parent, name) for name in sorted(visible, key=str.casefold)]

    itself = [parent] if not start and os.path.isdir(parent) else []  # noqa: PTH112 (never raises)
    games = filter(is_program, starting(files) if start else [])
    return [*itself, *map(str, starting(folders))], list(map(str, games))
