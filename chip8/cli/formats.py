"""A file's extension is a promise about its content, which no command may break."""

from collections.abc import Collection
from pathlib import Path

from chip8.loading.kinds import PROGRAM_SUFFIXES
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
