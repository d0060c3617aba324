"""The rules of All Lights Off, as docs/games.md states them."""

import itertools
import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np


def offsets(picture):
    """The (down, across) of each # from the middle of a five-row picture."""
    return frozenset(
        (row - 2, column - 2)
        for row, line in enumerate(picture.split())
        for column, mark in enumerate(line)
        if mark == "#"
    )


PRESETS = {
    "CROSS": offsets("..... ..#.. .###. ..#.. ....."),
    "SALTIRE": offsets("..... .#.#. ..#.. .#.#. ....."),
    "SQUARE": offsets("..... .###. .###. .###. ....."),
    "BIG PLUS": offsets("..#.. ..#.. ##### ..#.. ..#.."),
    "DIAMOND": offsets("..#.. .###. ##### .###. ..#.."),
    "KNIGHT": offsets(".#.#. #...# ..#.. #...# .#.#."),
    "DOT": offsets("..... ..... ..#.. ..... ....."),
}
TIER_STEPS = [1000, 2000, 5000, 8000, 12000, 20000, 50000]


def sides(pattern):
    """Of the pattern's outline. It has as many corners, and those are easier to count."""
    return sum(
        abs(sum((-1) ** (dy + dx) for dy, dx in np.ndindex(2, 2) if (y + dy, x + dx) in pattern))
        for y, x in itertools.product(range(-3, 3), repeat=2)
    )


def spread(pattern):
    return math.prod(max(axis) - min(axis) + 1 for axis in zip(*pattern, strict=True))


@cache
def weight(pattern):
    """The pattern's factor, to the tenth power."""
    pattern = pattern or PRESETS["DOT"]
    return Fraction(sides(pattern), 12) ** 9 * Fraction(spread(pattern), 9) ** 3


def tier(cells, colours, pattern=PRESETS["CROSS"]):
    """From 1 to 8. Both sides are raised to the tenth power, to compare whole numbers."""
    above, below = weight(pattern).as_integer_ratio()
    points = 1000**10 * cells**15 * colours**18 * above
    return 1 + sum(points >= step**10 * 35**15 * 2**18 * below for step in TIER_STEPS)


def random_bytes(seed):
    a = b = c = counter = 0
    for turn, digit in enumerate(itertools.chain(map(int, seed), itertools.repeat(0))):
        output = (a + b + counter + digit) % 256
        a, b, c = b ^ b >> 2, 3 * c % 256, ((c << 3 | c >> 5) + output) % 256
        counter += 1 + digit
        if turn >= 48:
            yield output


@dataclass(frozen=True)
class Settings:
    width: int = 7
    height: int = 5
    colours: int = 2
    pattern: frozenset = PRESETS["CROSS"]

    def targets(self, place):
        near = ((place[0] + down, place[1] + across) for down, across in self.pattern)
        return [(y, x) for y, x in near if 0 <= y < self.height and 0 <= x < self.width]

    @property
    def mixes(self):
        places = np.ndindex(self.height, self.width)
        return any(0 < len(self.targets(place)) < self.width * self.height for place in places)


class Puzzle:
    def __init__(self, settings, seed):
        if not settings.mixes:
            settings = Settings(settings.width, settings.height, settings.colours, PRESETS["DOT"])
        self.settings = settings
        shape = settings.height, settings.width
        mask = (1 << (settings.colours - 1).bit_length()) - 1
        amounts = (byte & mask for byte in random_bytes(seed) if byte & mask < settings.colours)
        while True:
            self.cells, self.tallies = np.zeros(shape, int), np.zeros(shape, int)
            for place in np.ndindex(shape):
                self.press(place, next(amounts))
            if not self.solved:
                break

    def press(self, place, times):
        for target in self.settings.targets(place):
            self.cells[target] = (self.cells[target] + times) % self.settings.colours
        self.tallies[place] = (self.tallies[place] + times) % self.settings.colours

    def remedy(self, place):
        """The fewest steps, forward or (if negative) back, that clear a cell's tally."""
        back = int(self.tallies[place])
        forward = self.settings.colours - back
        return -back if back < forward else forward

    @property
    def solved(self):
        return bool((self.cells == self.cells[0, 0]).all())
