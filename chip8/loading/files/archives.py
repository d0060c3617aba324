"""Folders, ZIPs and gzip files. Archives are read in memory, and never unpacked to disk."""

import gzip
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from chip8.loading.files.kinds import (
    CARRIER_SUFFIXES,
    PROGRAM_SUFFIXES,
    ROM_SUFFIXES,
    SOURCE_SUFFIXES,
    WRAPPED_SUFFIXES,
)
from chip8.storage.files import MAX_FILE_SIZE, read_bytes
from octo.errors import InputError
from octo.filetypes import included_names, opening_text
from octo.opcodes import MAX_ROM_SIZE
from octo.text import decode_or_none

_MOST_SOURCES, _LARGEST_SOURCE = 30, 2**20  # So much is searched for `:include`.
_SMALL_STEP = 32  # So few bytes of bzip2 may unpack to 46 MB, and a few hundred to gigabytes.


class Archive:
    """An open ZIP file. Each method may raise InputError."""

    def __init__(self, file: Path | BytesIO, name: str) -> None:
        self.name = name
        with _explained(name, "ZIP"):
            self._zip = ZipFile(file)
        # Old tools for Windows write backslashes.
        named = ((entry.filename.replace("\\", "/"), entry) for entry in self._zip.infolist())
        self.members = {
            str(PurePosixPath(name)): entry for name, entry in named if name.rpartition("/")[2]
        }

    def programs(self) -> list[str]:
        """Its ROMs; failing those, its sources; then what may carry one, such as a GIF.

        So a game that comes with its source and a screenshot is one program.
        """
        # Hidden files and folders, such as .git, are what some tool added.
        files = [name for name in self.members if not re.search(r"(^|/)\.[^./]", name)]
        suffixes = {name: PurePosixPath(name).suffix.lower() for name in files}
        kinds = [ROM_SUFFIXES + WRAPPED_SUFFIXES, ("",), SOURCE_SUFFIXES, CARRIER_SUFFIXES]
        if sources := [name for name in files if suffixes[name] in SOURCE_SUFFIXES]:
            # What a source includes is part of it, and so is a .bin or a file without an extension.
            kinds[:2] = [tuple(set(kinds[0]) - {".bin"})]
            included = set().union(*map(self._included_by, sources[:_MOST_SOURCES]))
            files = [name for name in files if PurePosixPath(name).name.lower() not in included]
        for kind in kinds:
            members = [name for name in files if suffixes[name] in kind]
            if found := [name for name in members if suffixes[name] or self._is_rom(name)]:
                return sorted(found, key=str.casefold)
        return files if len(files) == 1 else []

    def read(self, member: str) -> bytes:
        """zipfile stops at the stated size, but first unpacks all of each step that it reads."""
        entry = self.members[member]
        _check_size(entry.file_size, f"{self.name}/{member}")
        step = 4096 if entry.compress_type in (ZIP_STORED, ZIP_DEFLATED) else _SMALL_STEP
        with _explained(self.name, "ZIP"), self._zip.open(entry) as file:
            vars(file)["MIN_READ_SIZE"] = step
            return b"".join(iter(lambda: file.read(step), b""))

    def _included_by(self, source: str) -> set[str]:
        is_small = self.members[source].file_size <= _LARGEST_SOURCE
        return included_names(decode_or_none(self.read(source)) or "") if is_small else set()

    def _is_rom(self, member: str) -> bool:
        """The oldest packs have PONG beside README."""
        fits = 0 < self.members[member].file_size <= MAX_ROM_SIZE
        return fits and not opening_text(self.read(member))


def gunzip(data: bytes, name: str) -> bytes:
    with _explained(name, "gzip"), gzip.open(BytesIO(data)) as file:
        data = file.read(MAX_FILE_SIZE + 1)
    _check_size(len(data), name)
    return data


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_SIZE:
        raise InputError(
            f"{name}: unpacked, it is larger than the limit of {MAX_FILE_SIZE:,} bytes"
        )


@contextmanager
def _explained(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError:  # What zipfile raises for a password, or a method that it lacks.
        raise InputError(
            f"{name}: this {kind} file has a password or a rare compression; unpack it first"
        ) from None
    except Exception as error:  # Each method of compression has exceptions of its own.
        raise InputError(f"{name}: this {kind} file is damaged or cut short: {error}") from None


def is_collection(file: str) -> bool:
    """A folder, or a ZIP of several programs."""
    path = Path(file)
    try:
        is_zip = path.suffix.lower() == ".zip" and path.is_file()
        return len(Archive(path, file).programs()) > 1 if is_zip else path.is_dir()
    except (InputError, OSError):
        return False  # Loading it will say what is wrong.


def is_program(path: Path) -> bool:
    if path.name.startswith(".") or not os.path.isfile(path):  # noqa: PTH113 (this never raises)
        return False
    if path.suffix:
        return path.suffix.lower() in (*PROGRAM_SUFFIXES, ".zip")
    try:  # The oldest packs have PONG beside README.
        data = read_bytes(path, MAX_ROM_SIZE)
    except InputError:
        return False
    return bool(data) and not opening_text(data)
