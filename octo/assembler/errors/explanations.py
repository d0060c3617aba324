"""Says in Octo's terms why a word does not fit where it stands."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from octo.assembler.assembly import Assembly
from octo.assembler.names import DEFINERS, REGISTERS, Reference
from octo.assembler.parser import UnexpectedError
from octo.assembler.preprocess.project import DIRECTIVE_WORDS
from octo.assembler.source import FatalError, Note, SourceError, quote
from octo.assembler.terminals import KINDS, RESERVED, TAKE_NUMBERS, is_reserved
from octo.assembler.words import Word
from octo.text import did_you_mean

ASSIGNMENTS = (":=", "+=", "-=", "=-", "|=", "&=", "^=", "<<=", ">>=")
COMPARISONS = ("!=", "<", "<=", "==", ">", ">=", "-key", "key")

_TERMINALS = {
    "REGISTER": "a register",
    "BYTE": "a byte",
    "NIBBLE": "a number from 0 to 15",
    "PLANES": "a number from 0 to 3",
    "ADDRESS": "an address",
    "LONG_ADDRESS": "an address",
    "FORMAT": "a format with %",
    "VALUE": "a value",
    "OPERAND": "a value",
    "NAME": "a name",
    "PARAMETER": "a parameter's name",
    "TEXT": "a string",
    "WORD": "a word",
}
# Hints for habits from other languages. Each pattern must match the whole word.
_HINTS = {
    r"(//|/\*|;.|--).*": "comments start with #",
    r".+,|,.*": "Octo separates words with spaces, not commas",
    r"[^:].*:": "a label is written ': name'",
    r"\$[0-9a-fA-F]+|[0-9][0-9a-fA-F]*[hH]": "hexadecimal numbers start with 0x",
    r"0[xXbB].*|[+-]?[0-9]+": "it is not a valid number either",
    r"[+-]?[0-9]*\.[0-9]+": "fractions work only inside { }",
    r"[-+*/%&|^]|<<|>>": "arithmetic works only inside { }, as in :calc",
    r".+[-+:|&^=!<>]=.*|[-+:|&^=!<>]=.+|[{(].+|.+[})]|.+;": "put spaces between words",
    r"[\w-]+[+*/]\w+|[0-9]+-\w+": "put spaces around an operator, inside { }",
    r"[vV][0-9a-fA-F](\+\+|--)": "write '+= 1' or '-= 1'",
    r"(?i)CLS|RET|JP|LD|SN?E|DRW|RND|SKN?P|SH[LR]": "Octo has 'v0 := 5', not mnemonics",
    r"[{}]": "braces belong to :macro, :calc and other directives",
}


class Explainer:
    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        self._names = assembly.names
        self._stream = assembly.stream

    @cached_property
    def written_definitions(self) -> dict[str | int, tuple[str, Word]]:
        """Each name that the source defines anywhere, even further on, with its kind."""
        return {
            name.value: (DEFINERS[definer.value], name)
            for name, definer in pairwise(reversed(self._assembly.words))
            if definer.value in DEFINERS
        }

    def is_unknown(self, name: str | int) -> bool:
        return isinstance(name, str) and not self._kind_of(name)

    def unexpected(self, error: UnexpectedError) -> SourceError:
        statement, word = self._stream.statement, error.word
        if word is None:
            return self._early_end(error)
        if len(statement) == 1:
            return self._bad_start(word)
        if not error.terminals and not error.keywords:
            message = f"'{statement[0].value}' takes no {quote(word.value)} after its condition"
            return SourceError(message, word.span)
        name, terminals = word.value, set(error.terminals)
        if "NAME" in terminals and is_reserved(str(name)):
            why = "names that start with OCTO_ are reserved"
            if name in RESERVED:
                why = f"{quote(name)} is reserved, so it cannot be a name"
            return SourceError(why, word.span, *self._unfinished(word))
        if self.is_unknown(name) and terminals & {"REGISTER", *TAKE_NUMBERS}:
            if name == "{":
                message = f"{self._expected(error)}; to calculate one, name it with :calc first"
                return SourceError(message, word.span)
            if name not in ("}", ")"):
                return self._undefined(word, self._candidates(error.keywords, error.terminals))
        found = quote(word.spelling)
        if kind := self._kind_of(name):
            found = f"the {kind} {found}"
        hint = ""
        if kind == "label" and "BYTE" in terminals:
            hint = f"; to use its low byte, name {{ {name} & 0xFF }} with :calc"
        elif name == "=" and (meant := {":=", "=="}.intersection(error.keywords)):
            hint = f"; did you mean '{meant.pop()}'?"
        elif isinstance(name, str):
            hint = did_you_mean(name, error.keywords)
        hint = hint or (_hint_for(name) if self.is_unknown(name) and name not in ("{", "}") else "")
        message = f"{self._expected(error)}, but found {found}{hint}"
        return SourceError(message, word.span, *self._unfinished(word))

    def undefined_reference(self, reference: Reference) -> SourceError:
        labels = [name for name, (kind, _) in self.written_definitions.items() if kind == "label"]
        candidates = self._candidates(["long", "hex", "bighex", *labels], ["ADDRESS"])
        if reference.is_call:
            keywords, terminals, _ = self._assembly.parser.first_choices
            candidates = self._candidates([*keywords, *DIRECTIVE_WORDS, *labels], terminals)
        return self._undefined(reference.word, candidates)

    def _undefined(self, word: Word, candidates: list[str | int]) -> SourceError:
        name = str(word.value)
        if name in self.written_definitions:
            kind, definition = self.written_definitions[name]
            message = f"{kind} {quote(name)} is used before it is defined"
            if kind == "label":
                message += ", which only an instruction's address may do"
            return SourceError(message, word.span, Note("it is defined here", definition.span))
        if name.lower() in DIRECTIVE_WORDS:
            hint = "; it is a directive only with the preprocessor on"
        elif re.fullmatch("[vV]([0-9]+|[g-zG-Z])", name):
            hint = "; the registers are v0 to v9 and va to vf"
        elif name.startswith(":") and not did_you_mean(name, candidates):
            hint = f"; to define a label, write ': {quote(name[1:])[1:]}"
        else:
            hint = _hint_for(name) or did_you_mean(name, candidates)
        return SourceError(f"{quote(name)} is not defined{hint}", word.span)

    def _candidates(self, words: Iterable[str | int], terminals: list[str]) -> list[str | int]:
        """The words that would have fitted, to find the one that was meant."""
        kinds = {kind for terminal in terminals for kind in KINDS.get(terminal, ())}
        tables = [names for kind, names in self._names.by_kind.items() if kind in kinds]
        names = [name for table in tables for name in table if name not in REGISTERS]
        return [*words, *names, *(["HERE", "PI"] if "OPERAND" in terminals else [])]

    def _kind_of(self, name: str | int) -> str | None:
        for kind, names in self._names.by_kind.items():
            if name in names:
                return "register" if kind == "alias" else kind
        return "keyword" if name in RESERVED else None

    def _bad_start(self, word: Word) -> SourceError:
        name = str(word.value)
        if name not in RESERVED:
            return self._undefined(word, list(self._names.constants))
        emissions = self._assembly.memory.emissions
        if name in ASSIGNMENTS and emissions and len(emissions[-1].words) == 1:
            target = emissions[-1].words[0]  # It was taken for a call.
            kind = self._kind_of(target.value)
            if kind in ("label", "constant") and target.span.line == word.span.line:
                message = f"'{name}' needs a register, but {quote(target.value)} is a {kind}"
                return SourceError(message, target.span)
        hint = "; it belongs after 'if' and a condition" if name in ("then", "begin") else ""
        hint = "; it needs a register before it" if name in ASSIGNMENTS else hint
        return SourceError(f"a statement cannot start with '{name}'{hint}", word.span)

    def _early_end(self, error: UnexpectedError) -> FatalError:
        statement = self._stream.statement
        last = statement[-1]
        if "WORDS" in error.terminals:
            kind = DEFINERS[statement[0].value]
            message = f"the file ends inside {kind} {quote(statement[1].value)}, which has no '}}'"
            opening = next(word for word in statement[2:] if word.value == "{")
            return FatalError(message, last.span, Note("its body begins here", opening.span))
        message = f"{self._expected(error, last)}, but the file ends"
        return FatalError(message, last.span, *self._unfinished(last))

    def _expected(self, error: UnexpectedError, last: Word | None = None) -> str:
        """Such as `expected a register after 'sprite v0'`."""
        choices = [_TERMINALS[terminal] for terminal in error.terminals if terminal in _TERMINALS]
        before = self._stream.statement if last else self._stream.statement[:-1]
        if "OPERAND" in error.terminals:
            pass
        elif closing := {")", "}"}.intersection(error.keywords):
            values = [word.value for word in before]
            closing = {")" if values.count("(") > values.count(")") else "}"}
            choices += ["an operator"] * ("+" in error.keywords) + [f"'{closing.pop()}'"]
        elif len(error.keywords) > 4:
            known = ASSIGNMENTS if ":=" in error.keywords else COMPARISONS
            choices.append(f"an operator ({' '.join(known)})")
        else:
            choices += [f"'{keyword}'" for keyword in sorted(error.keywords)]
        listed = " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))
        after = " ".join(word.spelling for word in before[-4:])
        return f"expected {listed} after {quote('... ' * (len(before) > 4) + after)}"

    def _unfinished(self, word: Word) -> list[Note]:
        """A missing operand is noticed only on the next line, so add a note on the line before."""
        first = self._stream.statement[0]
        if first.span.line == word.span.line:
            return []
        return [Note("the statement begins here", first.span)]


def _hint_for(name: str | int) -> str:
    text = str(name)[:100]
    hints = (hint for pattern, hint in _HINTS.items() if re.fullmatch(pattern, text))
    return next((f"; {hint}" for hint in hints), "")
