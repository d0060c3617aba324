"""An assembly for editors: it reads unsaved text, and knows names and addresses despite errors."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from octo.assembler import find_errors
from octo.assembler.assembly import Assembly
from octo.assembler.errors import diagnose_all
from octo.assembler.errors.checks import check_language, find_warnings
from octo.assembler.grammar import keywords
from octo.assembler.memory import Emission
from octo.assembler.names import DEFINERS
from octo.assembler.parser import Token
from octo.assembler.preprocess import read_project
from octo.assembler.source import SourceError, Span
from octo.assembler.stream import Finding
from octo.assembler.terminals import KINDS
from octo.assembler.words import Word
from octo.errors import InputError
from octo.opcodes import Opcode, decode
from octo.server.edited import EditedProject, Lexeme, Role, real_path

CONDITIONALS = (":if", ":unless")
_TEXT_TAKERS = (":assert", ":breakpoint", "strlen")
MAX_VALUES = 8
_BUILT_IN_PARAMETERS = {
    "define_macro": ("CALLS",),
    "define_string_mode": ("CALLS", "CHAR", "INDEX", "VALUE"),
}

Parameters = dict[str, Word | None]  # Each with its definition, unless it is built in.


class Place(NamedTuple):
    """A range in a file. Unlike a `Span`, it is equal however the file came to be included."""

    path: Path
    start: int
    end: int


class Occurrence(NamedTuple):
    """A name at one place, with the definition that is in force there."""

    place: Place
    kind: str
    name: str
    definition: Place | None
    values: tuple[float, ...]  # Addresses, numbers or registers. In a macro there is one per call.

    @property
    def symbol(self) -> tuple[str, str, Place | None]:
        """What all the occurrences of a name share. Only parameters are local."""
        return self.kind, self.name, self.definition if self.kind == "parameter" else None

    @property
    def is_definition(self) -> bool:
        return self.place == self.definition


class Analysis:
    """One program. Every path in and out of here is a `real_path`."""

    def __init__(self, project: EditedProject, interrupt: Callable[[], None]) -> None:
        self.path, self.project = Path(project.main_file.name), project
        try:
            read_project(project)
        except InputError as error:  # From a file of settings beside the program.
            project.mistakes = [SourceError(str(error), Span(project.main_file, 0, 0))]
        errors = diagnose_all("error", map(Finding, project.broken_strings + project.mistakes))
        interrupt()
        self.assembly = RecordedAssembly(project, interrupt)
        # If a file could not be read, these errors would only be effects of that one.
        later_errors = find_errors(self.assembly, project)
        self.errors = errors or later_errors
        self.errors = self.errors and (check_language(project.main_file) or self.errors)
        self.diagnostics = self.errors or find_warnings(self.assembly, project)
        self.is_whole = not errors  # Whether every file could be read to its end.
        self.assembled_files = set(map(real_path, project.sources))  # Not in a false branch.
        if project.skipped or errors:
            project.follow_skipped_includes()
        self.paths = {name: real_path(name) for name in project.sources}  # By a source's name.
        self.texts = {self.paths[name]: source.text for name, source in project.sources.items()}
        self.includes = {self.place(span): real_path(file) for span, file in project.includes}
        self.files = {self.path, *self.includes.values()}  # Pictures and missing ones too.
        self.lexemes = cache(project.lexemes)

    def place(self, span: Span) -> Place:
        return Place(self.paths[span.source.name], span.start, span.end)

    def instructions(self, *emissions: Emission) -> Iterator[tuple[int, int, int, Opcode]]:
        """Each one's address, its word, the word after it, and its row in the table of opcodes."""
        word_at = self.assembly.memory.opcode_at
        for emission in emissions:
            address = emission.address
            while emission.kind == "code" and address < emission.address + emission.size:
                if opcode := decode(word_at(address)):
                    yield address, word_at(address), word_at(address + 2), opcode
                address += opcode.size if opcode else 2

    @property
    def switches(self) -> set[str]:
        """The names that an `:if` tests, and that only `-D` can set."""
        constants = {each.name for each in self.occurrences if each.kind == "constant"}
        return {span.text for span in self.project.tested_names} - constants

    def bodies_around(self, path: Path, offset: int) -> dict[Place, Parameters]:
        """The definitions of macros and string modes that hold a place, with their parameters."""
        return {
            self.place(span): parameters
            for span, parameters in self.assembly.bodies.items()
            if span.start <= offset < span.end and self.paths[span.source.name] == path
        }

    def ambiguous_uses(self, name: str) -> Iterator[Place]:
        """Words that were never assembled, and that may or may not be this name.

        Such a word is in quotes, or is also a keyword, or is also a name of another kind.
        """
        kinds = {each.kind for each in self.occurrences if each.name == name} - {"parameter"}
        is_ambiguous = len(kinds) > 1 or name in keywords()
        for place, (_, _, text, role), previous in self._unread:
            is_unclear = text == f'"{name}"' or (text == name and is_ambiguous)
            is_use = previous not in DEFINERS and not self._takes_text(previous)
            if is_unclear and is_use and (role == Role.SKIPPED or self.bodies_around(*place[:2])):
                yield place

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """Every name in every file, in order of place."""
        found = [*self._read, *self._unread_names()]
        labels = {each.name: each for each in found if each.kind == "label" and each.is_definition}
        for index, each in enumerate(found):
            if each.kind == "label" and not each.definition and each.name in labels:
                found[index] = labels[each.name]._replace(place=each.place)
        names = dict.fromkeys(each for each in found if each.kind != "text")
        return sorted(names, key=lambda each: each.place.start)

    def _unread_names(self) -> Iterator[Occurrence]:
        """Names in text that the assembler did not read are matched by their spelling.

        That is a false branch, a macro that is never called, the rest of a broken statement, and
        the name that an `:if` tests.
        """
        known = {
            each.name: each
            for each in reversed(self._read)
            if each.is_definition and each.kind != "parameter"
        }
        uses = []
        for place, (_, _, name, role), previous in self._unread:
            if role == Role.SKIPPED and (parameter := self._parameter(place, name)):
                yield parameter
            elif previous in DEFINERS and name[0] != '"':
                # One branch may make a macro of what the other makes a label.
                kind = known[name].kind if name in known else DEFINERS[previous]
                yield (definition := Occurrence(place, kind, name, place, ()))
                known.setdefault(name, definition)
            elif name not in keywords() or previous.lower() in CONDITIONALS:
                uses.append((place, name, previous))
        for place, name, previous in uses:
            if name not in known or self._takes_text(previous):
                continue
            if known[name].kind == "constant" or previous.lower() not in CONDITIONALS:
                yield known[name]._replace(place=place)

    def _takes_text(self, word: str) -> bool:
        return word in _TEXT_TAKERS or word in self.assembly.macros.string_modes

    def _parameter(self, place: Place, name: str) -> Occurrence | None:
        """A false branch inside a macro still has the macro's parameters."""
        for parameters in self.bodies_around(place.path, place.start).values():
            if name in parameters:
                word = parameters[name]
                return Occurrence(place, "parameter", name, word and self.place(word.span), ())
        return None

    @cached_property
    def _read(self) -> list[Occurrence]:
        found = []
        for (word, kind, definition), values in self.assembly.resolutions.items():
            place, defined_at = self.place(word.span), definition and self.place(definition.span)
            found.append(Occurrence(place, kind, str(word.value), defined_at, tuple(values)))
        return found

    @cached_property
    def _unread(self) -> list[tuple[Place, Lexeme, str]]:
        """The words that the assembler took for neither a name nor a text, and the one before."""
        read, found = {each.place for each in self._read}, []
        for path in self.texts:
            words = [lexeme for lexeme in self.lexemes(path) if lexeme.text[0] != "#"]
            for previous, word in pairwise([Lexeme(0, 0, "", Role.ACTIVE), *words]):
                place = Place(path, word.start, word.end)
                is_source = word.role != Role.DIRECTIVE or previous.text.lower() in CONDITIONALS
                if is_source and place not in read:
                    found.append((place, word, previous.text))
        return found


