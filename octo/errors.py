"""Errors and warnings about what a user supplied: as data, and as a terminal shows them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from octo.text import printable

_COLORS = {"error": "\x1b[1;31m", "warning": "\x1b[1;35m", "note": "\x1b[1;36m"}
_BOLD, _PLAIN = "\x1b[1m", "\x1b[0m"
_CONTEXT = 100  # Characters shown around a place, however long its line is.


class InputError(Exception):
    """A file or value that cannot be used. The message names the file, the place and the cause."""

    def render(self, *, color: bool = False) -> str:
        """The whole report for a terminal, ending in a newline."""
        return f"{error_heading(color=color)} {printable(str(self))}\n"


def error_heading(*, color: bool) -> str:
    return f"{_COLORS['error']}error:{_PLAIN}" if color else "error:"


class Diagnostic(NamedTuple):
    """A remark on `length` characters of a source. Lines and columns count from 1."""

    severity: str  # error, warning or note.
    message: str
    file: str
    line: int
    column: int
    length: int = 1
    source_line: str = ""
    notes: tuple["Diagnostic", ...] = ()
    drawing: str = ""  # Lines to show as they are, below the message.

    def render(self, *, color: bool = False) -> str:
        """`file:line:column: error: ...`, the line, a caret and the notes."""
        bold, tint, plain = (_BOLD, _COLORS[self.severity], _PLAIN) if color else ("", "", "")
        place = f"{_one_line(self.file)}:{self.line}:{self.column}:"
        report = f"{bold}{place}{plain} {tint}{self.severity}:{plain} {_one_line(self.message)}\n"
        if self.source_line.strip():
            before, marked, after = self._excerpt()
            carets = " " * _width(before) + tint + "^" * max(_width(marked), 1) + plain
            number = f"{self.line:4}"
            report += f"{number} | {(before + marked + after).rstrip()}\n"
            report += f"{' ' * len(number)} | {carets}\n"
        report += "".join(f"       {printable(line)}\n" for line in self.drawing.splitlines())
        return report + "".join(note.render(color=color) for note in self.notes)

    def to_json(self) -> dict[str, object]:
        names = "severity", "message", "file", "line", "column", "length"
        notes = [note.to_json() for note in self.notes]
        return {name: getattr(self, name) for name in names} | {"notes": notes}

    def _excerpt(self) -> list[str]:
        start = self.column - 1
        end = start + min(self.length, _CONTEXT)
        before, after = self.source_line[:start], self.source_line[end:]
        if len(before) > _CONTEXT:
            before = "..." + before[-_CONTEXT // 2 :]
        if len(after) > _CONTEXT:
            after = after[: _CONTEXT // 2] + "..."
        parts = before, self.source_line[start:end], after
        return [printable(part).replace("\t", "    ") for part in parts]


class AssemblyError(InputError):
    """A source with mistakes. The first diagnostic is the one that Octo would report."""

    def __init__(self, diagnostics: Sequence[Diagnostic], files: Sequence[Path] = ()) -> None:
        super().__init__(diagnostics, files)
        self.diagnostics = list(diagnostics)
        self.files = list(files)  # Every file that was read, or that could not be.

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def render(self, *, color: bool = False) -> str:
        return "".join(diagnostic.render(color=color) for diagnostic in self.diagnostics)


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def _width(text: str) -> int:
    """The terminal cells that a text fills: two for a wide character, none for an accent."""
    return sum(1 + (east_asian_width(each) in "WF") for each in text if not combining(each))
