"""A file's extension is a promise about its content, which no command may break."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

import click

from chip8.cli.output import refuse_to_overwrite
from chip8.loading.files.kinds import PROGRAM_SUFFIXES
from octo.errors import InputError

TEXT = (".txt", ".md")  # Any text is that.
_PROMISING = frozenset(TEXT).union(
    set(PROGRAM_SUFFIXES) - {".bin"},
    (".csv", ".json", ".c", ".h", ".js", ".py"),
    (".png", ".jpg", ".jpeg", ".bmp", ".tga", ".tif", ".tiff", ".webp", ".svg", ".ico"),
    (".pdf", ".ps", ".rtf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".xml"),
    (".zip", ".tar", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".exe", ".wasm"),
    (".mp3", ".ogg", ".flac", ".aiff", ".mp4", ".webm", ".avi", ".mov"),
)


def refuse_other_format(output: str, honest: Collection[str], remedy: str) -> None:
    """Pass the `honest` extensions, and those that promise nothing, such as .log or .out."""
    suffix = Path(output).suffix.lower()
    if suffix in _PROMISING and suffix not in honest:
        raise InputError(f"{output}: this would not be a real {suffix} file; {remedy}")


def check_recording_place(path: Path, inputs: Iterable[Path]) -> None:
    """Before the play, which could not be had again."""
    if str(path) == "-":
        raise click.UsageError("--record needs a file")
    refuse_to_overwrite(str(path), [file for file in inputs if file.exists()])
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file for the recording")
    refuse_other_format(str(path), (".json", ".txt"), "a recording is JSON, so name it .json")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"{path}: cannot write it: its folder is missing or read-only")
