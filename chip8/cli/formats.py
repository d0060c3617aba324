"""A file's extension is a promise about its content, which no command may break."""

from collections.abc import Collection
from pathlib import Path

from octo.errors import InputError

TEXT = frozenset({".txt", ".md", ".csv", ".json", ".8o", ".o8", ".hex", ".c", ".h", ".js", ".py"})
_PROMISING = TEXT.union(
    (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tga", ".tif", ".tiff", ".webp", ".svg", ".ico"),
    (".pdf", ".ps", ".rtf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".html", ".htm", ".xml"),
    (".zip", ".gz", ".tar", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".exe", ".wasm"),
    (".wav", ".mp3", ".ogg", ".flac", ".aiff", ".mp4", ".webm", ".avi", ".mov"),
)


def refuse_other_format(output: str, honest: Collection[str], remedy: str) -> None:
    """Pass the `honest` extensions, and those that promise nothing, such as .ch8 or .out."""
    suffix = Path(output).suffix.lower()
    if suffix in _PROMISING and suffix not in honest:
        raise InputError(f"{output}: this would not be a real {suffix} file; {remedy}")
