"""What a frame has to spend, and how much of that it spent: instructions, or a VIP's cycles."""

from typing import NamedTuple

from chip8.debug.machine_code import vip_of
from chip8.machine.core.vip.video import FIELD
from chip8.machine.machine import Machine


class Spending(NamedTuple):
    used: int
    budget: int
    idle: int  # The part of the budget that was lost in waiting for the display.


class InstructionBudget:
    unit = "instructions"

    def open_frame(self, machine: Machine) -> None:
        self._already = machine.spent

    def close_frame(self, machine: Machine, count: int, waited: int) -> Spending:
        """`count` were run, and `waited` of them in a loop that only waits."""
        used = self._already + count
        has_stopped = waited or machine.waiting or machine.halted
        return Spending(used, machine.ipf, 0 if has_stopped else max(machine.ipf - used, 0))


class CycleBudget:
    """The budget is what the picture leaves of the television's field."""

    unit = "cycles"

    def __init__(self) -> None:
        self._overhang = 0  # The cycles of a long instruction that fall into the next frame.

    def open_frame(self, machine: Machine) -> None:
        vip = vip_of(machine)
        self._idle, self._video = vip.idle_cycles, vip.video_cycles

    def close_frame(self, machine: Machine, count: int, waited: int) -> Spending:
        vip = vip_of(machine)
        idle, budget = vip.idle_cycles - self._idle, FIELD - (vip.video_cycles - self._video)
        used = min(self._overhang + count, budget - idle)
        self._overhang += count - used
        return Spending(used, budget, idle)
