"""Random keys, in a style that lasts for one game."""

from itertools import pairwise
from math import ceil
from random import Random

from chip8.machine.machine import Machine

_HOLDS = (2, 4, 8, 16, 40, 120)  # The longest, in frames.
_PAUSES = (0, 1, 4, 16, 60)
_FRAMES_AT_A_TIME = 200


class Hands:
    """One style never gets far in every game, so each draws its own tempo and favourite keys."""

    def __init__(self, chance: Random, machine: Machine) -> None:
        self._random = chance
        self._longest_hold = chance.choice(_HOLDS)
        self._longest_pause = chance.choice(_PAUSES)
        self._chords = chance.choice((0, 0, 0.3, 0.7))  # How often a second key is down.
        # A few keys get most of the presses, so that one which quits or undoes is sometimes rare.
        bias = chance.choice((0, 2, 6))
        self._liking = [chance.random() ** bias for _ in range(16 * machine.platform.keypads)]

    def next_keys(self, machine: Machine) -> list[int]:
        """For each of the next few hundred frames, a bit for each key that is down."""
        chance, random = self._random, self._random.random
        # A wait takes any key. Otherwise only those matter that the program has asked about.
        keys = sorted(() if machine.waiting else machine.tested_keys) or range(16)
        count = 2 * _FRAMES_AT_A_TIME // (self._longest_hold + self._longest_pause + 1) + 1
        chosen = chance.choices(
            [1 << key for key in keys], [self._liking[key] for key in keys], k=count + 1
        )
        masks: list[int] = []
        for first, second in pairwise(chosen):
            held = first | second if random() < self._chords else first
            masks += [held] * ceil(random() * self._longest_hold)
            masks += [0] * ceil(random() * self._longest_pause)
        return masks or [0]
