"""From a ROM back to Octo source that assembles to the same bytes.

`flow` and `guesses` tell code from data, `native` follows machine code, `data` finds the sprites,
`structure` finds names and loops, and `writer` lays out the text.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from octo.disassembler.flow import RomImage, reachable
from octo.disassembler.writer import Writer
from octo.opcodes import MEMORY_SIZE, ORIGIN
from octo.program import Program

__all__ = ["RomImage", "disassemble", "program_for", "reachable"]


def disassemble(
    rom: Iterable[int], *, origin: int = ORIGIN, extensions: Collection[str] = ()
) -> str:
    """Octo source that assembles to exactly these bytes. The options are a platform's fields."""
    return Writer(RomImage(rom, origin, extensions)).source()


def program_for(
    rom: bytes, filename: str, *, origin: int = ORIGIN, extensions: Collection[str] = ()
) -> Program:
    """A plain ROM as a Program, whose one source, called `filename`, is its disassembly."""
    from octo.assembler import assemble  # Only now: guessing a platform needs no parser.

    image = RomImage(rom, origin, extensions)
    if image.has_far_addresses:  # Octo assembles no more than 64K, and only data can lie beyond.
        image = RomImage(rom[: MEMORY_SIZE - origin], origin, extensions)
    writer = Writer(image)
    program = assemble(writer.source(), filename=filename)
    statements = [  # An instruction that Octo lacks was written as bytes.
        statement._replace(is_code=statement.address in writer.code)
        for statement in program.statements
    ]
    return replace(program, rom=rom, find_statements=statements.copy)
