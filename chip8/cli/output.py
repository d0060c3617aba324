"""Results go to standard output or a file; messages go to standard error."""

import os
import stat
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from io import RawIOBase, TextIOWrapper
from pathlib import Path
from typing import BinaryIO, TextIO

import click

from chip8.loading.files.kinds import PROGRAM_SUFFIXES, SOURCE_SUFFIXES
from chip8.storage.files import creating, numbered, replacing
from octo.errors import InputError
from octo.text import printable

TEXT = (".txt", ".md")  # These suit any text.
# Extensions that promise a certain content. No command writes anything else under them.
_PROMISING = frozenset(TEXT).union(
    set(PROGRAM_SUFFIXES) - {".bin"},
    (".mml", ".id", ".csv", ".json", ".c", ".h", ".js", ".py"),
    (".png", ".jpg", ".jpeg", ".bmp", ".tga", ".tif", ".tiff", ".webp", ".svg", ".ico"),
    (".pdf", ".ps", ".rtf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".xml"),
    (".zip", ".tar", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".exe", ".wasm"),
    (".mp3", ".ogg", ".flac", ".aiff", ".mp4", ".webm", ".avi", ".mov"),
)


def prepare_streams() -> None:
    """Cope with a closed stream, and with one whose encoding lacks a letter of a user's text."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, TextIOWrapper):
        if isinstance(sys.stdout.buffer, RawIOBase):
            # Under PYTHONUNBUFFERED, what a full disk does not take is dropped with no error.
            encoding, number = sys.stdout.encoding, sys.stdout.fileno()
            sys.stdout = open(number, "w", buffering=1, encoding=encoding, closefd=False)  # noqa: SIM115
        sys.stdout.reconfigure(errors="replace")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # The classic console prints colours' codes until told not to.


def messages_in_color() -> bool:
    return sys.stderr.isatty() and not os.environ.get("NO_COLOR")


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def report(error: InputError) -> None:
    click.echo(error.render(color=messages_in_color()), err=True, nl=False)


def refuse_other_format(output: str, suitable: Collection[str], remedy: str) -> None:
    """Allow the `suitable` extensions, and those that promise nothing, such as .log or .out."""
    suffix = Path(output).suffix.lower()
    if suffix in _PROMISING and suffix not in suitable:
        raise InputError(f"{output}: this would not be a real {suffix} file; {remedy}")


def check_recording_place(path: Path, inputs: Iterable[Path]) -> None:
    """Check before the game starts, since a play that cannot be saved is lost."""
    if str(path) == "-":
        raise click.UsageError("--record needs a file")
    refuse_to_overwrite(str(path), [file for file in inputs if file.exists()])
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file for the recording")
    refuse_other_format(str(path), (".json", ".txt"), "a recording is JSON, so name it .json")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"{path}: cannot write it: its folder is missing or read-only")


force_option = click.option("--force", is_flag=True, help="Replace OUT even if it is a source.")


def refuse_to_replace_source(output: str) -> None:
    """A source is somebody's work, which no command could make again."""
    names = (output.lower(), os.path.realpath(output).lower())
    if os.path.isfile(output) and any(name.endswith(SOURCE_SUFFIXES) for name in names):  # noqa: PTH113
        raise InputError(f"{output}: this source exists; choose another name, or give --force")


def refuse_to_overwrite(output: str, inputs: Iterable[Path]) -> None:
    target = Path(output)
    if output == "-" or not target.is_file():
        return
    if _is_behind(target, sys.stdin) or any(target.samefile(path) for path in inputs):
        raise InputError(f"{output}: this is an input file; choose another name for the output")


def _is_behind(path: Path, stream: TextIO) -> bool:
    """Is this the file of a redirection? Windows cannot tell devices and pipes apart."""
    try:
        status = path.stat()
        return stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.fstat(stream.fileno()))
    except OSError:
        return False


@contextmanager
def opened_output(
    output: str,
    inputs: Iterable[Path],
    final_path: Callable[[Path], Path] = Path,
    *,
    typed: bool = True,
) -> Iterator[BinaryIO]:
    """Standard output for `-`, else a file that is replaced only if the block succeeds.

    Only a name that the user `typed` may lead elsewhere through a link.
    """
    refuse_to_overwrite(output, inputs)
    if output.endswith(("/", os.sep)):
        raise InputError(f"{output}: this names a folder; name a file for the output")
    # To replace /dev/stdout would be to replace the file that the shell is appending to.
    streams = [stream for stream in (sys.stdout, sys.stderr) if _is_behind(Path(output), stream)]
    if output == "-" or (streams and typed):
        stream = streams[0] if streams else sys.stdout
        stream.flush()
        yield stream.buffer
        stream.buffer.flush()
    else:
        with replacing(Path(output), final_path, follow_link=typed) as file:
            yield file


def write_output(output: str, content: bytes | str, inputs: Iterable[Path]) -> None:
    if isinstance(content, str):
        content = content.encode(errors="replace")
    with opened_output(output, inputs) as file:
        file.write(content)


def write_new(path: Path, content: bytes) -> str:
    """Write under a name that we chose, numbered if it is taken. Returns the name."""
    with creating(numbered(path)) as (free, file):
        file.write(content)
    return str(free)


def free_name(path: Path) -> Path:
    """For a name that we chose, which never replaces a file: numbered, if it is taken."""
    return next(each for each in numbered(path) if not os.path.lexists(each))
