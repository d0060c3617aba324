"""Why a core refused an instruction, and which platform would help, if any would."""

from collections.abc import Callable

from chip8.machine.core.base import Core
from chip8.machine.faults import MachineError
from chip8.machine.platforms import PLATFORMS, Platform
from octo.opcodes import EXTENSION_TITLES, VARIANT_AT, Effect, decode, rows_for

_MOST_COMMON_FIRST = ("chip8", "schip", "xochip", "vip", "cosmac")

_NEEDS_RCA = "needs RCA's own interpreter or monitor, which is not included"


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

    row = platform.decode(opcode)
    handler = row.handler if row else None
    if handler == "run_into_zeros":
        return error("execution ran into empty memory")
    if handler == "return_from_call":
        return error("stack underflow: there is no call to return from")
    if handler == "call":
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
    # A variant's 0NNN with an operand is more likely a call into the interpreter.
    owners = [
        each.extension
        for each in rows_for(opcode)
        if not each.is_octo and not (row and "N" in each.pattern)
    ]
    is_common = any(_has_instruction(PLATFORMS[name], opcode) for name in _MOST_COMMON_FIRST)
    if is_common and (decode(opcode) or not owners):
        cause = f"{platform.name} does not have this instruction"
        return error(cause, lambda other: knows(other, opcode))
    if handler == "call_machine_code" and opcode >= platform.origin:
        is_there = core is None or any(core.memory_buffer[opcode : opcode + 2])
        return error(
            _machine_code(opcode, platform), lambda other: is_there and knows(other, opcode)
        )
    if owners:
        shown = (other.name for other in PLATFORMS.values() if other.is_shown_by(opcode))
        cause = f"this instruction belongs to {' and to '.join(map(_title, owners))}"
        return MachineError(address, opcode, cause, next(shown, None))
    return error(_machine_code(opcode, platform) if row else "unknown opcode")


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


def _suits(other: Platform, platform: Platform, core: Core | None) -> bool:
    """Could the program have come this far on the other platform?"""
    if platform.is_variant or other.origin != platform.origin:
        return False
    if core is None:
        return True
    fits = not any(core.memory_buffer[other.memory_size :])
    return fits and (_has_instruction(other, 0x00FF) or not core.hires)


def _machine_code(address: int, platform: Platform) -> str:
    call = f"a call to machine code at 0x{address:03X}"
    if platform.is_variant and not platform.counts_cycles:
        computer = EXTENSION_TITLES[platform.instruction_set]
        place = f"in {computer}'s monitor" if address < platform.origin else f"on {computer}"
        return f"{call} {place}, which is not supported"
    if address < platform.origin:
        return f"{call}, inside the COSMAC VIP's interpreter"
    return call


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
