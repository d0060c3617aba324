"""The bytes assembled so far, and which statement wrote each."""

from dataclasses import dataclass
from math import isfinite

from octo.assembler.names import Names
from octo.assembler.source import FatalError, Note, SourceError
from octo.assembler.stream import Expansion, Stream, outwards
from octo.assembler.words import Word
from octo.opcodes import MEMORY_SIZE

JUMP = 0x1000


def truncate(value: float) -> int:
    """The integer that a value is emitted as."""
    return int(value) if isfinite(value) else 0


@dataclass(slots=True, eq=False)
class Emission:
    """The bytes that one statement wrote."""

    address: int
    size: int
    kind: str  # code, data, or numbers for a run with one word to each byte.
    words: list[Word]
    expansion: Expansion | None
    alias_count: int  # How many aliases had been defined by then.
    height: int = 0  # The stream's height at the statement, which locates it in a macro's body.

    @property
    def calls(self) -> list[Expansion]:
        """The macro calls that the statement is inside, innermost first."""
        return list(outwards(self.expansion))

    def written(self, index: int) -> Word:
        """The word that stands in the source: for a macro's argument, the parameter."""
        if self.expansion is None:
            return self.words[index]
        return self.expansion.template[self.expansion.floor - self.height + index]

    def word_at(self, address: int) -> Word:
        """The word to blame for one of the bytes."""
        return self.words[address - self.address if self.kind == "numbers" else 0]


class Memory:
    def __init__(self, stream: Stream, names: Names, origin: int) -> None:
        self._stream = stream
        self._names = names
        self.origin = origin
        self.bytes = bytearray(MEMORY_SIZE)
        self._written = bytearray(MEMORY_SIZE)
        self.emissions: list[Emission] = []
        # A program starts at its origin, so two bytes wait there for a jump to main.
        self.needs_jump_to_main = True
        self._written[self.origin : self.origin + 2] = b"\1\1"
        self.here = self.origin + 2
        self._overlap_reported = False  # Since the last :org.

    @property
    def rom(self) -> bytes:
        return bytes(self.bytes[self.origin : self._written.rfind(1) + 1])

    def opcode_at(self, address: int) -> int:
        return int.from_bytes(self.bytes[address : address + 2])

    def start_at_main(self) -> None:
        """`main` comes first, so no jump to it is needed. Free the two bytes kept for one."""
        self.needs_jump_to_main = False
        self._written[self.origin : self.origin + 2] = b"\0\0"
        self.here = self.origin

    @property
    def lacks_main(self) -> bool:
        """Whether a jump to main is needed, but main is undefined or out of its reach."""
        main = self._names.address_of("main")
        is_unfit = main is None or main < 0 or "main" in self._names.registers
        is_unfit |= (main or 0) > 0xFFF and not self._names.may_overflow
        return self.needs_jump_to_main and is_unfit

    def jump_to_main(self) -> None:
        if self.needs_jump_to_main:
            main = truncate(self._names.address_of("main") or 0)
            self.bytes[self.origin : self.origin + 2] = (JUMP | main & 0xFFF).to_bytes(2)

    def move_to(self, address: int) -> None:
        self.here = address
        self._overlap_reported = False

    def emit_code(self, *instructions: int) -> None:
        self.emit(b"".join([instruction.to_bytes(2) for instruction in instructions]), "code")

    def emit(self, content: bytes, kind: str) -> None:
        start, size, stream = self.here, len(content), self._stream
        end = self.here = start + size
        aliases = len(self._names.alias_history)
        words, expansion = stream.statement, stream.expansion
        emission = Emission(start, size, kind, words, expansion, aliases, stream.height)
        clash = self._written.find(1, start, end)
        if clash >= 0 and not self._overlap_reported:
            self._overlap_reported = True
            raise self._explain_overlap(emission, clash)
        if end > MEMORY_SIZE and not self._names.may_overflow:
            word = emission.word_at(MEMORY_SIZE)
            raise FatalError("the program runs past 0xFFFF, the end of memory", word.span)
        self.bytes[start:end] = content
        if end > self.origin:  # Bytes below it can be read with @, but are not part of the ROM.
            start = start if start > self.origin else self.origin
            self._written[start:end] = b"\1" * (end - start)
            self.emissions.append(emission)

    def patch(self, high_at: int, low_at: int, address: int) -> None:
        """Fill in an address that was emitted as zeros. Its high byte may hold an opcode too."""
        if low_at < MEMORY_SIZE:
            self.bytes[high_at] |= address >> 8 & 0xFF
            self.bytes[low_at] = address & 0xFF

    def _explain_overlap(self, emission: Emission, address: int) -> SourceError:
        word = emission.word_at(address) if emission.kind == "numbers" else emission.words[-1]
        for earlier in self.emissions:
            if earlier.address <= address < earlier.address + earlier.size:
                note = Note("it was first written here", earlier.word_at(address).span)
                return SourceError(f"address 0x{address:03X} is written twice", word.span, note)
        message = f"address 0x{address:03X} holds the jump to main; put ': main' first to free it"
        return SourceError(message, word.span)
