"""ZIP and gzip files, read in memory: nothing is unpacked to disk."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from chip8.loading.kinds import (
    CARRIER_SUFFIXES,
    HEX_SUFFIXES,
    ROM_SUFFIXES,
    SOURCE_SUFFIXES,
    opening_text,
)
from chip8.storage.files import MAX_FILE_SIZE
from octo.errors import InputError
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
