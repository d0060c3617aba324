"""Why a core refused an instruction, and which platform would help, if any would."""

import re
from typing import TYPE_CHECKING

from chip8.machine.faults import MachineError
from chip8.machine.platforms import PLATFORMS, XO_CHIP, Platform
from octo.opcodes import EXTENSION_TITLES, VARIANT_AT, Effect, rows_for

if TYPE_CHECKING:  # It brings NumPy, which the guess must not load.
    from chip8.machine.core.base import Core

_MOST_COMMON_FIRST = [PLATFORMS[name] for name in ("chip8", "schip", "xochip", "vip", "cosmac")]
# A routine for the 1802 returns with D4, and loads numbers with F8; but after 20 to 2F, F8 may be
# how far a 6800 branches. One for the 6800 returns with 39, or goes into its monitor at C000.
_TELLING_BYTES = rb"(?P<cdp1802>\xd4|(?<![\x20-\x2f])\xf8)|(?P<mc6800>\x39|[\x7e\xbd][\xc0-\xc3])"
_NEEDS_RCA = "needs RCA's own interpreter or monitor, which is not included"


def diagnose(
    address: int, opcode: int, platform: Platform, core: "Core | None" = None
) -> MachineError:
    """The error for a refused instruction. The core's state rules out more false hopes."""
    row = platform.decode(opcode)
    handler = row.handler if row else None
    # A variant's 0NNN with an operand is more likely a call to machine code.
    variants = [
        each.extension
        for each in rows_for(opcode)
        if not each.is_octo and not (row and "N" in each.pattern)
    ]
    able = [each for each in _MOST_COMMON_FIRST if knows(each, opcode)]
    able = [each for each in able if _suits(each, platform, core)]

    if handler == "run_into_zeros":
        cause, able = "execution ran into empty memory", []
    elif handler == "return_from_call":
        cause, able = "stack underflow: there is no call to return from", []
    elif handler == "call":
        cause = f"stack overflow: more than {platform.stack_depth} nested calls"
        # A call that is on the stack twice will soon fill a deeper stack too.
        leaks = core is not None and len(set(core.calls)) < len(core.calls)
        able = [each for each in able if each.stack_depth > platform.stack_depth and not leaks]
    elif knows(platform, opcode):
        cause = f"i passes 0xFFF, which {platform.name} does not allow"
        able = [each for each in able if each.extensions >= platform.extensions]
    elif _has_instruction(XO_CHIP, opcode) or (able and not (row or variants)):
        cause = f"{platform.name} does not have this instruction"
    elif variants and not (row and opcode >= platform.origin):
        cause = f"this instruction belongs to {' and to '.join(map(_title, variants))}"
        able = [each for each in PLATFORMS.values() if each.is_shown_by(opcode)]
    elif row:
        processor = processor_of(core.memory_buffer[opcode:0x1000]) if core else None
        cause = _machine_code(opcode, platform, processor)
        able = able if processor == "cdp1802" else []
    else:
        cause = "unknown opcode"
    # If the platform itself comes first, then it is a changed quirk that forbids the instruction.
    helps = able and able[0].name != platform.name
    return MachineError(address, opcode, cause, able[0].name if helps else None)


def processor_of(routine: bytes | bytearray) -> str | None:
    """Which of "cdp1802" and "mc6800" the first telling bytes of machine code belong to."""
    match = re.search(_TELLING_BYTES, routine)
    return match.lastgroup if match else None


def _title(extension: str) -> str:
    origins = [origin for origin, name in VARIANT_AT.items() if name == extension]
    start = f", whose programs start at 0x{origins[0]:X}" if origins else ""
    return EXTENSION_TITLES[extension] + start


def knows(platform: Platform, opcode: int) -> bool:
    """Is the opcode an instruction of that platform?"""
    if opcode == 0x0000:
        return platform.zero_halts
    if opcode == 0x00C0 and platform.scroll_zero_faults:
        return False
    calls_own_code = _handler(opcode) == "call_machine_code" and opcode >= platform.origin
    return _has_instruction(platform, opcode) or (calls_own_code and platform.counts_cycles)


def _has_instruction(platform: Platform, opcode: int) -> bool:
    row = platform.decode(opcode)
    return row is not None and Effect.RUNS_MACHINE_CODE not in row.effects


def _suits(other: Platform, platform: Platform, core: "Core | None") -> bool:
    """Could the program have come this far on the other platform?"""
    if platform.is_variant or other.origin != platform.origin:
        return False
    if core is None:
        return True
    fits = not any(core.memory_buffer[other.memory_size :])
    return fits and (_has_instruction(other, 0x00FF) or not core.hires)


def _machine_code(address: int, platform: Platform, processor: str | None) -> str:
    call = f"a call to machine code at 0x{address:03X}"
    if platform.is_variant and not platform.counts_cycles:
        computer = EXTENSION_TITLES[platform.instruction_set]
        place = f"in {computer}'s monitor" if address < platform.origin else f"on {computer}"
        return f"{call} {place}, which is not supported"
    if address < platform.origin:
        return f"{call}, inside the COSMAC VIP's interpreter"
    return f"{call}, for a DREAM 6800, which is not supported" if processor == "mc6800" else call


def diagnose_on_a_vip(
    address: int, opcode: int, platform: Platform, two_pages: bool
) -> MachineError:
    """Most of these faults are where a real VIP would wander into RCA's own code."""
    if _handler(opcode) == "clear" and two_pages:
        return MachineError(address, opcode, "the 64x64 interpreter has no `clear`; call 0230")
    if not platform.origin <= address < platform.memory_size:
        return MachineError(address, opcode, f"execution left the program, and {_NEEDS_RCA}")
    error = diagnose(address, opcode, platform)
    if _handler(opcode) == "call_machine_code" and not error.suggestion:
        return MachineError(address, opcode, f"machine code at 0x{opcode:03X} {_NEEDS_RCA}")
    return error


def diagnose_machine_code(
    address: int, opcode: int, reached: int, platform: Platform, interrupted: bool
) -> MachineError:
    """It is blamed on the CHIP-8 instruction that called the code, or that was interrupted."""
    code = "the interrupt routine" if interrupted else "its machine code"
    is_in_program = platform.origin <= reached < platform.memory_size
    why = "where 68 is no 1802 instruction" if is_in_program else f"which {_NEEDS_RCA}"
    return MachineError(address, opcode, f"{code} came to 0x{reached:03X}, {why}")


def _handler(opcode: int) -> str | None:
    """What the opcode is on the original CHIP-8, which has machine code wherever 0NNN is free."""
    row = PLATFORMS["chip8"].decode(opcode)
    return row.handler if row else None
