"""Reading files within a limit, and replacing them atomically."""

import json
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import Any, BinaryIO

from octo.errors import InputError

MAX_FILE_SIZE = 16 * 2**20

_DRAFTS = f".*.{'[0-9a-f]' * 8}.part"
_GRACE_SECONDS = 60  # A draft is unlocked for a moment at both ends of its life.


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
def replacing(
    path: Path, final_path: Callable[[Path], Path] = Path, *, follow_link: bool = False
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has written all of it.

    At that point `final_path` may choose another place in the same folder. A symbolic link is
    itself replaced: only a name that the user typed should be followed, to wherever it points.
    """
    try:
        mode = _mode_of(path, follow_link)
        if mode and not (stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
            # Devices and pipes, such as /dev/null, must be written and never replaced.
            with path.open("wb") as file:
                yield file
        else:
            with _draft_of(path.resolve() if follow_link else path, final_path) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror or error}") from None


def _mode_of(path: Path, follow_link: bool = False) -> int:
    try:
        return path.stat(follow_symlinks=follow_link).st_mode
    except FileNotFoundError:
        return 0


@contextmanager
def _draft_of(path: Path, final_path: Callable[[Path], Path]) -> Iterator[BinaryIO]:
    _clear_abandoned_drafts(path.parent)
    draft = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # Some network drives have no locks.
                _hold(file)
            yield file
            file.flush()
            os.fsync(file.fileno())
        path = final_path(path)
        if stat.S_ISREG(mode := _mode_of(path)):
            draft.chmod(stat.S_IMODE(mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _clear_abandoned_drafts(folder: Path) -> None:
    """A process that was killed, or lost power, leaves its draft behind."""
    for draft in folder.glob(_DRAFTS):
        with suppress(OSError):
            status = draft.lstat()
            if stat.S_ISREG(status.st_mode) and time.time() - status.st_mtime > _GRACE_SECONDS:
                with draft.open("rb") as file:
                    _hold(file)
                draft.unlink()


def _hold(file: BinaryIO) -> None:
    """Mark a draft as in use, or raise OSError if it is. Windows never deletes an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def parse_json(text: str, file: str) -> Any:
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


@contextmanager
def creating(paths: Iterable[Path]) -> Iterator[tuple[Path, BinaryIO]]:
    """A new file at the first of these paths that is free. No two processes get the same one."""
    for path in paths:
        try:
            path.open("xb").close()
            break
        except OSError as error:
            if not os.path.lexists(path):
                raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    try:
        with replacing(path) as file:
            yield path, file
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def numbered(path: Path) -> Iterator[Path]:
    """bug.json, bug-2.json, bug-3.json and so on."""
    return chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))
