"""Source files, places in them, and mistakes at those places."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from octo.errors import Diagnostic
from octo.program import Location
from octo.text import normalize

_LONGEST_QUOTE = 60


class Source:
    """One file's text, with LF line ends."""

    def __init__(
        self, name: str, text: str, included_at: "Span | None" = None, data: bytes = b""
    ) -> None:
        self.name = name
        self.text = text
        self.included_at = included_at
        self.data = data  # As it was saved, if it came from a file.

    @cached_property
    def is_windows_1252(self) -> bool:
        """Whether it was decoded that way. That is a guess, since no mark in a file says so."""
        return not self.data.isascii() and self.text == normalize(
            self.data.decode("cp1252", "replace")
        )

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    @property
    def whole(self) -> "Span":
        return Span(self, 0, len(self.text))

    @property
    def end(self) -> "Span":
        return Span(self, len(self.text), len(self.text))


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def location(self) -> Location:
        name, line = self.line
        return Location(name, line, self.start - self.source.line_starts[line - 1] + 1)

    @property
    def line(self) -> tuple[str, int]:
        """The file and the line's number, for telling whether two spans share a line."""
        return self.source.name, bisect_right(self.source.line_starts, self.start)

    def diagnose(self, severity: str, message: str, *notes: Diagnostic) -> Diagnostic:
        file, line, column = self.location
        start, *later = self.source.line_starts[line - 1 : line + 1]
        source_line = self.source.text[start : later[0] - 1 if later else None]
        length = max(min(self.end - self.start, len(source_line) - column + 1), 1)
        return Diagnostic(severity, message, file, line, column, length, source_line, notes)


class Note(NamedTuple):
    message: str
    span: Span


class SourceError(Exception):
    """Something wrong in the source, after which assembly goes on to look for more."""

    def __init__(self, message: str, span: Span, *notes: Note) -> None:
        self.message = message
        self.span = span
        self.notes: tuple[Note, ...] = notes


class FatalError(SourceError):
    """A mistake that ends the assembly, because any later error might only be its effect."""


class BrokenStringError(FatalError):
    """A string with no closing quote, or with an unknown escape."""


class UnmatchedError(SourceError):
    """An `else`, `end`, `while` or `again` with nothing open for it."""


class OutOfReachError(SourceError):
    """A jump or call to a label past 0xFFF. Every label after that one is out of reach too."""


def quote(value: object) -> str:
    """A user's word as messages show it."""
    text = str(value)
    return f"'{text[:_LONGEST_QUOTE]}...'" if len(text) > _LONGEST_QUOTE else f"'{text}'"
