"""Telling by content what a file really is, whatever its name says."""

import re

from octo.errors import InputError
from octo.text import decode_or_none, normalize

NOT_TEXT = "not text in a known encoding; save it as UTF-8"

_SAMPLE = 4096
_SIGNATURES = {
    b"\x89PNG\r\n\x1a\n": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"%PDF-1.": "a PDF document",
    b"PK\x03\x04": "a ZIP archive; unpack it first",
    b"7z\xbc\xaf\x27\x1c": "a 7-Zip archive; unpack it first",
    b"Rar!\x1a\x07": "a RAR archive; unpack it first",
    b"HPHP48-": "a file for an HP-48 calculator; a game's ROM is what follows its first 13 bytes",
}
_OPENINGS = {
    r"<(!doctype html|html\b|head\b|\?xml|!--|script\b)": (
        "a saved web page; download the raw file instead"
    ),
    r"404: not found": "a web server's error message; download the file again",
    r"version https://git-lfs": "a Git LFS pointer; run 'git lfs pull' to get the file itself",
    r"\{\\rtf": "a rich-text document; save it as plain text",
}


def decode_text(data: bytes, name: object) -> str:
    """A file's text, without byte-order marks and with LF line ends. `name` is for the refusal."""
    text = decode_or_none(data)
    if text is None or is_binary(text):
        raise InputError(f"{name}: this is {NOT_TEXT}")
    return normalize(text)


def opening_text(data: bytes) -> str:
    """How a text file begins, or nothing for any other file."""
    text = normalize((decode_or_none(data) or "")[:_SAMPLE])
    return "" if is_binary(text) else text


def is_binary(text: str) -> bool:
    """Whether decoded bytes hold more control characters than any typed text would."""
    sample = text[:_SAMPLE].rstrip("\x1a")  # DOS editors end a file with Ctrl-Z.
    return len(re.findall("[\x00-\x08\x0e-\x1f\x7f]", sample)) * 100 > len(sample)


def foreign_format(data: bytes) -> str | None:
    """What the file is, if it is one that people often mistake for a program."""
    for signature, description in _SIGNATURES.items():
        if data.startswith(signature):
            return description
    return foreign_text(opening_text(data))


def foreign_text(text: str) -> str | None:
    opening = text[:_SAMPLE].lstrip().lower()
    return next((what for pattern, what in _OPENINGS.items() if re.match(pattern, opening)), None)


def included_names(source: str) -> set[str]:
    """The files that a source may include, in lower case and without their folders."""
    pattern = r""":(?i:include)\s*["'](?:[^"\n]*[/\\])?([^"\n]+)["']"""
    return {name.lower() for name in re.findall(pattern, source)}
