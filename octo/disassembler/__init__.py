"""From a ROM back to Octo source that assembles to the same bytes.

`flow` and `guesses` tell code from data, `native` follows machine code, `data` finds the sprites,
`structure` finds names and loops, and `writer` lays out the text.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from octo.disassembler.flow import RomImage, reachable
from octo.disassembler.writer import Writer
from octo.errors import InputError
from octo.opcodes import MEMORY_SIZE, ORIGIN, size_of
from octo.program import Program

__all__ = ["RomImage", "disassemble", "program_for", "reachable"]


def disassemble(
    rom: Iterable[int], *, origin: int = ORIGIN, extensions: Collection[str] = ()
) -> str:
    """Octo source that assembles to exactly these bytes. The options are a platform's fields."""
    return _writer(RomImage(rom, origin, extensions)).source()


def program_for(
    rom: bytes, filename: str, *, origin: int = ORIGIN, extensions: Collection[str] = ()
) -> Program:
    """A plain ROM as a Program, whose one source, called `filename`, is its disassembly."""
    from octo.assembler import assemble  # Only now: guessing a platform needs no parser.

    # Octo assembles no more than 64K, and only data can lie beyond that.
    near = rom[: MEMORY_SIZE - origin] if _has_far_addresses(extensions) else rom
    writer = _writer(RomImage(near, origin, extensions))
    program = assemble(writer.source(), filename=filename)
    statements = [  # An instruction that Octo lacks was written as bytes.
        statement._replace(is_code=statement.address in writer.code)
        for statement in program.statements
    ]
    return replace(program, rom=rom, find_statements=statements.copy)


def _has_far_addresses(extensions: Collection[str]) -> bool:
    """MEGA-CHIP's 01NN NNNN reaches beyond 64K."""
    return size_of(0x0100, extensions) == 4


def _writer(image: RomImage) -> Writer:
    if len(image.bytes) > MEMORY_SIZE and not _has_far_addresses(image.extensions):
        size, room = len(image.addresses), MEMORY_SIZE - image.origin
        raise InputError(f"the ROM has {size:,} bytes, and memory holds {room:,}")
    return Writer(image)
