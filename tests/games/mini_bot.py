"""A model of Mini Lights Out, and a player that sees only the screen.

A board is a 16-bit number, with bit 4 * row + column set for each lit light.
"""

from functools import cache

import numpy as np
from games.console import Font, low_resolution, tap

GAME = "mini_lights_out"
KEYPAD = [0x1, 0x2, 0x3, 0xC, 0x4, 0x5, 0x6, 0xD, 0x7, 0x8, 0x9, 0xE, 0xA, 0x0, 0xB, 0xF]
HARD = 0xF

STEPS = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
CROSSES = [
    sum(1 << (row + down) % 4 * 4 + (column + across) % 4 for down, across in STEPS)
    for row in range(4)
    for column in range(4)
]


def solution(board):
    return [light for light, cross in enumerate(CROSSES) if (board & cross).bit_count() % 2]


@cache
def hard_distances():
    """The fewest moves from each board under the hard rule, or -1 if it cannot be won."""
    distances = np.full(1 << 16, -1)
    distances[0] = moves = 0
    while (reached := np.flatnonzero(distances == moves)).size:
        moves += 1
        for light, cross in enumerate(CROSSES):
            before = reached ^ cross
            allowed = (before >> light & 1 == 1) & (distances[before] < 0)
            distances[before[allowed]] = moves
    return distances


def best_hard_press(board):
    lit = [light for light in range(16) if board >> light & 1]
    return min(lit, key=lambda light: hard_distances()[board ^ CROSSES[light]])


class MiniBot:
    def __init__(self, machine):
        self.machine = machine
        self.digits = Font(GAME, "digits", "0123456789", stride=5)
        machine.run_frames(60)

    def start(self, key=0x5):
        tap(self.machine, key, hold=2, wait=240)

    def press(self, light):
        tap(self.machine, KEYPAD[light], hold=2, wait=60)

    @property
    def screen(self):
        return low_resolution(self.machine)

    @property
    def board(self):
        return sum(1 << int(light) for light in np.flatnonzero(self.screen[1::8, 3:32:8]))

    @property
    def moves(self):
        return int(self.digits.read(self.screen[9:14, 32:]).replace(" ", ""))

    @property
    def par(self):
        digits = self.digits.read(self.screen[25:30, 32:]).replace(" ", "")
        return int(digits) if digits else None

    @property
    def stars(self):
        """The number beside the win screen's star, if it has one."""
        if not self.screen[10, 8:15].all():
            return None
        return int(self.digits.read(self.screen[9:14, 16:39]).replace(" ", ""))

    @property
    def won(self):
        """The win screen has buttons in place of the board."""
        return self.screen[17, 4:28].all()

    def win(self, *, hard):
        """Play the best game, checking the screen after each move. Returns the screens."""
        board, moves = self.board, self.moves
        screens = [self.screen.tobytes()]
        while board:
            assert not self.won
            assert self.board == board
            light = best_hard_press(board) if hard else solution(board)[0]
            self.press(light)
            board ^= CROSSES[light]
            moves += 1
            assert self.moves == moves
            screens.append(self.screen.tobytes())
        assert self.won
        return screens
