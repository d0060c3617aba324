"""An assembly for editors: it reads unsaved text, and knows names and addresses despite errors."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from octo.assembler.checks import Finding, Target, find_traps
from octo.assembler.includes import read_included
from octo.assembler.limits import MAX_DIAGNOSTICS
from octo.assembler.lookahead import keywords
from octo.assembler.names import DEFINERS
from octo.assembler.occurrences import RecordedAssembly
from octo.assembler.project import Project
from octo.assembler.source import BrokenStringError, MistakeError, Source, Span
from octo.assembler.stages import diagnose_all, find_errors, read_project
from octo.assembler.words import COMMENT, STRING
from octo.opcodes import ORIGIN
from octo.text import decode_text, normalize

ACTIVE, SKIPPED, DIRECTIVE = range(3)  # What the preprocessor made of a stretch of text.

_NUMBER = r'(?:0x[0-9a-fA-F]++|0b[01]++|[0-9]++)(?![^\s"#])'
_PIECE = re.compile(rf'{COMMENT}|{_NUMBER}(?:[ \t]+{_NUMBER})*+|[^\s"#]+|{STRING}')
# The preprocessor does not read these in a false branch, but even there their words are no names.
_FILE_OR_SEGMENT = re.compile(
    rf"""{COMMENT}|(?P<directive>:segment\s+\S+|:include\s*(?P<file>["'].+?["'])[^\n#:]*)""",
    re.IGNORECASE,
)


class Place(NamedTuple):
    """Unlike a span, it is the same each time that a file is included, and in every program."""

    path: Path
    start: int
    end: int


class Piece(NamedTuple):
    """A word, a comment, or a row of numbers: most of a large source is those."""

    start: int
    end: int
    text: str
    role: int  # ACTIVE, SKIPPED or DIRECTIVE.


class Occurrence(NamedTuple):
    """A name at one place, with the definition and value that are in force there."""

    place: Place
    kind: str
    name: str
    definition: Place | None
    value: float | None  # A label's address, a constant's value or an alias's register.

    @property
    def symbol(self) -> tuple[str, str, Place | None]:
        """What all the occurrences of a name share. Only parameters are local."""
        return self.kind, self.name, self.definition if self.kind == "parameter" else None

    @property
    def is_definition(self) -> bool:
        return self.place == self.definition


def real_path(path: str | Path) -> Path:
    """The one name by which a file is known."""
    with suppress(ValueError):  # A name with a null character in it.
        return Path(os.path.realpath(path))
    return Path(path)


class Analysis:
    """The program that starts in `path`. Every path in and out of here is a `real_path`."""

    def __init__(
        self,
        path: Path,
        unsaved: Mapping[Path, str],
        defines: Iterable[str] = (),
        target: Target | None = None,
        interrupt: Callable[[], None] = lambda: None,
    ) -> None:
        self.path = path
        project = self._project = _EditedProject(path, unsaved)
        project.origin = target.origin if target else None
        errors, remarks = read_project(project, defines, preprocess=True)
        errors = (diagnose_all("error", project.broken_strings) + errors)[:MAX_DIAGNOSTICS]
        origin = ORIGIN if project.origin is None else project.origin
        plane_count = target.plane_count if target else 2
        self.assembly = RecordedAssembly(project.words, origin, plane_count, interrupt)
        # After a file that could not be read, these would only be echoes.
        later_errors = find_errors(self.assembly, project, target)[:MAX_DIAGNOSTICS]
        self.errors = errors or later_errors
        self.diagnostics = self.errors or remarks + diagnose_all(
            "warning", find_traps(self.assembly)
        )
        project.follow_skipped_includes()
        self.paths = {name: real_path(name) for name in project.sources}  # By a source's name.
        self.texts = {self.paths[name]: source.text for name, source in project.sources.items()}
        self.includes = {self.place(span): real_path(file) for span, file in project.includes}
        self.files = {path, *self.includes.values()}  # With pictures, and those that are missing.
        self.found_files = set(map(real_path, project.files))
        self._pieces: dict[Path, list[Piece]] = {}

    def place(self, span: Span) -> Place:
        return Place(self.paths[span.source.name], span.start, span.end)

    def pieces(self, path: Path) -> list[Piece]:
        if path not in self._pieces:
            text = self.texts[path]
            self._pieces[path] = [
                Piece(*match.span(), match[0], role)
                for start, end, role in self._stretches(path)
                for match in _PIECE.finditer(text, start, end)
            ]
        return self._pieces[path]

    def bodies_around(self, path: Path, offset: int) -> dict[Place, list[str]]:
        """The definitions of macros and string modes that hold a place, with their parameters."""
        return {
            place._replace(end=last.span.end): parameters
            for first, last, parameters in self.assembly.bodies
            if (place := self.place(first.span)).path == path
            and place.start <= offset < last.span.end
        }

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """Every name in every file, in order of place."""
        read = dict.fromkeys(self._read_names())
        places = {occurrence.place for occurrence in read}
        unread = [each for each in self._written_words() if each[0] not in places]
        definitions = [each for each in read if each.is_definition and each.kind != "parameter"]
        definitions += [
            Occurrence(place, DEFINERS[previous], name, place, None)
            for place, name, previous in unread
            if previous in DEFINERS
        ]
        # What the assembler did not read goes by its spelling: a false branch, a macro that is
        # never called, the rest of a broken statement, or the name that an `:if` tests.
        known = {each.name: each for each in reversed(definitions)}
        constants = {each.name: each for each in reversed(definitions) if each.kind == "constant"}
        found = dict.fromkeys(definitions)
        for place, name, previous in unread:
            names = constants if previous.lower() in (":if", ":unless") else known
            if name in names and previous not in DEFINERS and name not in keywords():
                found[names[name]._replace(place=place)] = None
        labels = {each.name: each for each in reversed(definitions) if each.kind == "label"}
        for each in read:
            if each.kind == "label" and each.definition is None and each.name in labels:
                each = labels[each.name]._replace(place=each.place)
            if each.kind != "text":
                found[each] = None
        return sorted(found, key=lambda each: each.place[1:])

    def _read_names(self) -> Iterator[Occurrence]:
        for word, kind, definition, value in self.assembly.readings:
            defined_at = self.place(definition.span) if definition else None
            yield Occurrence(self.place(word.span), kind, str(word.value), defined_at, value)

    def _written_words(self) -> Iterator[tuple[Place, str, str]]:
        """Each word that could be a name, with the word before it."""
        for path in self.texts:
            words = [piece for piece in self.pieces(path) if piece.text[0] != "#"]
            for previous, word in pairwise([Piece(0, 0, "", ACTIVE), *words]):
                is_tested = previous.text.lower() in (":if", ":unless")
                if word.text[0] != '"' and (word.role != DIRECTIVE or is_tested):
                    yield Place(path, word.start, word.end), word.text, previous.text

    def _stretches(self, path: Path) -> Iterator[tuple[int, int, int]]:
        """Text that one `:include` skips may be read by the next, and then it is active."""
        project, roles = self._project, bytearray(len(self.texts[path]))
        layers = [
            (SKIPPED, project.skipped),
            (DIRECTIVE, project.unobeyed),
            (ACTIVE, project.kept),
            (DIRECTIVE, project.directives),
        ]
        for role, spans in layers:
            for source, start, end in spans:
                if self.paths[source.name] == path:
                    roles[start:end] = bytes([role]) * (end - start)
        for run in re.finditer(b"\0+|\1+|\2+", roles):
            yield *run.span(), roles[run.start()]


class _EditedProject(Project):
    def __init__(self, path: Path, unsaved: Mapping[Path, str]) -> None:
        self._unsaved = unsaved
        text = normalize(unsaved[path]) if path in unsaved else decode_text(self.read(path))
        super().__init__(Source(str(path), text), path)

    def restart(self) -> None:
        super().restart()
        self.kept: list[Span] = []
        self.unobeyed: list[Span] = []
        self.broken_strings: list[Finding] = []

    def read(self, path: Path) -> bytes:
        text = self._unsaved.get(real_path(path))
        return super().read(path) if text is None else text.encode("utf-8-sig", errors="replace")

    def add_passage(self, segment: str, span: Span) -> None:
        """While a string is being typed, the other lines still count."""
        self.kept.append(span)
        try:
            super().add_passage(segment, span)
        except BrokenStringError as mistake:
            self.broken_strings.append(Finding(mistake, None))
            for line in re.compile(".+").finditer(span.source.text, span.start, span.end):
                with suppress(BrokenStringError):
                    super().add_passage(segment, Span(span.source, *line.span()))

    def follow_skipped_includes(self) -> None:
        """A file that only a false branch includes is part of the program too, all skipped."""
        obeyed = {(span.source.name, span.start) for span, _ in self.includes}
        sources = list(self.sources.values()) if self.skipped else []
        for source in sources:  # It grows on the way.
            for match in _FILE_OR_SEGMENT.finditer(source.text):
                if match["directive"]:
                    self.unobeyed.append(Span(source, *match.span()))
                is_source = match["file"] and match["file"][:-1].lower().endswith(".8o")
                if is_source and (source.name, match.start("file")) not in obeyed:
                    with suppress(MistakeError):
                        sources += self._add_skipped_file(Span(source, *match.span("file")))

    def _add_skipped_file(self, quoted: Span) -> list[Source]:
        path, data = read_included(self, quoted, Path(quoted.source.name).parent)
        if (name := os.path.normpath(path)) in self.sources:
            return []
        source = self.sources[name] = Source(name, decode_text(data), quoted)
        self.skipped.append(source.whole)
        return [source]
