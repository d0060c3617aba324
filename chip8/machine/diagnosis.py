"""Why a core refused an instruction, and which platform would help, if any would."""

import re
from collections.abc import Callable

from chip8.machine.core.base import Core
from chip8.machine.core.instructions import decode
from chip8.machine.faults import MachineError
from chip8.machine.platforms import PLATFORMS, Platform

_MOST_COMMON_FIRST = ("chip8", "schip", "xochip", "vip", "cosmac")

# Opcodes that give another dialect away. Those with a platform here load at another address, so
# one opcode met by a program that got this far is too little to advise them on.
_DIALECTS = {
    "001[01]": "MEGA-CHIP, which is not supported",
    "00ED|0151|0188|F.(03|1B|4F|E3|E7)": "CHIP-8E, which is not supported",
    "5..1": "CHIP-8E, which is not supported, and to CHIP-8X",
    "E.F[25]|F.F[8B]": "CHIP-8X, whose programs start at 0x300",
    "00F8": "the ETI-660, whose programs start at 0x600",
}


def diagnose(
    address: int, opcode: int, platform: Platform, core: Core | None = None
) -> MachineError:
    """The error for a refused instruction. The core's state rules out more false hopes."""

    def error(cause: str, helps: Callable[[Platform], bool] = lambda _: False) -> MachineError:
        others = (PLATFORMS[name] for name in _MOST_COMMON_FIRST)
        able = (other.name for other in others if helps(other) and _suits(other, platform, core))
        suggestion = next(able, None)
        if suggestion == platform.name:  # Then it is a changed quirk that forbids the instruction.
            suggestion = None
        return MachineError(address, opcode, cause, suggestion)

    if opcode == 0x0000:
        return error("execution ran into empty memory")
    if opcode == 0x00EE:
        return error("stack underflow: there is no call to return from")
    if opcode >> 12 == 0x2:
        # A call that is on the stack twice will soon fill a deeper stack too.
        leaks = core is not None and len(set(core.calls)) < len(core.calls)
        return error(
            f"stack overflow: more than {platform.stack_depth} nested calls",
            lambda other: other.stack_depth > platform.stack_depth and not leaks,
        )
    if knows(platform, opcode):
        return error(
            f"i passes 0xFFF, which {platform.name} does not allow",
            lambda other: other.extensions >= platform.extensions,
        )
    for pattern, dialect in _DIALECTS.items():
        if re.fullmatch(pattern, f"{opcode:04X}"):
            return error(f"this instruction belongs to {dialect}")
    if any(decode(opcode, PLATFORMS[name]) for name in _MOST_COMMON_FIRST):
        cause = f"{platform.name} does not have this instruction"
        return error(cause, lambda other: knows(other, opcode))
    if opcode < 0x1000:
        is_there = core is None or any(core.memory_buffer[opcode : opcode + 2])
        return error(
            _machine_code(opcode, platform), lambda other: is_there and knows(other, opcode)
        )
    return error("unknown opcode")


def knows(platform: Platform, opcode: int) -> bool:
    """Is the opcode an instruction of that platform?"""
    if opcode == 0x0000:
        return platform.zero_halts
    if platform.counts_cycles and platform.origin <= opcode < 0x1000:
        return True
    if opcode == 0x00C0 and platform.scroll_zero_faults:
        return False
    return decode(opcode, platform) != 0


def _suits(other: Platform, platform: Platform, core: Core | None) -> bool:
    """Could the program have come this far on the other platform?"""
    if other.origin != platform.origin:
        return False
    if core is None:
        return True
    fits = not any(core.memory_buffer[other.memory_size :])
    return fits and (other.has("schip10") or not core.hires)


def _machine_code(address: int, platform: Platform) -> str:
    call = f"a call to machine code at 0x{address:03X}"
    if platform.has("eti660"):
        place = "in the ETI-660's monitor" if address < platform.origin else "on the ETI-660"
        return f"{call} {place}, which is not supported"
    if address < platform.origin:
        return f"{call}, inside the COSMAC VIP's interpreter"
    return call
