"""What the window keeps for each game: flag registers, save states, and the state to resume.

Version 1, big-endian: the magic of the file's kind, a 16-bit version, the ROM's SHA-1, the content,
and the CRC-32 of everything before it. The content is the sixteen flag registers, or a snapshot.
A game's identity has a folder like a ROM's, under the SHA-1 of `id:` and the identity.
"""

import hashlib
import os
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from chip8.machine.machine import Machine
from chip8.machine.platforms import LARGEST_MEMORY
from chip8.storage.documents import DamagedError, changing
from chip8.storage.files import data_folder, read_bytes, replacing
from octo.errors import InputError

VERSION = 1
RESUME = "resume"  # The slot that holds the end of the last play.

_FLAGS_MAGIC = b"CHIP8FLAGS"
_STATE_MAGIC = b"CHIP8STATE"
_MAX_FILE_SIZE = LARGEST_MEMORY + 2**20


class Saved(NamedTuple):
    content: bytes
    sha1: str  # Of the version of the game that made it.
    time: float = 0  # When it was written, in seconds since 1970.

    @property
    def is_flags(self) -> bool:
        return len(self.content) == 16


def version_of(rom: bytes) -> str:
    return hashlib.sha1(rom).hexdigest()


def folder_of(sha1: str) -> Path:
    return data_folder() / "saves" / sha1


class Storage:
    """Each method may raise InputError. None ever replaces a file that it cannot read.

    A file that this version of the game lacks is sought among the `earlier` ones, newest first.
    The flags are also kept under the game's `identity`, where its next version will find them.

    Each write is told which contents the machine has `seen`, by reading or writing them in its own
    past. Any other content is kept as an earlier save before it is replaced.
    """

    def __init__(self, rom: bytes, earlier: Sequence[str] = (), identity: str = "") -> None:
        self.sha1 = version_of(rom)
        self.folder = folder_of(self.sha1)
        self._versions = (self.sha1, *earlier)
        name = f"id:{identity}".encode(errors="surrogatepass")
        self._homes = (version_of(name), self.sha1) if identity else (self.sha1,)  # Of the flags.

    def read_flags(self, sha1: str | None = None) -> bytes:
        """By default this version's. An earlier one never sees a later one's, nor writes them."""
        versions = self._versions[self._versions.index(sha1 or self.sha1) :]
        saved = (versions[0] == self.sha1 and self._own_flags()) or self._find(versions, "flags")
        return saved.content if saved else bytes(16)

    def write_flags(self, flags: Saved, seen: Collection[bytes] = ()) -> None:
        for home in self._homes if flags.sha1 == self.sha1 else [flags.sha1]:
            self._replace(folder_of(home) / "flags", flags._replace(sha1=home), seen)

    def pass_flags_on(self) -> None:
        """Let the next version find flags that are so far stored only under this ROM's SHA-1."""
        home, flags = self._homes[0], self._own_flags()
        if flags and flags.content != getattr(self._find([home], "flags"), "content", None):
            self._replace(folder_of(home) / "flags", flags._replace(sha1=home), ())

    def read_state(self, slot: int | str) -> Saved | None:
        """A snapshot that is known to open, or None for an empty slot."""
        return self._find(self._versions, f"{slot}.state")

    def write_state(self, slot: int | str, state: Saved, seen: Collection[bytes] = ()) -> None:
        self._replace(self.folder / f"{slot}.state", state, seen)

    def earlier_saves(self) -> list[Saved]:
        """Flags and states that have been replaced, the newest first. Damaged ones are left out."""
        found: dict[bytes, Saved] = {}
        for sha1 in {*self._homes, *self._versions}:
            for path in folder_of(sha1).glob("earlier/*"):
                with suppress(InputError):
                    found |= {saved.content: saved for saved in [self._read(path)] if saved}
        return sorted(found.values(), key=lambda saved: -saved.time)

    def _own_flags(self) -> Saved | None:
        found = filter(None, (self._find([home], "flags") for home in self._homes))
        return max(found, key=lambda saved: saved.time, default=None)

    def _find(self, versions: Sequence[str], name: str) -> Saved | None:
        return next(filter(None, (self._read(folder_of(sha1) / name) for sha1 in versions)), None)

    def _replace(self, path: Path, saved: Saved, seen: Collection[bytes]) -> None:
        with changing(path, lambda: self._read(path)):
            if (old := self._read(path)) and old.content not in (*seen, saved.content):
                kept = path.parent / "earlier" / f"{version_of(old.content)[:12]}.{path.name}"
                kept.parent.mkdir(exist_ok=True)
                _write(kept, old)
                os.utime(kept, (old.time, old.time))
            _write(path, saved)

    def _read(self, path: Path) -> Saved | None:
        magic = _STATE_MAGIC if path.suffix == ".state" else _FLAGS_MAGIC
        try:
            status = path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise InputError(f"{path}: cannot read it: {error.strerror}") from None
        if status.st_size > _MAX_FILE_SIZE:
            raise DamagedError(path, "it is far too long")
        data = read_bytes(path, _MAX_FILE_SIZE)
        if not data.startswith(magic) or _sealed(data[:-4]) != data:
            raise DamagedError(path, "it is truncated or altered")
        body = data[len(magic) : -4]
        version, sha1, content = int.from_bytes(body[:2]), body[2:22].hex(), body[22:]
        if version > VERSION:
            raise InputError(f"{path}: the file has version {version}; upgrade to open it")
        if sha1 not in (*self._homes, *self._versions):
            raise DamagedError(path, "it belongs to another ROM")
        if magic == _FLAGS_MAGIC and len(content) != 16:
            raise DamagedError(path, "there must be 16 flag registers")
        if magic == _STATE_MAGIC:
            try:
                Machine.restore(content)
            except ValueError as error:  # The file is whole, so its snapshot is a newer release's.
                raise InputError(f"{path}: {error}") from None
        return Saved(content, sha1, status.st_mtime)


def _write(path: Path, saved: Saved) -> None:
    magic = _FLAGS_MAGIC if saved.is_flags else _STATE_MAGIC
    with replacing(path) as file:
        file.write(_sealed(magic + VERSION.to_bytes(2) + bytes.fromhex(saved.sha1) + saved.content))


def _sealed(body: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(4)
