"""The user's copy of the community's ROM database: each ROM's entry, by SHA-1."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from chip8.storage.files import data_folder, parse_json, read_bytes, replacing
from octo.errors import InputError
from octo.text import decode_text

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
    """Once, however many ROMs of a library ask, until the file changes."""
    stored = parse_json(decode_text(read_bytes(path)), str(path))
    if not isinstance(stored, dict) or not isinstance(stored.get("roms"), dict):
        raise InputError(f"{path}: this is not a stored ROM database")
    if stored.get("version") != VERSION:
        raise InputError(f"{path}: this release cannot read version {stored.get('version')}")
    roms: Mapping[str, Any] = stored["roms"]
    return roms


def store_roms(roms: Mapping[str, Any]) -> None:
    stored_path().parent.mkdir(parents=True, exist_ok=True)
    with replacing(stored_path()) as file:
        file.write(json.dumps({"version": VERSION, "roms": roms}).encode())
