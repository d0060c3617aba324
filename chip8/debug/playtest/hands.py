"""Random keys, in a style that lasts for one game."""

from random import Random

from chip8.machine.machine import Machine

_HOLDS = (2, 4, 8, 16, 40, 120)  # The longest, in frames.
_PAUSES = (0, 1, 4, 16, 60)


class Hands:
    """One style never gets far in every game, so each draws its own tempo and favourite keys."""

    def __init__(self, chance: Random, machine: Machine) -> None:
        self._chance = chance
        self._longest_hold = chance.choice(_HOLDS)
        self._longest_pause = chance.choice(_PAUSES)
        self._most_fingers = chance.choice((1, 1, 2, 3))
        # A few keys get most of the presses, so that one which quits or undoes is sometimes rare.
        bias = chance.choice((0, 2, 6))
        self._liking = [chance.random() ** bias for _ in range(16 * machine.platform.keypads)]

    def next_keys(self, machine: Machine) -> tuple[frozenset[int], int]:
        """The keys to hold next, and for how many frames."""
        chance = self._chance
        if machine.keys and (self._longest_pause or machine.waiting):
            return frozenset(), 1 + int(chance.random() * self._longest_pause)
        # A wait takes any key. Otherwise only those matter that the program has asked about.
        keys = sorted(() if machine.waiting else machine.tested_keys) or range(16)
        fingers = 1 + int(chance.random() * self._most_fingers)
        chosen = chance.choices(keys, [self._liking[key] for key in keys], k=fingers)
        return frozenset(chosen), 1 + int(chance.random() * self._longest_hold)
