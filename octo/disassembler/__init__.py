"""From a ROM back to Octo source that assembles to the same bytes.

`flow` and `guesses` tell code from data, `data` finds the sprites, `structure` finds names and
loops, and `writer` lays out the text.
"""

from collections.abc import Collection

from octo.disassembler.flow import RomImage, reachable
from octo.disassembler.writer import Writer
from octo.errors import InputError
from octo.opcodes import MEMORY_SIZE, ORIGIN
from octo.program import Program

__all__ = ["RomImage", "disassemble", "program_for", "reachable"]


def disassemble(rom: bytes, *, origin: int = ORIGIN, extensions: Collection[str] = ()) -> str:
    """Octo source that assembles to exactly these bytes, given a platform's two fields."""
    if len(rom) > (room := MEMORY_SIZE - origin):
        raise InputError(f"the ROM has {len(rom):,} bytes, and memory holds {room:,}")
    return Writer(RomImage(bytes(rom), origin, extensions)).source()


def program_for(
    rom: bytes, filename: str, *, origin: int = ORIGIN, extensions: Collection[str] = ()
) -> Program:
    """A plain ROM as a Program, whose one source, called `filename`, is its disassembly."""
    from octo.assembler import assemble  # Only now: guessing a platform needs no parser.

    return assemble(disassemble(rom, origin=origin, extensions=extensions), filename=filename)
