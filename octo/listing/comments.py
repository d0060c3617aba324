"""A source's comments as remarks, matched to their statements."""

import re
from collections.abc import Iterator

from octo.article import tidy, undecorated
from octo.program import Location, Program, Statement

_EMITS_NOTHING = re.compile(r"\s*(?:(?::\s+\S+|:next\s+\S+|loop|end)(?:\s+|$))*(?:#.*)?")


class CommentPool:
    """Hands out a program's comments. Each is given once, though a macro's line runs often."""

    def __init__(self, program: Program) -> None:
        self._comments = program.comments
        self._lines = {file: text.split("\n") for file, text in program.sources.items()}
        self._given: set[tuple[str, int]] = set()
        self._passed: set[tuple[str, int]] = set()

    def beside(self, statement: Statement) -> str:
        """The comment at the end of the statement's line, or of its macro call's."""
        for place in (statement.call_site, statement.location):
            if place and (comment := self._take(place.file, place.line)):
                return comment
        return ""

    def above(self, statement: Statement) -> list[str]:
        """The comment lines that lead up to the statement."""
        place = statement.call_site or statement.location
        found = [self._take(place.file, line) for line in self._lines_above(place)]
        return [comment for comment in reversed(found) if comment]

    def _lines_above(self, place: Location) -> Iterator[int]:
        lines = self._lines.get(place.file, [])
        block: list[int] = []
        for number in range(min(place.line - 1, len(lines)), 0, -1):
            line = lines[number - 1]
            if (place.file, number) in self._passed or not _EMITS_NOTHING.fullmatch(line):
                yield from block
                return
            self._passed.add((place.file, number))
            block.append(number)
            if line.strip() and not line.lstrip().startswith("#"):
                yield from block
                block = []
        # What is left opens the file, and describes the whole program.

    def _take(self, file: str, line: int) -> str:
        if (file, line) in self._given or (file, line) not in self._comments:
            return ""
        self._given.add((file, line))
        return tidy(undecorated(self._comments[file, line]))
