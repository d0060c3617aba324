"""A robot that presses random keys, so that a game can be tried without a person."""

from itertools import pairwise
from math import ceil
from random import Random
from typing import Self

from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF, Platform

_FRAMES_AT_A_TIME = 200
_USUAL_KEYS = (2, 4, 5, 6, 7, 8, 9)  # These start and steer most games.
_OPENING = [mask for key in (5, 6, 4) for mask in [1 << key] * 14 + [0] * 6]


class Robot:
    """Its style is how long it holds and pauses, and which keys it prefers."""

    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._longest_hold, self._longest_pause = 24, 12  # In frames.
        self._chords = 0.0  # How often a second key is down.
        self._weights = [3.0 if key in _USUAL_KEYS else 1.0 for key in range(16)]

    @classmethod
    def with_random_style(cls, chance: Random, platform: Platform) -> Self:
        """No one style gets far in every game, so the play-tester tries many."""
        robot = cls(chance)
        robot._longest_hold = chance.choice((2, 4, 8, 16, 40, 120))
        robot._longest_pause = chance.choice((0, 1, 4, 16, 60))
        robot._chords = chance.choice((0, 0, 0.3, 0.7))
        # A few keys get most of the presses, so that one which quits or undoes is sometimes rare.
        bias = chance.choice((0, 2, 6))
        robot._weights = [chance.random() ** bias for _ in range(16 * platform.keypads)]
        return robot

    def next_keys(self, machine: Machine | None = None) -> list[int]:
        """For each of the next few hundred frames, a mask with a bit for each key that is down.

        Given a machine, it keeps to the keys that the program has asked about.
        """
        chance, random = self._chance, self._chance.random
        keys = sorted(machine.tested_keys if machine and not machine.waiting else ()) or range(16)
        count = 2 * _FRAMES_AT_A_TIME // (self._longest_hold + self._longest_pause + 1) + 1
        chosen = chance.choices(
            [1 << key for key in keys], [self._weights[key] for key in keys], k=count + 1
        )
        masks: list[int] = []
        for first, second in pairwise(chosen):
            held = first | second if random() < self._chords else first
            masks += [held] * ceil(random() * self._longest_hold)
            masks += [0] * ceil(random() * self._longest_pause)
        return masks or [0]


class Demo:
    """A game that the robot plays. It reads and writes no saves.

    The seed decides both the keys and the random numbers. So two demos with one seed differ only
    where their platforms do.
    """

    def __init__(
        self, rom: bytes, platform: Platform, first_key_frame: int = 60, *, seed: int = 1
    ) -> None:
        self.machine = Machine(rom, platform, seed=seed)
        self.fault: MachineError | None = None
        self._robot = Robot(Random(seed))
        self._masks = [0] * first_key_frame + _OPENING  # The keys of each frame.

    def play(self, frames: int, instructions: int = MAX_IPF) -> bool:
        """Play so many frames, or up to a fault. False if the instructions run out first."""
        machine, end = self.machine, self.machine.frames + frames
        while len(self._masks) < end:
            self._masks += self._robot.next_keys()
        while (frame := machine.frames) < end and not self.fault:
            if instructions <= 0:
                return False
            machine.core.hold(self._masks[frame])
            try:
                instructions -= machine.advance(instructions)
            except MachineError as error:
                self.fault = error
        return True


def keys_in(mask: int) -> list[int]:
    return [key for key in range(mask.bit_length()) if mask >> key & 1]
