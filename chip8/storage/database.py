"""The user's copy of the community's ROM database: each ROM's entry, by SHA-1."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from chip8.storage.documents import DamagedError, read_document
from chip8.storage.files import MAX_FILE_SIZE, data_folder, replacing

VERSION = 1


def stored_path() -> Path:
    return data_folder() / "database.json"


def stored_roms() -> Mapping[str, Any] | None:
    """Each ROM's entry by SHA-1, or None if no database is stored."""
    path = stored_path()
    if not path.exists():
        return None
    status = path.stat()
    return _read(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _read(path: Path, _stamp: object) -> Mapping[str, Any]:
    """The file is read again only when its stamp changes, since a library asks for every ROM."""
    roms = read_document(path, VERSION, MAX_FILE_SIZE).get("roms")
    if not isinstance(roms, dict):
        raise DamagedError(path, "it lists no ROMs")
    return roms


def store_roms(roms: Mapping[str, Any]) -> None:
    stored_path().parent.mkdir(parents=True, exist_ok=True)
    with replacing(stored_path()) as file:
        file.write(json.dumps({"version": VERSION, "roms": roms}).encode())
