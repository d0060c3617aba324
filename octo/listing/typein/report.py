"""What reading a listing yields: rows of bytes, and complaints about lines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from octo.errors import InputError, error_heading
from octo.listing.checks import line_check
from octo.text import count_of, printable

LONGEST_QUOTE = 100
MOST_ERRORS = 100
LOOKALIKES = str.maketrans("OoØøIil", "0000111")

Numbered = tuple[int, str]  # A line's number, counted from 1, and its text.


class Row(NamedTuple):
    """The bytes that one line gives."""

    line: int
    address: int | None  # None if the line does not say.
    data: bytes | None  # None if the line is faulty, and has been reported.
    checksum: str = ""

    @property
    def size(self) -> int:
        return len(self.data or b"")

    def is_summed_at(self, address: int) -> bool:
        return self.checksum == line_check(address, self.data or b"")


class Problem(NamedTuple):
    line: int
    message: str
    mended: Sequence[str] = ()  # The line as it should be typed, for each thing it may mean.


class Findings:
    def __init__(self, filename: str, lines: Sequence[str]) -> None:
        self.filename, self.lines = filename, lines
        self.errors: dict[int, Problem] = {}  # The first on each line.
        self.warnings: list[Problem] = []
        self.checks: list[str] = []  # What vouches for the bytes, such as "addresses".

    def error(self, line: int, message: str, *mended: str) -> None:
        self.errors.setdefault(line, Problem(line, message, mended))
        if len(self.errors) == MOST_ERRORS:
            raise ListingError(self)

    def warn(self, line: int, message: str) -> None:
        self.warnings.append(Problem(line, message))


class ListingError(InputError):
    """A listing that cannot be trusted. `problems` has each faulty line once, in order."""

    def __init__(self, findings: Findings) -> None:
        self.problems, self._findings = sorted(findings.errors.values()), findings
        super().__init__(self.render().rstrip())

    def render(self, *, color: bool = False) -> str:
        name, report = printable(self._findings.filename), []
        for line, message, mended in self.problems:
            report.append(f"{name}:{line}: {error_heading(color=color)} {printable(message)}")
            quotes = [self._findings.lines[line - 1], *mended]
            for margin, text in zip([line, "type", "or"], quotes, strict=False):
                report.append(f"{margin:>6} | {printable(text.rstrip()[:LONGEST_QUOTE])}")
        if len(self.problems) == MOST_ERRORS:
            report.append(f"{name}: stopped reading after {MOST_ERRORS} errors")
        return "\n".join(report) + "\n"


def explain(word: str) -> str:
    """Why this word is not whole bytes in hex."""
    digits, shown = re.sub(r"^(0[xX]|\$)", "", word), word[:40]
    if not (stray := re.search("[^0-9A-Fa-f]", digits)):
        return f"'{shown}' has {count_of(len(digits), 'digit')}: one is missing or extra"
    if (meant := stray[0].translate(LOOKALIKES)) != stray[0]:
        return f"'{shown}' has the letter {stray[0]}, probably for the digit {meant}"
    return f"'{shown}' is not hex: '{stray[0]}' is not one of 0-9 and A-F"
