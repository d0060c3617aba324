"""Plays a sample from memory, beside the buzzer. It acts once a frame, so it needs no C types.

A sample is its rate in hertz (2 bytes), its length (3 bytes), a spare byte, and then unsigned
8-bit levels.
"""

import numpy as np
from numpy.typing import NDArray

from chip8.machine.state import COUNT, DWORD, FLAG, WORD, declare

HEADER_SIZE = 6
VOLUME = 0.6


class Sampler:
    STATE = declare(start=DWORD, length=DWORD, rate=WORD, loops=FLAG, first_frame=COUNT)

    def __init__(self, memory: bytearray) -> None:
        self.memory = np.frombuffer(memory, np.uint8)
        self.start = self.length = self.rate = 0
        self.loops = False
        self.first_frame = 0

    def play(self, address: int, loops: bool, frame: int) -> None:
        header = self.memory.take(range(address, address + HEADER_SIZE), mode="wrap").tobytes()
        self.rate, self.length = int.from_bytes(header[:2]), int.from_bytes(header[2:5])
        self.start, self.loops, self.first_frame = address + HEADER_SIZE, loops, frame

    def stop(self) -> None:
        self.length = 0

    def levels(self, seconds: NDArray[np.float64]) -> NDArray[np.float64]:
        """The sound at these times since it began, with straight lines between its levels."""
        if not (self.length and self.rate):
            return np.zeros_like(seconds)
        steps, fraction = np.divmod(seconds * self.rate, 1)
        places = (steps.astype(np.int64) + np.array([[0], [1]])) % self.length
        before, after = self.memory.take(self.start + places, mode="wrap") / 128 - 1
        is_playing = (steps >= 0) & (self.loops | (steps < self.length))
        return np.where(is_playing, VOLUME * (before + (after - before) * fraction), 0)
