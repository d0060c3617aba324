"""Why the VIP cannot go on: mostly where a real one would wander into RCA's own code."""

from chip8.machine.diagnosis import diagnose
from chip8.machine.faults import MachineError
from chip8.machine.platforms import Platform

_NEEDS_RCA = "needs RCA's own interpreter or monitor, which is not included"


def chip8_fault(address: int, opcode: int, platform: Platform, two_pages: bool) -> MachineError:
    if opcode == 0x00E0 and two_pages:
        return MachineError(address, opcode, "the 64x64 interpreter has no `clear`; call 0230")
    if not platform.origin <= address < platform.memory_size:
        return MachineError(address, opcode, f"execution left the program, and {_NEEDS_RCA}")
    error = diagnose(address, opcode, platform)
    if 0 < opcode < 0x1000 and not error.suggestion:
        return MachineError(address, opcode, f"machine code at 0x{opcode:03X} {_NEEDS_RCA}")
    return error


def machine_code_fault(
    address: int, opcode: int, reached: int, platform: Platform, interrupted: bool
) -> MachineError:
    """It is blamed on the CHIP-8 instruction that called the code, or that was interrupted."""
    code = "the interrupt routine" if interrupted else "its machine code"
    is_in_program = platform.origin <= reached < platform.memory_size
    why = "where 68 is no 1802 instruction" if is_in_program else f"which {_NEEDS_RCA}"
    return MachineError(address, opcode, f"{code} came to 0x{reached:03X}, {why}")
