"""What reading a listing yields: rows of bytes, and complaints about lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from octo.errors import InputError, error_heading
from octo.text import printable

LONGEST_QUOTE = 100

Numbered = tuple[int, str]
"""A line's number and its text."""


class Row(NamedTuple):
    """Bytes, and the line that gave them. Lines count from 1."""

    line: int
    data: bytes


class Problem(NamedTuple):
    line: int
    message: str


@dataclass
class Findings:
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)  # What vouches for the bytes.

    def error(self, line: int, message: str) -> None:
        self.errors.append(Problem(line, message))

    def warn(self, line: int, message: str) -> None:
        self.warnings.append(Problem(line, message))


class ListingError(InputError):
    """A listing that cannot be trusted. `problems` has each faulty line, in order."""

    def __init__(self, filename: str, lines: Sequence[str], problems: Sequence[Problem]) -> None:
        # A row of several columns that is skipped breaks each of them: say so once.
        first_on_line = {problem.line: problem for problem in reversed(problems)}
        self.problems = sorted(first_on_line.values())
        self._filename, self._lines = filename, lines
        super().__init__("\n".join(f"{filename}:{line}: {text}" for line, text in self.problems))

    def render(self, *, color: bool = False) -> str:
        heading = error_heading(color=color)
        return "".join(
            f"{printable(self._filename)}:{line}: {heading} {printable(message)}\n"
            f"{line:6} | {printable(self._lines[line - 1].rstrip()[:LONGEST_QUOTE])}\n"
            for line, message in self.problems
        )
