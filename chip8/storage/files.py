"""Reading files within a limit, and replacing them atomically."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from octo.errors import InputError

MAX_FILE_SIZE = 16 * 2**20


def read_bytes(file: str | Path, limit: int = MAX_FILE_SIZE) -> bytes:
    """A file's content, or standard input's for the string `-`."""
    try:
        if file == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(file).open("rb") as stream:
                data = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"{file}: cannot read it: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{file}: the file is larger than the limit of {limit:,} bytes")
    return data


@contextmanager
def replacing(path: Path, final_path: Callable[[Path], Path] = Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has written all of it.

    At that point `final_path` may choose another place in the same folder.
    """
    try:
        if path.exists() and not path.is_file():
            # Devices and pipes, such as /dev/null, must be written and never replaced.
            with path.open("wb") as file:
                yield file
        else:
            with _draft_of(Path(os.path.realpath(path)), final_path) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror or error}") from None


@contextmanager
def _draft_of(path: Path, final_path: Callable[[Path], Path]) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        path = final_path(path)
        if path.exists():
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def parse_json(text: str, file: str) -> Any:
    import json

    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{file}:{error.lineno}:{error.colno}"
        raise InputError(f"{place}: this is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{file}: the JSON is nested too deeply or holds too long a number"
        ) from None


def data_folder() -> Path:
    """Where the database, save states and flag registers are kept. It may not exist yet."""
    if home := os.environ.get("CHIP8_HOME"):
        return Path(home)

    from platformdirs import user_data_path

    return user_data_path("chip8-workbench", appauthor=False)
