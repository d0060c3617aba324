"""An assembly for editors: it reads unsaved text, and knows names and addresses despite errors."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from octo.assembler.checks import Target, find_traps
from octo.assembler.edited import EditedProject, Piece, Role, real_path
from octo.assembler.limits import MAX_DIAGNOSTICS
from octo.assembler.lookahead import keywords
from octo.assembler.names import DEFINERS
from octo.assembler.recorder import RecordedAssembly
from octo.assembler.source import Span
from octo.assembler.stages import diagnose_all, find_errors, read_project
from octo.opcodes import ORIGIN

TESTERS = (":if", ":unless")


class Place(NamedTuple):
    """Unlike a span, it is the same each time that a file is included, and in every program."""

    path: Path
    start: int
    end: int


class Occurrence(NamedTuple):
    """A name at one place, with the definition that is in force there."""

    place: Place
    kind: str
    name: str
    definition: Place | None
    values: tuple[float, ...]  # Addresses, numbers or registers: in a macro, each call has its own.

    @property
    def symbol(self) -> tuple[str, str, Place | None]:
        """What all the occurrences of a name share. Only parameters are local."""
        return self.kind, self.name, self.definition if self.kind == "parameter" else None

    @property
    def is_definition(self) -> bool:
        return self.place == self.definition


class Analysis:
    """The program that starts in `path`. Every path in and out of here is a `real_path`."""

    def __init__(
        self,
        path: Path,
        unsaved: Mapping[Path, str],
        interrupt: Callable[[], None],
        defines: Iterable[str] = (),
        target: Target | None = None,
        origin: int | None = None,
        plane_count: int = 2,
    ) -> None:
        self.path = path
        project = self._project = EditedProject(path, unsaved)
        project.origin = target.origin if target else origin
        errors, remarks = read_project(project, defines, preprocess=True)
        errors = (diagnose_all("error", project.broken_strings) + errors)[:MAX_DIAGNOSTICS]
        interrupt()
        origin = ORIGIN if project.origin is None else project.origin
        plane_count = target.plane_count if target else plane_count
        self.assembly = RecordedAssembly(project.words, origin, plane_count, interrupt)
        # After a file that could not be read, these would only be echoes.
        later_errors = find_errors(self.assembly, project, target)[:MAX_DIAGNOSTICS]
        self.errors = errors or later_errors
        traps = find_traps(self.assembly)
        self.diagnostics = self.errors or remarks + diagnose_all("warning", traps)
        self.is_whole = not errors  # Whether every file could be read to its end.
        if project.skipped or errors:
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
            names = [name for name in self.paths if self.paths[name] == path]
            self._pieces[path] = self._project.pieces(names)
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
        read = list(self._read_names())
        found = [*read, *self._unread_names(read)]
        labels = {each.name: each for each in found if each.kind == "label" and each.is_definition}
        for index, each in enumerate(found):
            if each.kind == "label" and not each.definition and each.name in labels:
                found[index] = labels[each.name]._replace(place=each.place)
        names = dict.fromkeys(each for each in found if each.kind != "text")
        return sorted(names, key=lambda each: each.place.start)

    def _read_names(self) -> Iterator[Occurrence]:
        for (word, kind, definition), values in self.assembly.readings.items():
            place, defined_at = self.place(word.span), definition and self.place(definition.span)
            yield Occurrence(place, kind, str(word.value), defined_at, tuple(values))

    def _unread_names(self, read: list[Occurrence]) -> Iterator[Occurrence]:
        """What the assembler did not read goes by its spelling.

        That is a false branch, a macro that is never called, the rest of a broken statement, and
        the name that an `:if` tests.
        """
        places = {each.place for each in read}
        unread = [each for each in self._written_words() if each[0] not in places]
        known = {
            each.name: each
            for each in reversed(read)
            if each.is_definition and each.kind != "parameter"
        }
        for place, name, previous in unread:
            if previous in DEFINERS:
                # One branch may make a macro of what the other makes a label.
                kind = known[name].kind if name in known else DEFINERS[previous]
                yield (definition := Occurrence(place, kind, name, place, ()))
                known.setdefault(name, definition)
        for place, name, previous in unread:
            if name not in known or previous in DEFINERS or name in keywords():
                continue
            if known[name].kind == "constant" or previous.lower() not in TESTERS:
                yield known[name]._replace(place=place)

    def _written_words(self) -> Iterator[tuple[Place, str, str]]:
        """Each word that could be a name, with the word before it."""
        for path in self.texts:
            words = [piece for piece in self.pieces(path) if piece.text[0] != "#"]
            for previous, word in pairwise([Piece(0, 0, "", Role.ACTIVE), *words]):
                is_tested = previous.text.lower() in TESTERS
                if word.text[0] != '"' and (word.role != Role.DIRECTIVE or is_tested):
                    yield Place(path, word.start, word.end), word.text, previous.text
