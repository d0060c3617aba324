"""Stored files that several windows may change at once, and the small JSON ones among them."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from chip8.storage.files import data_folder, parse_json, read_bytes, replacing
from octo.errors import InputError
from octo.filetypes import decode_text

Document = dict[str, Any]

_PATIENCE_SECONDS = 3


class DamagedError(InputError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: the file is damaged: {cause}")


@contextmanager
def changing(path: Path, read: Callable[[], object]) -> Iterator[None]:
    """Keep other windows out while a file is read and replaced.

    If `read` finds it damaged, it is set aside first. Any other complaint leaves it alone.
    """
    from filelock import FileLock, Timeout  # It is slow to import, and most commands only read.

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(data_folder() / "lock", timeout=_PATIENCE_SECONDS):
            try:
                read()
            except DamagedError:
                names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
                path.rename(next(name for name in names if not name.exists()))
            yield
    except Timeout:
        raise InputError(f"{path}: cannot write it: another window is still writing") from None
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None


def read_document(path: Path, version: int, limit: int = 2**20) -> Document:
    """The content of a versioned JSON file, less its version. A missing file counts as empty."""
    if not os.path.isfile(path):  # noqa: PTH113 (this never raises)
        return {}
    data = read_bytes(path, limit)
    try:
        content = parse_json(decode_text(data, path), str(path))
    except InputError:
        raise DamagedError(path, "it is not valid JSON") from None
    if not isinstance(content, dict) or type(content.get("version")) is not int:
        raise DamagedError(path, "it has no version")
    if (found := content.pop("version")) > version:
        raise InputError(f"{path}: the file has version {found}; upgrade to open it")
    return content


def write_document(path: Path, version: int, content: Document) -> None:
    with replacing(path) as file:
        file.write(json.dumps({"version": version, **content}, indent=2).encode() + b"\n")
