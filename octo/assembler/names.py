"""Every name that a program defines, and which of them may be defined again."""

from collections.abc import Callable
from typing import Any, NamedTuple

from octo.assembler.source import Note, OutOfReachError, SourceError, quote
from octo.assembler.stream import Expansion
from octo.assembler.words import Word

REGISTERS = {
    letter + digit: number
    for number in range(16)
    for letter in "vV"
    for digit in (f"{number:x}", f"{number:X}")
}
UNPACK_ALIASES = {"unpack-hi": 0, "unpack-lo": 1}
# The keyboard's keys in the order of the keypad values 0 to F that they stand for.
KEY_CONSTANTS = {f"OCTO_KEY_{key}": value for value, key in enumerate("X123QWEASDZC4RFV")}

DEFINERS: dict[str | int, str] = {
    ":": "label",
    ":next": "label",
    ":const": "constant",
    ":calc": "constant",
    ":alias": "alias",
    ":macro": "macro",
    ":stringmode": "string mode",
}
# The kinds of earlier name that each kind may not reuse. Octo allows every other pair.
_CLASHES = {
    "label": ("label", "alias"),
    "constant": ("constant",),
    "alias": ("label",),
    "macro": ("macro",),
    "string mode": (),
}


class Reference(NamedTuple):
    """A use of a label that is not defined yet."""

    statement: list[Word]
    expansion: Expansion | None
    limit: int
    patch: Callable[[int], None]

    @property
    def word(self) -> Word:
        return self.statement[-1]

    @property
    def is_call(self) -> bool:
        """A bare name is a call, but may also be any misspelt keyword or macro."""
        return len(self.statement) == 1


class Names:
    def __init__(self) -> None:
        self.labels: dict[str, int] = {}
        self.constants: dict[str, float] = dict(KEY_CONSTANTS)
        self.registers = REGISTERS | UNPACK_ALIASES
        self.by_kind: dict[str, dict[Any, Any]] = {
            "alias": self.registers,
            "constant": self.constants,
            "label": self.labels,
            "macro": {},
            "string mode": {},
        }
        self.alias_history: list[tuple[str, int]] = []
        self.references: dict[str, list[Reference]] = {}
        self.definitions: dict[tuple[str, str | int], Word] = {}  # The latest, by kind and name.
        self.labels_in_directives: set[str] = set()  # Used where no byte is emitted, as in `:calc`.
        self.may_overflow = False  # To measure a program, let its labels lie out of reach.
        self.calculated: set[str] = set()  # The constants that another `:calc` may change.

    def address_of(self, name: str) -> float | None:
        return self.constants.get(name, self.labels.get(name))

    def definition_of(self, name: str) -> Word:
        return self.definitions.get(("constant", name)) or self.definitions["label", name]

    def refuse_clash(self, definer: str | int, word: Word) -> None:
        """Check a name that a directive is about to define."""
        name = str(word.value)
        kind = DEFINERS[definer]
        if kind == "label" and name in UNPACK_ALIASES:
            raise SourceError(f"{quote(name)} is already an alias, used by :unpack", word.span)
        if definer == ":calc" and name in self.calculated:
            return
        for earlier_kind in _CLASHES[kind]:
            if earlier := self.definitions.get((earlier_kind, name)):
                message = f"{kind} {quote(name)} has the same name as an earlier {earlier_kind}"
                if kind == earlier_kind:
                    message = f"{kind} {quote(name)} is defined twice"
                note = Note("the first definition is here", earlier.span)
                raise SourceError(message, word.span, note)

    def define(self, kind: str, word: Word, value: object) -> None:
        self.by_kind[kind][word.value] = value
        self.definitions[kind, word.value] = word

    def define_label(self, word: Word, address: int) -> None:
        name = str(word.value)
        self.define("label", word, address)
        for reference in self.references.pop(name, ()):
            if address > reference.limit and not self.may_overflow:
                message = (
                    f"label {quote(name)} is at 0x{address:X}, "
                    f"but an earlier use can only reach 0x{reference.limit:X}"
                )
                hint = long_load_hint(reference.statement)
                note = Note(f"it is used here{hint}", reference.word.span)
                error = SourceError if hint else OutOfReachError
                raise error(message, word.span, note)
            reference.patch(min(address, reference.limit))  # It is beyond only when measuring.


def long_load_hint(statement: list[Word]) -> str:
    """The end of a message about an address past 0xFFF, if `long` would reach it."""
    if statement[0].value != "i" or len(statement) != 3:
        return ""
    return f"; on XO-CHIP, write {quote(f'i := long {statement[-1].spelling}')}"
