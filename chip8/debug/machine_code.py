"""What the debugger and traces show of a VIP's 1802."""

from collections.abc import Iterator

from chip8.debug.names import ProgramNames
from chip8.debug.targets import Register
from chip8.machine.core.vip.computer import Computer
from chip8.machine.machine import Machine
from chip8.machine.platforms import Platform
from octo import cdp1802
from octo.opcodes import Effect, effects_of, operands
from octo.program import Location

# What RCA's interpreter keeps in the 1802's registers.
_ROLES = {
    0x0: "video", 0x1: "interrupt", 0x2: "stack", 0x4: "interpreter", 0x5: "CHIP-8's pc",
    0x6: "points at vX", 0x7: "points at vY", 0x8: "delay, sound", 0x9: "random", 0xA: "i",
    0xB: "display page",
}  # fmt: skip
_SMALL_REGISTERS = {"D": 0xFF, "DF": 1, "P": 0xF, "X": 0xF, "T": 0xFF, "IE": 1, "Q": 1}  # At most.
REGISTER_NAMES = (*(f"R{number:X}" for number in range(16)), *_SMALL_REGISTERS)


def vip_of(machine: Machine) -> Computer:
    if machine.vip is None:
        raise ValueError(f"{machine.platform.name} has no 1802; cosmac and chip8x do")
    return machine.vip


class ProcessorRegister(Register):
    """One of REGISTER_NAMES."""

    def read(self, machine: Machine) -> int:
        cpu = vip_of(machine).cpu
        if self.name in _SMALL_REGISTERS:
            return int(getattr(cpu, self.name.lower()))
        return cpu.r[int(self.name[1], 16)]

    def write(self, machine: Machine, value: int) -> None:
        cpu, most = vip_of(machine).cpu, _SMALL_REGISTERS.get(self.name, 0xFFFF)
        if machine.native_pc is None:
            raise ValueError(f"{self.name} is the interpreter's now; set it in machine code")
        if not 0 <= value <= most:
            raise ValueError(f"{self.name} takes a number from 0 to 0x{most:X}, not {value}")
        if self.name in _SMALL_REGISTERS:
            kind = type(getattr(cpu, self.name.lower()))  # IE and Q are booleans.
            setattr(cpu, self.name.lower(), kind(value))
        else:
            registers = list(cpu.r)  # Compiled, `cpu.r` only gives a copy.
            registers[int(self.name[1], 16)] = value
            cpu.r = registers


def register_rows(machine: Machine) -> Iterator[tuple[str, int, str]]:
    """Name, value and use, for all of REGISTER_NAMES."""
    cpu = vip_of(machine).cpu
    roles = _ROLES | {cpu.p: "program counter"}
    for number, name in enumerate(REGISTER_NAMES):
        yield name, ProcessorRegister(name).read(machine), roles.get(number, "")


def code_at(machine: Machine, address: int) -> bytes:
    """The bytes of one instruction."""
    read = vip_of(machine).board.read
    return bytes(read((address + offset) & 0xFFFF) for offset in range(cdp1802.size(read(address))))


def is_call(platform: Platform, opcode: int) -> bool:
    """Is this a 0NNN into the program's own machine code?"""
    runs_code = Effect.RUNS_MACHINE_CODE in effects_of(opcode, platform.extensions)
    return platform.counts_cycles and runs_code and operands(opcode).nnn >= platform.origin


def calls(names: ProgramNames, platform: Platform) -> dict[int, int]:
    """The address of each such instruction in the program, and where it leads."""
    words = {at: names.assembled(at) for at in names.instruction_addresses}
    return {at: word for at, word in words.items() if word and is_call(platform, word)}


def bytes_on_line(names: ProgramNames, line: Location) -> list[int]:
    """Where a line of plain bytes starts, which is how a source holds machine code."""
    here = [each for each in names.program.statements if each.location[:2] == line[:2]]
    return [here[0].address] if here and not any(each.is_code for each in here) else []
