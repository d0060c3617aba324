"""The statements that define names or guide the assembler, named as in grammar.lark."""

import re
from math import isnan
from typing import Any

from octo.assembler.memory import Memory, truncate
from octo.assembler.names import Names
from octo.assembler.parser import Token
from octo.assembler.source import SourceError, quote
from octo.assembler.stream import Stream
from octo.assembler.terminals import out_of_range
from octo.program import Monitor


class Directives:
    def __init__(self, stream: Stream, names: Names, memory: Memory) -> None:
        self._stream = stream
        self._names = names
        self._memory = memory
        self.breakpoints: dict[int, str] = {}
        self.monitors: dict[str, Monitor] = {}

    def define_label(self, name: Token, offset: int = 0) -> None:
        address = self._memory.here + offset
        if name.value == "main" and address - self._memory.origin in (0, 2):
            self._memory.start_at_main()
            address = self._memory.origin
        self._names.define_label(name.word, address)

    def define_next(self, name: Token) -> None:
        self.define_label(name, offset=1)

    def define_constant(self, name: Token, value: Token) -> None:
        self._names.define("constant", name.word, value.value)

    def define_calculated(self, name: Token, value: float) -> None:
        self._names.define("constant", name.word, value)
        self._names.calculated.add(name.value)

    def define_alias(self, name: Token, register: Token | float) -> None:
        number = register.value if isinstance(register, Token) else register
        if number < 0 or number >= 16:
            message = f"there is no register number {number:.10g}; they go from 0 to 15"
            raise SourceError(message, self._stream.statement[-1].span)
        self._names.define("alias", name.word, truncate(number))
        self._names.alias_history.append((name.value, truncate(number)))

    def ignore(self, _word: Token) -> None:
        """Early versions of Octo needed `:proto` before a use of a later label."""

    def move_origin(self, address: Token | float) -> None:
        value = address.value if isinstance(address, Token) else address
        self._memory.move_to(truncate(value) & 0xFFFF)

    def add_breakpoint(self, name: Token) -> None:
        self.breakpoints[self._memory.here] = name.value

    def add_monitor(self, start: Token, extent: Token) -> None:
        on_registers = start.terminal == "REGISTER"
        first = start.value if on_registers else self._at_most(0xFFFF, start)
        if extent.terminal == "FORMAT":
            length, layout = _format_length(extent), extent.value
        else:
            length, layout = self._at_most(15 if on_registers else 0xFFFF, extent), None
        name = start.word.value if isinstance(start.word.value, str) else f"0x{first:X}"
        self.monitors[name] = Monitor(name, on_registers, first, length, layout)

    def check_assertion(self, *operands: Any) -> None:
        *text, value = operands
        if value == 0 or isnan(value):
            message = f"assertion failed: {text[0].value}" if text else "assertion failed"
            raise SourceError(message, self._stream.statement[-1].span)

    def _at_most(self, limit: int, token: Token) -> int:
        word = token.word
        if word.value in self._names.registers:
            raise SourceError(
                f"expected a length, but {quote(word.value)} is a register", word.span
            )
        value: float = self._names.constants.get(str(word.value), token.value)
        if value < 0 or value > limit:
            raise out_of_range(word, value, f"is not between 0 and {limit:,}")
        return truncate(value)


def _format_length(layout: Token) -> int:
    """How many bytes a monitor's format shows."""
    length = 0
    for field in re.finditer(r"%([0-9]{0,9})(.?)", layout.value):
        size = int(field[1] or 1)
        if size == 0 or field[2] not in ("b", "c", "i", "x"):
            raise SourceError(
                f"{quote(field[0])} is not a format: write %, an optional count of bytes, "
                "and then b, c, i or x",
                layout.word.span,
            )
        length += size
    return length
