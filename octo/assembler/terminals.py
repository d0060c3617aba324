"""Decides which of the grammar's declared terminals a word is, and what its value is.

Each reader returns the value, returns None if the word is not of its kind, or raises a mistake
if the word is of its kind but cannot be used, such as a byte of 300.
"""

import math
import re
from collections.abc import Callable
from typing import Any

from octo.assembler.names import Names, long_load_hint
from octo.assembler.source import OutOfReachError, SourceError, quote
from octo.assembler.statements.macros import Macros
from octo.assembler.stream import Stream
from octo.assembler.words import Word

# `exit`, `long`, brackets and the words of expressions are keywords only where they fit.
RESERVED = frozenset(
    """
    : :alias :assert :breakpoint :byte :calc :call :const :macro :monitor :next :org :pointer
    :proto :stringmode :unpack := += -= =- |= &= ^= <<= >>= == != < > <= >= ; -key again audio bcd
    begin bighex buzzer clear delay else end hex hires i if jump jump0 key load loadflags loop
    lores native pitch plane random return save saveflags scroll-down scroll-left scroll-right
    scroll-up sprite then while
    """.split()  # noqa: SIM905
)
# The kinds of name that each terminal takes. If a name is of several, the first wins.
KINDS = {
    "MACRO_CALL": ("macro",),
    "STRING_MODE": ("string mode",),
    "REGISTER": ("alias",),
    "BYTE": ("constant",),
    "NIBBLE": ("constant",),
    "PLANES": ("constant",),
    "ADDRESS": ("constant", "label"),
    "LONG_ADDRESS": ("constant", "label"),
    "VALUE": ("label", "constant"),
    "OPERAND": ("alias", "constant", "label"),
}
TAKE_NUMBERS = [terminal for terminal, kinds in KINDS.items() if "constant" in kinds]
_EMITTERS = (":byte", ":pointer", ":call")  # The other statements with a value emit nothing.
# What JavaScript takes for a number.
_DECIMAL = r"[+-]?(Infinity|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)"
_PREFIXED = r"0([xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)"


def is_reserved(name: str) -> bool:
    return name in RESERVED or name.startswith("OCTO_")


class Terminals:
    def __init__(self, stream: Stream, names: Names, macros: Macros, plane_count: int) -> None:
        self._stream = stream
        self._names = names
        self._macros = macros
        self._all_planes = 2**plane_count - 1
        # Where the grammar allows several, the first that fits wins.
        self.readers: dict[str, Callable[[Word], Any]] = {
            "DATA": self._data,
            "MACRO_CALL": self._macro_call,
            "STRING_MODE": lambda word: macros.string_modes.get(word.value),
            "REGISTER": lambda word: names.registers.get(word.value),  # type: ignore[arg-type]
            "BYTE": lambda word: self._small_number(word, -128, 255, "a byte"),
            "NIBBLE": lambda word: self._small_number(word, 0, 15, "a nibble"),
            "PLANES": self._planes,
            "ADDRESS": lambda word: self._address(word, 0xFFF),
            "LONG_ADDRESS": lambda word: self._address(word, 0xFFFF),
            "FORMAT": lambda word: word.value if "%" in str(word.value) else None,
            "VALUE": self._value,
            "OPERAND": self._operand,
            "NAME": self._name,
            "PARAMETER": lambda word: None if is_reserved(str(word.value)) else str(word.value),
            "TEXT": lambda word: word.value if isinstance(word.value, str) else None,
            "WORD": lambda word: word,
            "WORDS": lambda word: stream.take_up_to_brace(),
        }

    def _data(self, word: Word) -> list[Word] | None:
        if isinstance(word.value, str):
            return None
        self._stream.take_numbers()
        return self._stream.statement

    def _macro_call(self, word: Word) -> object:
        macro = self._macros.macros.get(word.value)
        if macro is not None:
            self._stream.take(len(macro.parameters))
        return macro

    def _small_number(self, word: Word, lowest: int, highest: int, what: str) -> int | None:
        value: float | str | None = word.value
        if isinstance(value, str):
            value = None if value in self._names.registers else self._names.constants.get(value)
        if value is None:
            return None
        if value < lowest or value > highest:
            raise out_of_range(word, value, f"does not fit in {what} ({lowest} to {highest})")
        return int(value) if value == value else 0  # NaN is in every range, and emits 0.

    def _planes(self, word: Word) -> int | None:
        planes = self._small_number(word, 0, 15, "a nibble")
        if planes is not None and planes > self._all_planes:
            problem = f"is not a set of planes (0 to {self._all_planes}); only xochip16 has more"
            raise out_of_range(word, planes, problem)
        return planes

    def _address(self, word: Word, limit: int) -> int | str | None:
        """The address, or the name of a label that is yet to be defined."""
        value: float | str = word.value
        if isinstance(value, str):
            if value in self._names.registers:
                return None
            address = self._names.address_of(value)
            if address is None:
                return None if is_reserved(value) else value
            if self._names.may_overflow and value in self._names.labels:
                return int(address) & limit
            value = address
        if value < 0 or value > limit:
            problem = f"does not fit in a {limit.bit_length()}-bit address (0 to 0x{limit:X})"
            hint = long_load_hint(self._stream.statement) if 0 < value <= 0xFFFF else ""
            mistake = out_of_range(word, value, problem + hint, in_hex=True)
            is_out_of_reach = word.value in self._names.labels and not hint
            raise OutOfReachError(mistake.message, word.span) if is_out_of_reach else mistake
        return int(value) if value == value else 0

    def _value(self, word: Word) -> float | None:
        name = word.value
        if not isinstance(name, str):
            return _double(name)
        return self._label(name) if name in self._names.labels else self._names.constants.get(name)

    def _operand(self, word: Word) -> float | None:
        name = word.value
        if not isinstance(name, str):
            return _double(name)
        if name in ("PI", "E"):
            return math.pi if name == "PI" else math.e
        if not name[:1].isalpha() or name == "Infinity":
            number = _other_number(name.strip())
            if number is not None:
                return number
        value = self._names.registers.get(name, self._names.constants.get(name))
        if value is None and name in self._names.labels:
            value = self._label(name)
        return float(value) if isinstance(value, int) else value

    def _label(self, name: str) -> int:
        if self._stream.statement[0].value not in _EMITTERS:
            self._names.labels_in_directives.add(name)
        return self._names.labels[name]

    def _name(self, word: Word) -> str | None:
        name = word.value
        if not isinstance(name, str) or is_reserved(name):
            return None
        self._names.refuse_clash(self._stream.statement[0].value, word)
        return name


def out_of_range(word: Word, value: float, problem: str, *, in_hex: bool = False) -> SourceError:
    if not isinstance(word.value, str):
        return SourceError(f"{quote(word.spelling)[1:-1]} {problem}", word.span)
    shown = f"0x{int(value):X}" if in_hex and 0 <= value < 2**32 else f"{value:.10g}"
    return SourceError(f"{quote(word.value)} is {shown}, which {problem}", word.span)


def _double(integer: int) -> float:
    try:
        return float(integer)
    except OverflowError:
        return math.inf if integer > 0 else -math.inf


def _other_number(text: str) -> float | None:
    if not text:
        return 0.0
    if re.fullmatch(_DECIMAL, text):
        return float(text)
    return _double(int(text, 0)) if re.fullmatch(_PREFIXED, text) else None
