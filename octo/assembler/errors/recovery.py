"""Records a mistake and finds where to go on, so that one run reports each cause once."""

from octo.assembler.assembly import Assembly
from octo.assembler.errors import diagnose
from octo.assembler.errors.explanations import ASSIGNMENTS, Explainer
from octo.assembler.limits import MAX_DIAGNOSTICS
from octo.assembler.names import DEFINERS, Reference
from octo.assembler.parser import UnexpectedError
from octo.assembler.source import (
    FatalError,
    Note,
    OutOfReachError,
    Source,
    SourceError,
    UnmatchedError,
    quote,
)
from octo.assembler.stream import Expansion
from octo.assembler.terminals import RESERVED
from octo.errors import Diagnostic
from octo.text import closest

# Words that must not be skipped, because later statements depend on them.
_SYNC_WORDS = {*DEFINERS, ":org", "if", "else", "end", "loop", "while", "again"}
_MOST_ATTEMPTS = 1_000  # A mistake in a macro comes up again with every call.
_LOOK_BACK = 16  # How many statements of a line are searched for an unknown name.

Line = tuple[str, int]


class Recovery:
    def __init__(self, assembly: Assembly, main_file: Source) -> None:
        self._main_file = main_file
        self._assembly = assembly
        self._errors: list[Diagnostic] = []
        self._stream = assembly.stream
        self._names = assembly.names
        self._control = assembly.control
        self._explainer = Explainer(assembly)
        self._attempts = 0
        self._lines: set[Line] = set()  # Those that have an error. No line gets a second.
        self._reported_names: set[str | int] = set()  # Their later uses are not reported.
        self._broken_ifs = 0  # Broken conditions, which may or may not have opened a branch.
        self._mistyped_closers: set[str] = set()  # An `end` or `again` that has its error already.
        self._reported_out_of_reach = False

    def find_errors(self, error: SourceError | UnexpectedError | None) -> list[Diagnostic]:
        """Report the error that stopped the assembly, and run it again until none is left."""
        while error:
            if not self._recover(error):
                return self._errors
            error = self._assembly.run()
        if self._assembly.memory.lacks_main:
            self._report_main(self._names.address_of("main"))
        self._report_unresolved()
        return self._errors

    def _recover(self, error: SourceError | UnexpectedError) -> bool:
        """Report an error in the current statement. Returns whether to go on."""
        statement, is_whole = self._stream.statement, self._assembly.parser.finished
        if mistake := self._explain(error):
            if not isinstance(mistake, FatalError):
                mistake.notes += self._parameter_of(mistake)
            if statement[0].value == "if" and not is_whole and not self._errors:
                mistake = self._where_octo_stops_in_if(mistake)
            # A missing operand shows on the next line, which may have a mistake of its own.
            blamed = statement[0].span if isinstance(error, UnexpectedError) else mistake.span
            self._report(mistake, self._stream.expansion, blamed.line)
        if statement[0].value in DEFINERS and len(statement) > 1:
            self._reported_names.add(statement[1].value)
        self._attempts += 1
        if isinstance(mistake, FatalError) or self._attempts >= _MOST_ATTEMPTS:
            return False
        if not is_whole:
            self._skip_statement(may_be_cut_short=isinstance(error, UnexpectedError))
        return len(self._errors) < MAX_DIAGNOSTICS

    def _report_main(self, address: float | None) -> None:
        """`main` is missing or out of reach. Octo reports both at the end of the source."""
        if "main" in self._reported_names:
            return
        if address is None or "main" in self._names.registers:
            similar = closest("main", self._names.labels)
            hint = f"; is {quote(similar)} meant to be it?" if similar else ""
            message = f"the program has no ': main' label to start at{hint}"
            self._report(FatalError(message, self._main_file.end), None)
            self._reported_names.add("main")
            return
        where = f"0x{int(address):X}" if 0 <= address < 2**32 else f"{address:g}"
        message = f"'main' is at {where}, but the jump to it can only reach 0xFFF"
        note = Note("it is defined here", self._names.definition_of("main").span)
        self._report(FatalError(message, self._stream.statement[-1].span, note), None)

    def _report_unresolved(self) -> None:
        """Labels that were never defined, and blocks that were never closed."""
        for name, uses in self._names.references.items():
            if len(self._errors) >= MAX_DIAGNOSTICS:
                return
            is_reported = name in self._reported_names or (name == "}" and self._errors)
            if not is_reported and uses[0].word.span.line not in self._lines:
                self._report(self._explainer.undefined_reference(uses[0]), uses[0].expansion)
                self._mistyped_closers.add(closest(name, ["again", "end"]) or "")
            # It may have been meant as a macro, and the words after it as its arguments.
            self._lines.update(use.word.span.line for use in uses if use.is_call)
        for closer, blocks in self._control.blocks.items():
            if closer not in self._mistyped_closers:
                for block in reversed(blocks[-MAX_DIAGNOSTICS:]):
                    message = f"this '{block.word.value}' has no '{closer}'"
                    self._report(SourceError(message, block.word.span), block.expansion)

    def _report(
        self, mistake: SourceError, expansion: Expansion | None, line: Line | None = None
    ) -> None:
        line = line or mistake.span.line
        if isinstance(mistake, FatalError) or line not in self._lines:
            self._lines.add(line)
            self._errors.append(diagnose("error", mistake, expansion))

    def _explain(self, error: SourceError | UnexpectedError) -> SourceError | None:
        """The mistake to report, or None if it only follows from an earlier one."""
        if isinstance(error, UnmatchedError):
            return self._explain_unmatched(error)
        if isinstance(error, OutOfReachError):
            is_first, self._reported_out_of_reach = not self._reported_out_of_reach, True
            return error if is_first else None
        if isinstance(error, SourceError):
            return None if self._is_knock_on_assertion() else error
        if suspect := self._suspect():
            return self._blame(suspect, self._explainer.unexpected(error))
        if error.word and error.word.value in self._reported_names:
            return None
        if error.word and error.terminals and self._explainer.is_unknown(error.word.value):
            self._reported_names.add(error.word.value)
        return self._explainer.unexpected(error)

    def _explain_unmatched(self, mistake: UnmatchedError) -> SourceError | None:
        word = self._stream.statement[0]
        closer, other = ("end", "again") if word.value in ("else", "end") else ("again", "end")
        if word.value != closer:  # After `else` or `while`, the closer to come is not at fault.
            self._control.open(closer, word)
        if closer == "end" and self._broken_ifs:
            self._broken_ifs -= 1
            return None
        if word.value == closer and self._control.blocks[other]:
            opener = self._control.blocks[other][-1].word
            self._mistyped_closers.add(other)
            note = Note(f"this '{opener.value}' is open, and needs '{other}'", opener.span)
            mistake.notes = (note,)
        return mistake

    def _is_knock_on_assertion(self) -> bool:
        """An `:assert` on addresses or bytes may fail only because a statement was skipped."""
        first, *others = (word.value for word in self._stream.statement)
        if first != ":assert" or not self._errors or not self._assembly.parser.finished:
            return False
        return any(value in ("HERE", "@") or value in self._names.labels for value in others)

    def _suspect(self) -> Reference | None:
        """An unknown name earlier on the line, which may be the real mistake.

        In `sprit v0 v1 5`, the typo parses as a call, and the parser stops only at `v1`.
        """
        line = self._stream.statement[0].span.line
        for emission in self._assembly.memory.emissions[-_LOOK_BACK:]:
            word = emission.words[-1]
            kind, _ = self._explainer.written_definitions.get(word.value, ("", None))
            if kind != "label" and word.span.line == line:
                for use in self._names.references.get(str(word.value), [])[-_LOOK_BACK:]:
                    if use.word is word:
                        return use
        return None

    def _blame(self, suspect: Reference, symptom: SourceError) -> SourceError | None:
        if suspect.word.value in self._reported_names:
            return None
        self._reported_names.add(suspect.word.value)
        cause = self._explainer.undefined_reference(suspect)
        if self._errors or cause.span.line == symptom.span.line:
            return cause
        # The first error has to be on the line that Octo names.
        return type(symptom)(symptom.message, symptom.span, Note(cause.message, cause.span))

    def _parameter_of(self, mistake: SourceError) -> tuple[Note, ...]:
        """An error in a macro's argument is at the call, so also show where the body uses it."""
        stream = self._stream
        if not stream.expansion or len(stream.pending) < stream.expansion.floor:
            return ()
        parameter = stream.written_at(len(stream.pending) + 1)
        if mistake.span != stream.statement[-1].span or mistake.span == parameter.span:
            return ()
        return (Note("the macro uses it here", parameter.span),)

    def _where_octo_stops_in_if(self, mistake: SourceError) -> SourceError:
        """Octo looks for `then` before it reads a condition, so its error may be further on."""
        words = (self._stream.statement + self._stream.pending[:-6:-1])[:5]
        if len(words) < 3:
            return mistake
        last = words[: 4 if words[2].value in ("key", "-key") else 5][-1]
        if last.value in ("then", "begin") or last.span.line == mistake.span.line:
            return mistake
        message = "expected 'then' or 'begin' here, to end the condition of an 'if'"
        return SourceError(message, last.span, Note(mistake.message, mistake.span), *mistake.notes)

    def _skip_statement(self, *, may_be_cut_short: bool) -> None:
        """Drop the rest of a broken statement, but keep what it opens."""
        stream, statement = self._stream, self._stream.statement
        if may_be_cut_short and len(statement) > 1:
            stream.give_back(1)  # If the word begins a line, it is the next statement's.
            if not self._at_line_start():
                stream.take(1)
        braces = sum((word.value == "{") - (word.value == "}") for word in statement)
        while stream.pending and not self._is_past_statement(braces):
            value = stream.take(1)[0].value
            braces += (value == "{") - (value == "}")
        if statement[-1].value == "begin":
            self._control.open("end", statement[-1])
            self._lines.add(statement[-1].span.line)
        elif statement[0].value == "if" and statement[-1].value != "then":
            self._broken_ifs += 1

    def _is_past_statement(self, open_braces: int) -> bool:
        statement = self._stream.statement
        following, *after_that = (word.value for word in self._stream.pending[:-3:-1])
        if statement[0].value in (":macro", ":stringmode") and (
            open_braces > 0 or following == "{"
        ):
            return False
        if open_braces > 0:  # An expression that lacks its `}` must not swallow the whole file.
            keywords = self._assembly.parser.first_choices.keywords
            is_assignment = any(value in ASSIGNMENTS for value in after_that)
            return is_assignment or (following in keywords and following in RESERVED)
        is_condition_over = statement[-1].value in ("then", "begin")
        return is_condition_over or following in _SYNC_WORDS or self._at_line_start()

    def _at_line_start(self) -> bool:
        word = self._stream.written_at(len(self._stream.pending))
        before = word._replace(position=word.position - 1)
        return word.position == 0 or word.span.line != before.span.line
