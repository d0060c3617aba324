"""From a command's FILE to its bytes: a file, one in an archive, `-` or a bundled game's name."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from chip8.loading.files.kinds import TAPE_SUFFIX, Kind, kind_of
from chip8.storage.files import MAX_FILE_SIZE, read_bytes
from octo.errors import InputError
from octo.filetypes import decode_text
from octo.text import closest

if TYPE_CHECKING:
    from chip8.loading.files.archives import Archive

STANDARD_INPUT = "<stdin>"
MAX_TAPE_SIZE = 128 * 2**20

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")  # The second is an empty archive's.
_GZIP_SIGNATURE = b"\x1f\x8b\x08"

DEFAULT_GAME = "mini_lights_out"

_PACKAGE = Path(__file__).parents[2]
# An install holds them inside the package; a checkout, beside it.
_FOLDER = _PACKAGE / "games" if (_PACKAGE / "games").is_dir() else _PACKAGE.parent / "games"


@dataclass(frozen=True)
class RawInput:
    """A file that has been found, read and unpacked, but not yet parsed."""

    name: str  # For messages.
    path: Path | None  # On disk, so an archive's for what came out of one. None for `-`.
    data: bytes = field(repr=False)
    inner_name: str = ""  # Its path inside a ZIP, or a gzip's name without `.gz`.
    archive: "Archive | None" = None

    @property
    def filename(self) -> PurePosixPath:
        return PurePosixPath(Path(self.inner_name or self.name).name)

    @property
    def suffix(self) -> str:
        return self.filename.suffix.lower()

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.data, self.suffix)

    @cached_property
    def text(self) -> str:
        """Raises InputError if the file is not text."""
        return decode_text(self.data, self.name)

    def beside(self, name: str) -> "RawInput | None":
        """Another file, by its path from this one's folder, in any case of letters."""
        if name.lower() == self.filename.name.lower() or not (self.archive or self.path):
            return None
        path = Path(os.path.normpath(self.folder / name))
        if self.archive:
            member = _in_any_case(path.as_posix(), self.archive.members)
            return _member(self.archive, member, self.path) if member else None
        path = path.with_name(_in_any_case(path.name, self._neighbours) or path.name)
        # Unlike Path's, this test does not raise for a name that is too long.
        return RawInput(str(path), path, read_bytes(path)) if os.path.isfile(path) else None  # noqa: PTH113

    @property
    def folder(self) -> Path:
        """On disk, or inside the archive."""
        return Path(self.inner_name if self.archive else self.name).parent

    @cached_property
    def _neighbours(self) -> list[str]:
        with suppress(OSError):
            return os.listdir(self.folder)  # noqa: PTH208 (a large folder is much quicker)
        return []

    def option_files(self) -> Iterator["RawInput"]:
        """For game.ch8, those of game.json, game.octo.rc and .octo.rc that lie beside it."""
        names = [self.filename.stem + ending for ending in (".json", ".octo.rc")]
        return filter(None, map(self.beside, [*names, ".octo.rc"]))


def _in_any_case(name: str, names: Collection[str]) -> str:
    alike = (each for each in names if each.lower() == name.lower())
    return name if name in names else min(alike, default="")


def read_raw(file: str) -> RawInput:
    path, member = (None, "") if file == "-" else _find(file)
    name = str(path or STANDARD_INPUT)
    if path and (member or path.suffix.lower() == ".zip") and path.is_file():
        return _from_zip(path, name, path, member)  # A pack may be far larger than any program.
    limit = MAX_TAPE_SIZE if name.lower().endswith(TAPE_SUFFIX) else MAX_FILE_SIZE
    data = read_bytes(path or "-", limit)
    if data.startswith(_ZIP_SIGNATURES):
        return _from_zip(BytesIO(data), name, path, member)
    if data.startswith(_GZIP_SIGNATURE):
        from chip8.loading.files.archives import gunzip

        inner = Path(name).stem if name.lower().endswith(".gz") else Path(name).name
        return RawInput(name, path, gunzip(data, name), inner)
    return RawInput(name, path, data)


def _from_zip(content: Path | BytesIO, name: str, path: Path | None, member: str) -> RawInput:
    from chip8.loading.files.archives import Archive

    archive = Archive(content, name)
    if member in archive.members:
        return _member(archive, member, path)
    programs = archive.programs()
    if not programs:
        raise InputError(f"{name}: this ZIP holds no program")
    if member:
        longer = (program for program in programs if program.lower().startswith(member.lower()))
        meant = next(longer, None) or closest(member, programs)
        hint = f"; did you mean '{meant}'?" if meant else ""
        raise InputError(f"{name}: there is no '{member}' in this ZIP{hint}")
    if len(programs) > 1:
        raise InputError(
            f"{name}: this ZIP holds {len(programs):,} programs; name one, as in "
            f"'{name}/{programs[0]}', or open them all with `chip8 play`"
        )
    return _member(archive, programs[0], path)


def _member(archive: "Archive", member: str, path: Path | None) -> RawInput:
    return RawInput(f"{archive.name}/{member}", path, archive.read(member), member, archive)


def _find(file: str) -> tuple[Path, str]:
    """The file of that name, else the ZIP and the name inside it, else the bundled game."""
    path = Path(file)
    if os.path.lexists(file) and not os.path.isdir(file):  # noqa: PTH112 (this never raises)
        return path, ""
    for parent in path.parents:
        if parent.suffix.lower() == ".zip" and os.path.isfile(parent):  # noqa: PTH113
            return parent, path.relative_to(parent).as_posix()
    if game := bundled_games().get(file.lower().replace("-", "_")):
        return game, ""
    if os.path.isdir(file):  # noqa: PTH112
        raise InputError(f"{file}: this is a folder; name a source, ROM or cartridge in it")
    raise InputError(f"{file}: {_why_missing(file)}")


def _why_missing(file: str) -> str:
    path = Path(file)
    try:
        similar = path.name and closest(path.name, [each.name for each in path.parent.iterdir()])
    except OSError as error:
        return f"cannot read it: {error.strerror}"
    meant = path.with_name(similar) if similar else closest(path.stem, bundled_games())
    if meant:
        return f"there is no such file; did you mean '{meant}'?"
    hint = "" if path.suffix or path.name != file else " or bundled game (see `chip8 games`)"
    return f"there is no such file{hint}"


def bundled_games() -> dict[str, Path]:
    """Each game's source by name, the default first."""
    sources = sorted(_FOLDER.glob("*.8o"), key=lambda path: (path.stem != DEFAULT_GAME, path.stem))
    return {path.stem: path for path in sources}
