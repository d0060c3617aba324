"""The one place where chip8.debug reaches behind `Machine`'s public face."""

import numpy as np
from numpy.typing import NDArray

from chip8.machine.core import probe as _source
from chip8.machine.core.base import Core
from chip8.machine.engine import hot_module
from chip8.machine.machine import Machine

Probe = _source.Probe  # For annotations: `new_probe` may return the compiled twin.
Tally = _source.Tally
BREAK, WATCH, CODE, IDLE = _source.BREAK, _source.WATCH, _source.CODE, _source.IDLE
NOWHERE, WATCH_I = _source.NOWHERE, _source.WATCH_I

Moment = tuple[int, int]
"""A frame, and the instructions spent in it. Later moments compare greater."""


def core_of(machine: Machine) -> Core:
    return machine.core


def moment_of(machine: Machine) -> Moment:
    return machine.frames, core_of(machine).spent


def new_probe(marks: bytes) -> Probe:
    probe: Probe = hot_module("probe").Probe()
    probe.marks_buffer[:] = marks
    return probe


def new_tally(marks: bytes, entries: list[int]) -> Tally:
    tally: Tally = hot_module("probe").Tally(marks, entries)
    return tally


calling = Machine.calling
transplant = Machine.moved_to


def word_at(machine: Machine, address: int) -> int:
    memory = machine.memory
    return memory[address % len(memory)] << 8 | memory[(address + 1) % len(memory)]


def full_picture(machine: Machine) -> NDArray[np.uint8]:
    """The screen at 128x64, as some platforms always hold it."""
    screen = machine.screen
    return screen if len(screen) == 64 else screen.repeat(2, axis=0).repeat(2, axis=1)
