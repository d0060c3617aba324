"""What the window keeps for each ROM: flag registers, save states, and the state to resume.

Version 1, big-endian: the magic of the file's kind, a 16-bit version, the ROM's SHA-1, the content,
and the CRC-32 of everything before it. The content is the sixteen flag registers, or a snapshot.
"""

import hashlib
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chip8.machine.machine import Machine
from chip8.storage.documents import DamagedError, changing
from chip8.storage.files import data_folder, read_bytes, replacing
from octo.errors import InputError

VERSION = 1
RESUME = "resume"  # The slot that holds the end of the last play.

_FLAGS_MAGIC = b"CHIP8FLAGS"
_STATE_MAGIC = b"CHIP8STATE"
_MAX_FILE_SIZE = 2**20


class Saved(NamedTuple):
    content: bytes
    sha1: str  # Of the version of the game that made it.


def version_of(rom: bytes) -> str:
    return hashlib.sha1(rom).hexdigest()


def folder_of(sha1: str) -> Path:
    return data_folder() / "saves" / sha1


class Storage:
    """Each method may raise InputError. None ever replaces a file that it cannot read.

    A file that this version of the game lacks is sought among the `earlier` ones, newest first.
    """

    def __init__(self, rom: bytes, earlier: Sequence[str] = ()) -> None:
        self.sha1 = version_of(rom)
        self.folder = folder_of(self.sha1)
        self._versions = (self.sha1, *earlier)

    def read_flags(self, sha1: str | None = None) -> bytes:
        """By default this version's. An earlier one never sees a later one's, nor writes them."""
        versions = self._versions[self._versions.index(sha1 or self.sha1) :]
        saved = self._find(versions, "flags", _FLAGS_MAGIC)
        return saved.content if saved else bytes(16)

    def change_flags(self, changes: Mapping[int, int], sha1: str | None = None) -> None:
        """The other flags stay as the disk has them, which may be newer than any machine's."""
        sha1 = sha1 or self.sha1
        path = folder_of(sha1) / "flags"
        with changing(path, lambda: self._read(path, _FLAGS_MAGIC)):
            try:
                flags = self.read_flags(sha1)
            except DamagedError:  # An earlier version's, which stays as it is.
                flags = bytes(16)
            _write(path, _FLAGS_MAGIC, Saved(with_changes(flags, changes), sha1))

    def read_state(self, slot: int | str) -> Saved | None:
        """A snapshot that is known to open, or None for an empty slot."""
        return self._find(self._versions, f"{slot}.state", _STATE_MAGIC)

    def write_state(self, slot: int | str, state: Saved) -> None:
        path = self.folder / f"{slot}.state"
        with changing(path, lambda: self._read(path, _STATE_MAGIC)):
            _write(path, _STATE_MAGIC, state)

    def _find(self, versions: Sequence[str], name: str, magic: bytes) -> Saved | None:
        found = (self._read(folder_of(sha1) / name, magic) for sha1 in versions)
        return next(filter(None, found), None)

    def _read(self, path: Path, magic: bytes) -> Saved | None:
        try:
            size = path.stat().st_size
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise InputError(f"{path}: cannot read it: {error.strerror}") from None
        if size > _MAX_FILE_SIZE:
            raise DamagedError(path, "it is far too long")
        data = read_bytes(path)
        if not data.startswith(magic) or _sealed(data[:-4]) != data:
            raise DamagedError(path, "it is truncated or altered")
        body = data[len(magic) : -4]
        version, sha1, content = int.from_bytes(body[:2]), body[2:22].hex(), body[22:]
        if version > VERSION:
            raise InputError(f"{path}: the file has version {version}; upgrade to open it")
        if sha1 not in self._versions:
            raise DamagedError(path, "it belongs to another ROM")
        if magic == _FLAGS_MAGIC and len(content) != 16:
            raise DamagedError(path, "there must be 16 flag registers")
        if magic == _STATE_MAGIC:
            try:
                Machine.restore(content)
            except ValueError as error:  # The file is whole, so its snapshot is a newer release's.
                raise InputError(f"{path}: {error}") from None
        return Saved(content, sha1)


def with_changes(flags: bytes, changes: Mapping[int, int]) -> bytes:
    return bytes(changes.get(index, flag) for index, flag in enumerate(flags))


def _write(path: Path, magic: bytes, saved: Saved) -> None:
    with replacing(path) as file:
        file.write(_sealed(magic + VERSION.to_bytes(2) + bytes.fromhex(saved.sha1) + saved.content))


def _sealed(body: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(4)
