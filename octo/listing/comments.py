"""A source's own words as remarks: its comments and its macro calls, matched to their bytes."""

import re
from collections.abc import Iterator
from itertools import takewhile

from octo.article import tidy, undecorated, without_marks
from octo.program import Location, Program, Statement
from octo.text import printable

_EMITS_NOTHING = re.compile(r"\s*(?:(?::\s+\S+|:next\s+\S+|loop|end)(?:\s+|$))*(?:#.*)?")
_DEFINITION = re.compile(r"(?:^|\s)(:|:alias)\s+(\S+)")


class CommentPool:
    """Hands out a program's comments. Each is given once, though a macro's line runs often."""

    def __init__(self, program: Program) -> None:
        self._comments = program.comments
        self._lines = {file: without_marks(text) for file, text in program.sources.items()}
        self._main_file = next(iter(program.sources), "")
        self._given: set[tuple[str, int]] = set()
        self._passed: set[tuple[str, int]] = set()
        self._calls: set[tuple[str, int]] = set()
        self._definitions = {
            (directive, name): Location(file, number, 1)
            for file, lines in reversed(self._lines.items())
            for number, line in enumerate(lines, 1)
            for directive, name in _DEFINITION.findall(line.partition("#")[0])
        }

    def beside(self, statement: Statement) -> str:
        """The comment at the end of the statement's line, or of its macro call's."""
        for place in (statement.call_site, statement.location):
            if place and (comment := self._take(place.file, place.line)):
                return comment
        return ""

    def is_given(self, statement: Statement) -> bool:
        """Whether the comment on the statement's own line went to a statement before it."""
        return not statement.call_site and statement.location[:2] in self._given

    def maker(self, statement: Statement | None) -> str:
        """The macro call or `:include` that made the statement, as the author wrote it."""
        if not statement:
            return ""
        place = statement.call_site or statement.location
        rest = self._lines[place.file][place.line - 1][place.column - 1 :]
        words = takewhile(lambda word: word[0] != "#", re.findall(r'".*?"|\S+', rest))
        return tidy(" ".join(words)) if statement.call_site or rest.startswith(":include") else ""

    def call(self, statement: Statement | None) -> str:
        """The same, but only for the first statement that a line makes."""
        place = statement and (statement.call_site or statement.location)[:2]
        if not place or place in self._calls or not (text := self.maker(statement)):
            return ""
        self._calls.add(place)
        return text

    def above(self, statement: Statement) -> list[str]:
        """The comment lines that lead up to the statement, and those that open its file."""
        place = statement.call_site or statement.location
        numbers = set(self._lines_above(place))
        if place.file != self._main_file:
            opening = takewhile(lambda line: line.startswith("#"), self._lines[place.file])
            numbers |= {number for number, _ in enumerate(opening, 1)}
        return [text for number in sorted(numbers) if (text := self._take(place.file, number))]

    def of_alias(self, name: str) -> str:
        place = self._definitions.get((":alias", name))
        return self._take(place.file, place.line) if place else ""

    def of_label(self, name: str) -> list[str]:
        """The comments above and beside a label that no statement follows."""
        place = self._definitions.get((":", name))
        numbers = [*sorted(self._lines_above(place)), place.line] if place else []
        return [text for number in numbers if place and (text := self._take(place.file, number))]

    def are_one_paragraph(self, first: Location, second: Location) -> bool:
        between = self._lines[first.file][first.line : second.line]
        return first.file == second.file and all(map(str.strip, between))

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
        if place.file != self._main_file:  # Else what is left describes the whole program.
            yield from block

    def _take(self, file: str, line: int) -> str:
        is_mark = "#" not in self._lines[file][line - 1]
        if is_mark or (file, line) in self._given or (file, line) not in self._comments:
            return ""
        self._given.add((file, line))
        text = undecorated(self._comments[file, line])
        example = re.match(r"\s*# ( {2,})", self._lines[file][line - 1])  # It keeps its shape.
        return example[1] + printable(text.expandtabs()) if example and text else tidy(text)
