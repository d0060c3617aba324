"""Folders, ZIPs and gzip files. Archives are read in memory, and never unpacked to disk."""

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from chip8.loading.files.kinds import (
    CARRIER_SUFFIXES,
    HEX_SUFFIXES,
    PROGRAM_SUFFIXES,
    ROM_SUFFIXES,
    SOURCE_SUFFIXES,
)
from chip8.storage.files import MAX_FILE_SIZE, read_bytes
from octo.errors import InputError
from octo.filetypes import opening_text
from octo.opcodes import MAX_ROM_SIZE


class Archive:
    """A ZIP file. Each method may raise InputError."""

    def __init__(self, file: Path | bytes, name: str) -> None:
        self.name = name
        self._file = file
        with self._opened() as archive:
            entries = archive.infolist()
        self.sizes = {entry.filename: entry.file_size for entry in entries if not entry.is_dir()}

    def programs(self) -> list[str]:
        """Its ROMs; failing those, its sources; then what may carry one, such as a GIF.

        So a game that comes with its source and a screenshot is one program.
        """
        # Dot files, as in __MACOSX, are what a file manager added.
        files = [name for name in self.sizes if not PurePosixPath(name).name.startswith(".")]
        for suffixes in (ROM_SUFFIXES + HEX_SUFFIXES, ("",), SOURCE_SUFFIXES, CARRIER_SUFFIXES):
            members = [member for member in files if self._is_program(member, suffixes)]
            if members:
                return sorted(members, key=str.casefold)
        return files if len(files) == 1 else []

    def read(self, member: str) -> bytes:
        with self._opened() as archive, archive.open(member) as file:
            data = file.read(MAX_FILE_SIZE + 1)
        return _within_limit(data, f"{self.name}/{member}")

    def _is_program(self, member: str, suffixes: tuple[str, ...]) -> bool:
        suffix = PurePosixPath(member).suffix.lower()
        if suffix == "" and suffix in suffixes:  # The oldest packs have PONG beside README.
            return 0 < self.sizes[member] <= MAX_ROM_SIZE and not opening_text(self.read(member))
        return suffix in suffixes

    @contextmanager
    def _opened(self) -> Iterator[ZipFile]:
        file = BytesIO(self._file) if isinstance(self._file, bytes) else self._file
        with _explained(self.name, "ZIP"), ZipFile(file) as archive:
            yield archive


def gunzip(data: bytes, name: str) -> bytes:
    with _explained(name, "gzip"), gzip.open(BytesIO(data)) as file:
        data = file.read(MAX_FILE_SIZE + 1)
    return _within_limit(data, name)


def _within_limit(data: bytes, name: str) -> bytes:
    if len(data) > MAX_FILE_SIZE:
        raise InputError(
            f"{name}: unpacked, it is larger than the limit of {MAX_FILE_SIZE:,} bytes"
        )
    return data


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
    try:
        return Path(file).is_dir() or (_is_zip(Path(file)) and len(programs_in(file)) > 1)
    except (InputError, OSError):
        return False  # Loading it will say what is wrong.


def programs_in(file: str, *, deep: bool = False) -> list[str]:
    """A ZIP's programs, or a folder's programs and ZIPs; with `deep`, its subfolders' too."""
    path = Path(file)
    if _is_zip(path):
        return [f"{file}/{member}" for member in Archive(path, file).programs()]
    if not os.access(path, os.R_OK) or not path.is_dir():
        raise InputError(f"{file}: this is not a folder that can be read")
    found = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if deep and not name.startswith(".")]
        found += [str(Path(folder, name)) for name in names if _is_program(Path(folder, name))]
    return sorted(found, key=str.casefold)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _is_program(path: Path) -> bool:
    if path.name.startswith(".") or not os.path.isfile(path):  # noqa: PTH113 (this never raises)
        return False
    if path.suffix:
        return path.suffix.lower() in (*PROGRAM_SUFFIXES, ".zip")
    try:  # The oldest packs have PONG beside README.
        data = read_bytes(path, MAX_ROM_SIZE)
    except InputError:
        return False
    return bool(data) and not opening_text(data)
