"""What the window keeps for each ROM: flag registers, save states, and the state to resume.

Version 1, big-endian: the magic of the file's kind, a 16-bit version, the ROM's SHA-1, the content,
and the CRC-32 of everything before it. The content is the sixteen flag registers, or a snapshot.
"""

import hashlib
import zlib
from itertools import count
from pathlib import Path

from chip8.machine.machine import Machine
from chip8.storage.files import data_folder, read_bytes, replacing
from octo.errors import InputError

VERSION = 1
RESUME = "resume"  # The slot that holds the end of the last play.

_FLAGS_MAGIC = b"CHIP8FLAGS"
_STATE_MAGIC = b"CHIP8STATE"
_MAX_FILE_SIZE = 2**20


class _DamagedError(InputError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: the file is damaged: {cause}")


class Storage:
    """Each method may raise InputError. None ever replaces a file that it cannot read."""

    def __init__(self, rom: bytes) -> None:
        self._sha1 = hashlib.sha1(rom).digest()
        self.folder = data_folder() / "saves" / self._sha1.hex()

    def read_flags(self) -> bytes:
        return self._read(self.folder / "flags", _FLAGS_MAGIC) or bytes(16)

    def write_flags(self, flags: bytes) -> None:
        self._write(self.folder / "flags", _FLAGS_MAGIC, flags)

    def read_state(self, slot: int | str) -> bytes | None:
        """A snapshot that is known to open, or None for an empty slot."""
        return self._read(self.folder / f"{slot}.state", _STATE_MAGIC)

    def write_state(self, slot: int | str, snapshot: bytes) -> None:
        self._write(self.folder / f"{slot}.state", _STATE_MAGIC, snapshot)

    def _read(self, path: Path, magic: bytes) -> bytes | None:
        try:
            size = path.stat().st_size
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise InputError(f"{path}: cannot read it: {error.strerror}") from None
        if size > _MAX_FILE_SIZE:
            raise _DamagedError(path, "it is far too long")
        data = read_bytes(path)
        if not data.startswith(magic) or _sealed(data[:-4]) != data:
            raise _DamagedError(path, "it is truncated or altered")
        body = data[len(magic) : -4]
        version, sha1, content = int.from_bytes(body[:2]), body[2:22], body[22:]
        if version > VERSION:
            raise InputError(f"{path}: the file has version {version}; upgrade to open it")
        if sha1 != self._sha1:
            raise _DamagedError(path, "it belongs to another ROM")
        if magic == _FLAGS_MAGIC and len(content) != 16:
            raise _DamagedError(path, "there must be 16 flag registers")
        if magic == _STATE_MAGIC:
            try:
                Machine.restore(content)
            except ValueError as error:  # The file is whole, so its snapshot is a newer release's.
                raise InputError(f"{path}: {error}") from None
        return content

    def _write(self, path: Path, magic: bytes, content: bytes) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                self._read(path, magic)
            except _DamagedError:
                names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
                path.rename(next(name for name in names if not name.exists()))
        except OSError as error:
            raise InputError(f"{path}: cannot write it: {error.strerror}") from None
        with replacing(path) as file:
            file.write(_sealed(magic + VERSION.to_bytes(2) + self._sha1 + content))


def _sealed(body: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(4)
