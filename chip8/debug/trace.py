"""One stable line for each instruction, to diff against another emulator's."""

from collections.abc import Iterator
from functools import lru_cache

from chip8.debug.targets import word_at
from chip8.machine.machine import Machine
from octo.opcodes import spell

_spell = lru_cache(maxsize=4096)(spell)


def trace_frame(machine: Machine) -> Iterator[str]:
    """Run to the end of the frame, yielding the state before each instruction."""
    frame = machine.frames
    while machine.frames == frame:
        if not (machine.waiting or machine.halted):
            pc = machine.pc
            word, operand = word_at(machine, pc), word_at(machine, pc + 2)
            yield (
                f"{frame:06} {pc:04X} {word:04X} V:{machine.v.hex(' ').upper()} I:{machine.i:04X} "
                f"SP:{len(machine.stack):02X} DT:{machine.delay:02X} ST:{machine.sound:02X} "
                f"; {_spell(word, operand, extensions=machine.platform.extensions)}\n"
            )
        machine.step()
