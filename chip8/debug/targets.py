"""The parts of a machine that can be read, watched and asked about.

`arm` makes a probe stop when the part changes. `last_frame` is the last frame in which the probe
saw it change, or -1.
"""

from typing import NamedTuple

from chip8.machine.core.tracing import WATCH, Probe
from chip8.machine.machine import Machine
from chip8.machine.state import INDEX
from octo.opcodes import operands

NAMED_REGISTERS = ("i", "pc", "delay", "sound")


class Register(NamedTuple):
    name: str  # As the user wrote it, so perhaps an alias.
    number: int | None = None  # For v0 to vF; the others go by their name.

    def read(self, machine: Machine) -> int:
        value: int = getattr(machine, self.name) if self.number is None else machine.v[self.number]
        return value

    def write(self, machine: Machine, value: int) -> None:
        if self.number is None:
            setattr(machine, self.name, value)
        else:
            machine.v[self.number] = as_byte(value, self.name)

    def arm(self, probe: Probe) -> None:
        probe.watched_registers |= 1 << self._slot

    def last_frame(self, probe: Probe) -> int:
        return probe.register_frames[self._slot] - 1

    @property
    def _slot(self) -> int:
        """A probe follows only v0 to vF and i."""
        return INDEX if self.number is None else self.number


class MemoryRange(NamedTuple):
    name: str
    start: int
    length: int = 1

    def read(self, machine: Machine) -> bytes:
        return bytes(machine.memory[self.start : self.start + self.length])

    def arm(self, probe: Probe) -> None:
        for address in range(self.start, self.start + self.length):
            probe.marks_buffer[address] |= WATCH

    def last_frame(self, probe: Probe) -> int:
        return max(probe.write_frames[self.start : self.start + self.length]) - 1


class Pixel(NamedTuple):
    """A pixel of `Machine.screen`."""

    name: str
    x: int
    y: int

    def read(self, machine: Machine) -> int:
        return machine.pixel(self.x, self.y)

    def arm(self, probe: Probe) -> None:
        probe.pixel_x, probe.pixel_y = self.x, self.y

    def last_frame(self, probe: Probe) -> int:
        return int(probe.pixel_frames[self.y, self.x]) - 1


MachinePart = Register | MemoryRange | Pixel


def callee(machine: Machine, call: int) -> int:
    """The subroutine that the instruction at this address calls."""
    return operands(machine.word_at(call)).nnn


def as_byte(value: int, name: str) -> int:
    """As in Octo, -128 to -1 stand for 128 to 255."""
    if not -128 <= value <= 255:
        raise ValueError(f"{name} takes a byte, from -128 to 255, not {value}")
    return value & 0xFF
