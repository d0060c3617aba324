"""One stable line for each instruction, to diff against another emulator's."""

from collections.abc import Iterator
from functools import lru_cache

from chip8.debug import machine_code
from chip8.machine.core.vip.video import FIELD
from chip8.machine.machine import Machine
from octo import cdp1802
from octo.opcodes import spell

_spell = lru_cache(maxsize=4096)(spell)


def trace_frame(machine: Machine) -> Iterator[str]:
    """Run to the end of the frame, yielding the state before each instruction."""
    frame, vip = machine.frames, machine.vip
    while machine.frames == frame:
        if not (machine.waiting or machine.halted or (vip and vip.under_way)):
            address = machine.native_pc
            state, spelled = _chip8(machine) if address is None else _native(machine, address)
            cycle = f" C:{vip.video.cycle % FIELD:04}" if vip else ""
            yield f"{frame:06} {state}{cycle}; {spelled}\n"
        machine.advance(1)


def _chip8(machine: Machine) -> tuple[str, str]:
    pc = machine.pc
    word, operand = machine.word_at(pc), machine.word_at(pc + 2)
    state = (
        f"{pc:04X} {word:04X} V:{machine.v.hex(' ').upper()} I:{machine.i:04X} "
        f"SP:{len(machine.stack):02X} DT:{machine.delay:02X} ST:{machine.sound:02X}"
    )
    return state, _spell(word, operand, extensions=machine.platform.extensions)


def _native(machine: Machine, address: int) -> tuple[str, str]:
    cpu, code = machine_code.vip_of(machine).cpu, machine_code.code_at(machine, address)
    registers = " ".join(f"{value:04X}" for value in cpu.r)
    state = (
        f"{address:04X} {code.hex().upper():<6} R:{registers} "
        f"D:{cpu.d:02X} DF:{cpu.df} P:{cpu.p:X} X:{cpu.x:X} Q:{cpu.q:d}"
    )
    return state, cdp1802.spell(code, address)
