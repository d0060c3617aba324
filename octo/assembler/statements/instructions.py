"""The statements that emit instructions and data, named as in grammar.lark."""

from collections.abc import Callable
from functools import partial
from typing import cast

from octo.assembler.memory import Memory, truncate
from octo.assembler.names import Names, Reference
from octo.assembler.parser import Token
from octo.assembler.stream import Stream
from octo.assembler.terminals import out_of_range
from octo.assembler.words import Word


class Instructions:
    def __init__(self, stream: Stream, names: Names, memory: Memory) -> None:
        self._stream = stream
        self._names = names
        self._memory = memory

    def encoder(self, pattern: str) -> Callable[..., None]:
        """The handler for an opcode pattern such as `8xy4`."""
        opcode = int(pattern.replace("x", "0").replace("y", "0").replace("n", "0"), 16)
        if pattern.endswith("nnn"):
            return partial(self._with_address, opcode)
        shifts = [shift for letter, shift in (("x", 8), ("y", 4), ("n", 0)) if letter in pattern]
        emit = self._memory.emit

        def encode(*operands: Token) -> None:
            instruction = opcode
            for operand, shift in zip(operands, shifts, strict=True):
                instruction |= (operand.value & 0xFF) << shift
            emit(instruction.to_bytes(2), "code")

        return encode

    def call_calculated(self, address: float) -> None:
        self._memory.emit_code(0x2000 | truncate(address) & 0xFFF)

    def subtract_byte(self, register: Token, byte: Token) -> None:
        self._memory.emit_code(0x7000 | register.value << 8 | -byte.value & 0xFF)

    def load_long(self, address: Token) -> None:
        self._memory.emit_code(0xF000, 0)
        self._fill_in(address)

    def unpack(self, *operands: Token) -> None:
        """Load an address into two registers. Unless it is long, a nibble goes in front of it."""
        *nibble, address = operands
        high, low = self._names.registers["unpack-hi"], self._names.registers["unpack-lo"]
        high_bits = nibble[0].value << 4 if nibble else 0
        self._memory.emit_code(0x6000 | high << 8 | high_bits, 0x6000 | low << 8)
        self._fill_in(address, gap=1)

    unpack_long = unpack

    def numbers(self, run: Token) -> None:
        words: list[Word] = run.value
        values = cast(list[int], [word.value for word in words])
        if min(values) < -128 or max(values) > 255:
            unfit = next(index for index, value in enumerate(values) if not -128 <= value <= 255)
            self._stream.give_back(len(words) - unfit - 1)
            self._memory.emit(bytes([value & 0xFF for value in values[:unfit]]), "numbers")
            raise out_of_range(words[unfit], 0, "does not fit in a byte (-128 to 255)")
        self._memory.emit(bytes([value & 0xFF for value in values]), "numbers")

    def byte(self, value: Token | float) -> None:
        number = value.value if isinstance(value, Token) else truncate(value)
        self._memory.emit((number & 0xFF).to_bytes(), "data")

    def pointer(self, address: Token) -> None:
        self._memory.emit(bytes(2), "data")
        self._fill_in(address)

    def pointer_calculated(self, address: float) -> None:
        self._memory.emit((truncate(address) & 0xFFFF).to_bytes(2), "data")

    def _with_address(self, opcode: int, address: Token) -> None:
        self._memory.emit(opcode.to_bytes(2), "code")
        self._fill_in(address)

    def _fill_in(self, address: Token, gap: int = 0) -> None:
        """Put an address into the bytes just emitted: now, or as soon as its label is defined.

        Its low byte is the last of them, and `gap` bytes lie between that and its high byte.
        """
        low_at = self._memory.here - 1
        patch = partial(self._memory.patch, low_at - gap - 1, low_at)
        if isinstance(address.value, int):
            patch(address.value)
            return
        limit = 0xFFF if address.terminal == "ADDRESS" else 0x10000
        reference = Reference(self._stream.statement, self._stream.expansion, limit, patch)
        self._names.references.setdefault(address.value, []).append(reference)