class Resolution(NamedTuple):
    """One way in which a word was understood. A word in a macro's body may have many."""

    word: Word
    kind: str  # One of DEFINERS' values, "parameter", or "text" for a word that is no name.
    definition: Word | None  # None if it is built in, or a label that is still to come.


class RecordedAssembly(Assembly):
    """Notes what each name means as the assembler reads it.

    A word keeps its place when a macro passes it on. So a name in a macro's argument is found at
    the call, with the meaning that the body gave it.

    `interrupt` is called before each statement, and may raise to give the work up.
    """

    def __init__(self, project: EditedProject, interrupt: Callable[[], None]) -> None:
        super().__init__(project.words, project.origin, project.plane_count)
        self.resolutions: dict[Resolution, list[float]] = {}  # With the first few values of each.
        self.bodies: dict[Span, Parameters] = {}  # Of macros and string modes.
        self._interrupt = interrupt
        readers = self.terminals.readers
        for terminal in (*KINDS, "TEXT", "FORMAT"):
            readers[terminal] = partial(self._read, terminal, readers[terminal])

    def _read(self, terminal: str, reader: Callable[[Word], Any], word: Word) -> Any:
        try:
            value = reader(word)
        except SourceError:  # Such as a constant that is too large.
            self._note_use(word, terminal)
            raise
        if value is not None:
            self._note_use(word, terminal)
        return value

    def _note_use(self, word: Word, terminal: str) -> None:
        if isinstance(word.value, int):
            return
        for kind in KINDS.get(terminal, ()):
            if definition := self.names.definitions.get((kind, word.value)):
                self._note(word, kind, definition)
                return
        is_forward = terminal.endswith("ADDRESS") and word.value not in self.names.constants
        self._note(word, "label" if is_forward else "text", None)

    def _note(self, word: Word, kind: str, definition: Word | None) -> None:
        value = self.names.by_kind.get(kind, {}).get(str(word.value))
        values = self.resolutions.setdefault(Resolution(word, kind, definition), [])
        if isinstance(value, int | float) and len(values) < MAX_VALUES and value not in values:
            values.append(value)

    def _handler(self, rule: str) -> Callable[..., None]:
        handler = super()._handler(rule)

        def carry_out(*arguments: Any) -> None:
            self._interrupt()
            try:
                handler(*arguments)
            finally:  # A definition with a mistake in it still counts.
                if rule.startswith("define_"):
                    self._note_definition(rule, arguments)

        return carry_out

    def _note_definition(self, rule: str, arguments: tuple[Token, ...]) -> None:
        definer, name, *rest = self.stream.statement
        self._note(name, DEFINERS[definer.value], name)
        if rule in _BUILT_IN_PARAMETERS:
            bound: Parameters = dict.fromkeys(_BUILT_IN_PARAMETERS[rule])
            bound |= {each.value: each.word for each in arguments if each.terminal == "PARAMETER"}
            self.bodies[name.span._replace(end=rest[-1].span.end)] = bound
            for word in rest:
                if word.value in bound:
                    self._note(word, "parameter", bound[str(word.value)])
