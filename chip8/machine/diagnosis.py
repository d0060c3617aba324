"""Why the ordinary core refused an instruction, and which platform would have run it."""

from collections.abc import Callable

from chip8.machine.core.instructions import decode
from chip8.machine.faults import MachineError
from chip8.machine.platforms import PLATFORMS, Platform

_MOST_COMMON_FIRST = ("chip8", "schip", "xochip", "vip", "cosmac")


def diagnose(address: int, opcode: int, platform: Platform) -> MachineError:
    """The error for an instruction that the core refused."""
    if opcode == 0x00EE:
        return MachineError(address, opcode, "stack underflow: there is no call to return from")
    if opcode >> 12 == 0x2:
        cause = f"stack overflow: more than {platform.stack_depth} nested calls"
        suggestion = _first_platform(lambda other: other.stack_depth > platform.stack_depth)
    elif knows(platform, opcode):
        cause = f"i passes 0xFFF, which {platform.name} does not allow"
        suggestion = _first_platform(lambda other: other.has(platform.instruction_set))
    else:
        suggestion = _first_platform(lambda other: knows(other, opcode))
        cause = _why_illegal(opcode, platform, suggestion)
    if suggestion == platform.name:  # Then it is a changed quirk that forbids the instruction.
        suggestion = None
    return MachineError(address, opcode, cause, suggestion)


def knows(platform: Platform, opcode: int) -> bool:
    """Is the opcode an instruction of that platform?"""
    if opcode == 0x0000:
        return platform.zero_halts
    if platform.counts_cycles and platform.origin <= opcode < 0x1000:
        return True
    if opcode == 0x00C0 and platform.scroll_zero_faults:
        return False
    return decode(opcode, platform) != 0


def _why_illegal(opcode: int, platform: Platform, suggestion: str | None) -> str:
    if opcode == 0x0000:
        return "execution ran into empty memory"
    if suggestion == "cosmac":
        return f"a call to machine code at 0x{opcode:03X}"
    if suggestion:
        return f"{platform.name} does not have this instruction"
    if opcode < 0x1000:
        return f"a call to machine code at 0x{opcode:03X}, inside the COSMAC VIP's interpreter"
    return "unknown opcode"


def _first_platform(would_run: Callable[[Platform], bool]) -> str | None:
    return next((name for name in _MOST_COMMON_FIRST if would_run(PLATFORMS[name])), None)
