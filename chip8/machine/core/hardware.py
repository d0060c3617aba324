"""All that the ordinary core's instructions work on: its state, and its platform's quirks."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from chip8.machine.platforms import Platform
from chip8.machine.state import WORD, declare

from .base import Core
from .display import Display


class Hardware(Core):
    STATE = declare(**Core.STATE, calls=WORD, key_register=range(16), display=Display.STATE)

    def __init__(self, platform: Platform) -> None:
        super().__init__(platform)
        self.stack = [0] * 255  # The most that any platform allows.
        self.key_register = 0  # Where FX0A will put the key.
        self.display = Display(platform, self.memory_buffer)
        self.flags = self.flags_buffer
        self.handlers: Sequence[Callable[[Hardware, int, int, int, int], int]]  # By opcode.

        # An instruction that breaks off its chain says why in one of these.
        self.frame_over = False
        self.undecoded = False
        self.refused = False
        self.idle_period = 0

        # The platform's fields again, as the C variables that compiled code can read quickly.
        self.pc_mask = self.memory_mask if platform.pc_wraps else 0xFFFF
        self.index_mask = 0xFFF if platform.index_overflow == "wrap" else 0xFFFF
        self.index_limit = 0xFFF if platform.index_overflow == "fault" else 0xFFFFF  # Out of reach.
        self.key_mask = 0xF if platform.key_index_masked else 0xFF
        self.stack_depth = platform.stack_depth
        self.full_stack_drops_oldest = platform.full_stack_drops_oldest
        self.flag_registers = platform.flag_registers
        self.shifts_in_place = platform.shifts_in_place
        self.logic_clears_vf = platform.logic_clears_vf
        self.result_overwrites_flag = platform.result_overwrites_flag
        self.load_store_advances = platform.load_store_advance != "0"
        self.load_store_extra = 1 if platform.load_store_advance == "x+1" else 0
        self.jump_adds_vx = platform.jump_adds_vx
        self.skips_long_load = platform.skips_long_load
        self.waits_in_lores = platform.display_wait != "never"
        self.waits_in_hires = platform.display_wait == "always"
        self.zero_halts = platform.zero_halts or platform.running_off_halts
        self.scroll_zero_faults = platform.scroll_zero_faults
        self.key_wait_beeps = platform.key_wait_beeps

    def release(self, key: int) -> None:
        """FX0A completes when a key goes up, even one that was down before the wait began."""
        if self.waiting and self.keys >> key & 1:
            self.v[self.key_register] = key
            self.waiting, self.key_register = False, 0
        super().release(key)

    @property
    def calls(self) -> tuple[int, ...]:
        return tuple([self.stack[level] for level in range(self.depth)])

    @calls.setter
    def calls(self, addresses: tuple[int, ...]) -> None:
        if len(addresses) > 255:
            raise ValueError(f"the stack cannot hold {len(addresses)} calls")
        self.stack = [*addresses, *[0] * (255 - len(addresses))]
        self.depth = len(addresses)

    def divert(self, entry: int) -> tuple[int, ...]:
        if self.depth >= self.stack_depth:
            raise ValueError("the stack is full")
        place = self.pc, self.depth, self.key_register, self.waiting, self.halted
        self.calls = (*self.calls, self.pc)
        self.pc, self.waiting, self.halted = entry, False, False
        return place

    def resume(self, place: tuple[int, ...]) -> None:
        self.pc, self.depth, self.key_register, waiting, halted = place
        self.waiting, self.halted = bool(waiting), bool(halted)

    def picture(self) -> NDArray[np.uint8]:
        return self.display.picture()

    def pixel(self, x: int, y: int) -> int:
        return self.display.pixel(x, y)

    def note_flips(self, y: int, height: int) -> None:
        self.display.note_flips(y, height)

    def take_flips(self) -> NDArray[np.uint8]:
        return self.display.take_flips()

    def adopt_picture(self, picture: NDArray[np.uint8]) -> None:
        if picture.shape != (self.display.rows, self.display.columns):
            self.display.paint(picture)

    @property
    def hires(self) -> bool:
        return self.display.hires

    @property
    def planes(self) -> int:
        return self.display.planes
