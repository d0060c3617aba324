"""A game that plays by itself, to be looked at. It reads and writes no saves."""

import random

from chip8.machine.engine import COMPILED
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import Platform

# About how many instructions can be run in a millisecond, on a modest computer.
INSTRUCTIONS_PER_MILLISECOND = 100_000 if COMPILED else 500

_FRAMES_PER_KEY, _FRAMES_HELD = 20, 14
# Every key, but mostly those that start and steer games.
_KEYS = [0x5, 0x6, 0x4, *random.Random(1).sample([*range(16), *(2, 4, 5, 6, 7, 8, 9) * 2], 30)]


class Demo:
    """The keys and random numbers are always the same, so only the platform makes a difference."""

    def __init__(self, rom: bytes, platform: Platform, first_key_frame: int = 60) -> None:
        self.machine = Machine(rom, platform, seed=1)
        self.fault: MachineError | None = None
        self._first_key_frame = first_key_frame
        self._frame_begun = -1

    def play(self, frames: int, milliseconds: float) -> bool:
        """False if the frames take more instructions than fit in about that time."""
        machine, left = self.machine, int(milliseconds * INSTRUCTIONS_PER_MILLISECOND)
        end = machine.frames + frames
        while machine.frames < end and not self.fault:
            if left <= 0:
                return False
            if machine.frames != self._frame_begun:
                self._begin_frame()
            try:
                left -= machine.advance(left)
            except MachineError as error:
                self.fault = error
        return True

    def _begin_frame(self) -> None:
        self._frame_begun = self.machine.frames
        turn, frame = divmod(self._frame_begun - self._first_key_frame, _FRAMES_PER_KEY)
        if turn >= 0 and frame in (0, _FRAMES_HELD):
            change = self.machine.release if frame else self.machine.press
            change(_KEYS[turn % len(_KEYS)])
