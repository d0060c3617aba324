"""Notes what each name means as the assembler reads it.

A word keeps its place when a macro passes it on. So a name in a macro's argument is found at the
call, with the meaning that the body gave it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from octo.assembler.assembly import Assembly
from octo.assembler.names import DEFINERS
from octo.assembler.parser import Token
from octo.assembler.preprocess.project import Project
from octo.assembler.source import SourceError, Span
from octo.assembler.terminals import KINDS
from octo.assembler.words import Word

MAX_VALUES = 8
_BUILT_IN_PARAMETERS = {
    "define_macro": ("CALLS",),
    "define_string_mode": ("CALLS", "CHAR", "INDEX", "VALUE"),
}

Parameters = dict[str, Word | None]  # Each with its definition, unless it is built in.


class Resolution(NamedTuple):
    """One way in which a word was understood. A word in a macro's body may have many."""

    word: Word
    kind: str  # One of DEFINERS' values, "parameter", or "text" for a word that is no name.
    definition: Word | None  # None if it is built in, or a label that is still to come.


class RecordedAssembly(Assembly):
    """`interrupt` is called before each statement, and may raise to give the work up."""

    def __init__(self, project: Project, interrupt: Callable[[], None]) -> None:
        super().__init__(project.words, project.origin, project.plane_count)
        self.resolutions: dict[Resolution, list[float]] = {}  # With the first few values of each.
        self.bodies: dict[Span, Parameters] = {}  # Of macros and string modes.
        self._interrupt = interrupt
        self._in_force: dict[tuple[str, str | int], Word] = {}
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
            if definition := self._in_force.get((kind, word.value)):
                self._note(word, kind, definition)
                return
        is_forward = terminal.endswith("ADDRESS") and word.value not in self.names.constants
        self._note(word, "label" if is_forward else "text", None)

    def _note(self, word: Word, kind: str, definition: Word | None) -> None:
        value = self.names.by_kind.get(kind, {}).get(str(word.value))
        values = self.resolutions.setdefault(Resolution(word, kind, definition), [])
        if value is not None and len(values) < MAX_VALUES and value not in values:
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
        kind = DEFINERS[definer.value]
        self._in_force[kind, name.value] = name
        self._note(name, kind, name)
        if rule in _BUILT_IN_PARAMETERS:
            bound: Parameters = dict.fromkeys(_BUILT_IN_PARAMETERS[rule])
            bound |= {each.value: each.word for each in arguments if each.terminal == "PARAMETER"}
            self.bodies[name.span._replace(end=rest[-1].span.end)] = bound
            for word in rest:
                if word.value in bound:
                    self._note(word, "parameter", bound[str(word.value)])
