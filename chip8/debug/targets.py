"""The parts of a machine that can be read, watched and asked about."""

from typing import NamedTuple

from chip8.debug.internals import WATCH, WATCH_I, Probe
from chip8.machine.machine import Machine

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
        if self.number is None and self.name != "i":
            raise ValueError(f"{self.name} cannot be followed: choose v0 to vF, i or memory")
        probe.watched_registers |= WATCH_I if self.number is None else 1 << self.number


class Span(NamedTuple):
    name: str
    start: int
    length: int = 1

    def read(self, machine: Machine) -> bytes:
        return bytes(machine.memory[self.start : self.start + self.length])

    def arm(self, probe: Probe) -> None:
        for address in range(self.start, self.start + self.length):
            probe.marks_buffer[address] |= WATCH


class Pixel(NamedTuple):
    """A pixel of `Machine.screen`."""

    name: str
    x: int
    y: int

    def read(self, machine: Machine) -> int:
        screen = machine.screen
        height, width = screen.shape  # It shrinks when the program leaves hires.
        return int(screen[self.y, self.x]) if self.y < height and self.x < width else 0

    def arm(self, probe: Probe) -> None:
        probe.pixel_x, probe.pixel_y = self.x, self.y
        probe.watches_pixel = True


Target = Register | Span | Pixel


def as_byte(value: int, name: str) -> int:
    """As in Octo, -128 to -1 stand for 128 to 255."""
    if not -128 <= value <= 255:
        raise ValueError(f"{name} takes a byte, from -128 to 255, not {value}")
    return value & 0xFF
