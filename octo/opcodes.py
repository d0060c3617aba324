"""The one table of opcodes: disassembler, listings, traces and debugger all read it."""

from collections.abc import Callable, Container
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

ORIGIN = 0x200
"""The address of a ROM's first byte, on most platforms."""

MEMORY_SIZE = 0x10000
MAX_ROM_SIZE = MEMORY_SIZE - ORIGIN

VARIANT_AT = {0x300: "chip8x", 0x600: "eti660"}
"""The machines that load elsewhere. They reuse words, so their rows count only on request."""


class Flow(Enum):
    """Where execution goes after an instruction."""

    NEXT = auto()
    SKIP = auto()
    JUMP = auto()
    COMPUTED_JUMP = auto()
    CALL = auto()
    RETURN = auto()
    HALT = auto()


class Opcode(NamedTuple):
    pattern: str
    syntax: str
    flow: Flow = Flow.NEXT
    extension: str = "chip8"  # A platform has the opcode if this is among its `extensions`.
    size: int = 2
    least_x: int = 0

    @property
    def is_octo(self) -> bool:
        """Whether Octo has a statement for it."""
        return self not in VARIANT_OPCODES

    def matches(self, word: int) -> bool:
        digits = zip(self.pattern, f"{word:04X}", strict=True)
        fits = all(wanted in ("X", "Y", "N", digit) for wanted, digit in digits)
        return fits and word >> 8 & 0xF >= self.least_x


# The first match wins. Octo spells a skip by the condition under which it does *not* skip.
OPCODES = (
    Opcode("00CN", "scroll-down {n}", extension="schip11"),
    Opcode("00DN", "scroll-up {n}", extension="xochip"),
    Opcode("00E0", "clear"),
    Opcode("00EE", "return", Flow.RETURN),
    Opcode("00FB", "scroll-right", extension="schip11"),
    Opcode("00FC", "scroll-left", extension="schip11"),
    Opcode("00FD", "exit", Flow.HALT, "schip10"),
    Opcode("00FE", "lores", extension="schip10"),
    Opcode("00FF", "hires", extension="schip10"),
    Opcode("0000", "native {address}", Flow.HALT),
    Opcode("0NNN", "native {address}"),
    Opcode("1NNN", "jump {address}", Flow.JUMP),
    Opcode("2NNN", ":call {address}", Flow.CALL),
    Opcode("3XNN", "if {vx} != {nn} then", Flow.SKIP),
    Opcode("4XNN", "if {vx} == {nn} then", Flow.SKIP),
    Opcode("5XY0", "if {vx} != {vy} then", Flow.SKIP),
    Opcode("5XY2", "save {vx} - {vy}", extension="xochip"),
    Opcode("5XY3", "load {vx} - {vy}", extension="xochip"),
    Opcode("6XNN", "{vx} := {nn}"),
    Opcode("7XNN", "{vx} += {nn}"),
    Opcode("8XY0", "{vx} := {vy}"),
    Opcode("8XY1", "{vx} |= {vy}"),
    Opcode("8XY2", "{vx} &= {vy}"),
    Opcode("8XY3", "{vx} ^= {vy}"),
    Opcode("8XY4", "{vx} += {vy}"),
    Opcode("8XY5", "{vx} -= {vy}"),
    Opcode("8XY6", "{vx} >>= {vy}"),
    Opcode("8XY7", "{vx} =- {vy}"),
    Opcode("8XYE", "{vx} <<= {vy}"),
    Opcode("9XY0", "if {vx} == {vy} then", Flow.SKIP),
    Opcode("ANNN", "i := {address}"),
    Opcode("BNNN", "jump0 {address}", Flow.COMPUTED_JUMP),
    Opcode("CXNN", "{vx} := random {mask}"),
    Opcode("DXYN", "sprite {vx} {vy} {n}"),
    Opcode("EX9E", "if {vx} -key then", Flow.SKIP),
    Opcode("EXA1", "if {vx} key then", Flow.SKIP),
    Opcode("F000", "i := long {address}", extension="xochip", size=4),
    Opcode("FX01", "plane {x}", extension="xochip"),
    Opcode("F002", "audio", extension="xochip"),
    Opcode("FX07", "{vx} := delay"),
    Opcode("FX0A", "{vx} := key"),
    Opcode("FX15", "delay := {vx}"),
    Opcode("FX18", "buzzer := {vx}"),
    Opcode("FX1E", "i += {vx}"),
    Opcode("FX29", "i := hex {vx}"),
    Opcode("FX30", "i := bighex {vx}", extension="schip10"),
    Opcode("FX33", "bcd {vx}"),
    Opcode("FX3A", "pitch := {vx}", extension="xochip"),
    Opcode("FX55", "save {vx}"),
    Opcode("FX65", "load {vx}"),
    Opcode("FX75", "saveflags {vx}", extension="schip10"),
    Opcode("FX85", "loadflags {vx}", extension="schip10"),
)


# Octo has no statement for these, so in a disassembly they are bytes, and their syntax a comment.
VARIANT_OPCODES = (
    Opcode("FX01", "plane {x}", extension="xochip16", least_x=4),
    Opcode("02A0", "next background colour", extension="chip8x"),
    Opcode("5XY1", "{vx} += {vy}, each digit modulo 8", extension="chip8x"),
    Opcode("BXY0", "colour {vy} for the zones at {vx}", extension="chip8x"),
    Opcode("BXYN", "colour {vy} for {n} rows at {vx}", extension="chip8x"),
    Opcode("EXF2", "skip if key {vx} is down on keypad 2", Flow.SKIP, "chip8x"),
    Opcode("EXF5", "skip if key {vx} is up on keypad 2", Flow.SKIP, "chip8x"),
    Opcode("FXF8", "tone := {vx}", extension="chip8x"),
    Opcode("FXFB", "{vx} := input port", extension="chip8x"),
    Opcode("00F8", "display on", extension="eti660"),
    Opcode("00FC", "display off", extension="eti660"),
    Opcode("00FF", "do nothing", extension="eti660"),
    Opcode("FX00", "tone := {vx}", extension="eti660"),
)


def decode(word: int, extensions: Container[str] = ()) -> Opcode | None:
    """The row for a 16-bit word, or None. A platform's `extensions` bring in its variant's rows."""
    for row in _rows_for(word):
        if row.extension in extensions or row.extension not in VARIANT_AT.values():
            return row
    return None


@cache
def _rows_for(word: int) -> list[Opcode]:
    first_digit = f"{word >> 12:X}"
    rows = (*VARIANT_OPCODES, *OPCODES)
    return [row for row in rows if row.pattern[0] == first_digit and row.matches(word)]


def spell(
    word: int,
    next_word: int = 0,
    name_address: Callable[[int], str] = "0x{:03X}".format,
    extensions: Container[str] = (),
) -> str:
    """An instruction in Octo's words, if it has any. Only `i := long` reads `next_word`."""
    opcode = decode(word, extensions)
    if opcode is None:
        return f"0x{word >> 8:02X} 0x{word & 0xFF:02X}"
    x, y, nn = word >> 8 & 0xF, word >> 4 & 0xF, word & 0xFF
    address = next_word if opcode.size == 4 else word & 0xFFF
    return opcode.syntax.format(
        vx=f"v{x:x}",
        vy=f"v{y:x}",
        x=x,
        n=word & 0xF,
        nn=nn,
        mask=f"0x{nn:02X}",
        address=name_address(address) if "{address}" in opcode.syntax else "",
    )
