"""A model of Lights Out Classic, and a player that sees only the screen.

A board is the set of its lit (row, column) places, counted from 0.
"""

import itertools

import numpy as np
from games.console import A, B, arrows, common_font, low_resolution, tap

GAME = "lights_out_classic"
PLACES = set(itertools.product(range(5), repeat=2))

# The lit columns of the bottom row, and the columns to press in the top one, counted from 1.
TOP_PRESSES = {
    (1, 2, 3): [2],
    (1, 2, 4, 5): [3],
    (1, 3, 4): [5],
    (1, 5): [1, 2],
    (2, 3, 5): [1],
    (2, 4): [2, 5],
    (3, 4, 5): [4],
}


def cross(place):
    row, column = place
    near = {place, (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
    return near & PLACES


def chase(board):
    """The presses that leave only the bottom row lit, and what they leave."""
    presses = []
    for row, column in sorted(PLACES):
        if row < 4 and (row, column) in board:
            presses.append((row + 1, column))
            board = board ^ cross(presses[-1])
    return presses, board


def chase_the_lights(board):
    """Every press of the method, in order."""
    presses, board = chase(board)
    if board:
        for column in TOP_PRESSES[tuple(sorted(column + 1 for _, column in board))]:
            presses.append((0, column - 1))
            board = board ^ cross(presses[-1])
        more, board = chase(board)
        presses += more
    assert not board
    return presses


class ClassicBot:
    def __init__(self, machine):
        self.machine = machine
        machine.run_frames(150)
        tap(machine, A, hold=2, wait=150)
        self.keys_page = [self.text(y) for y in (0, 7, 13, 19)]
        self.deal()

    def deal(self):
        tap(self.machine, A, hold=2, wait=200)

    def tap(self, key):
        tap(self.machine, key, hold=4, wait=40)

    @property
    def screen(self):
        return low_resolution(self.machine)

    def text(self, y):
        return common_font(GAME).read(self.screen[y : y + 5])

    def _score(self, y, left):
        return int(common_font(GAME).read(self.screen[y : y + 5, left:]))

    @property
    def board(self):
        return {(row, column) for row, column in np.argwhere(self.screen[2:30:6, 4:32:6]).tolist()}

    @property
    def cursor(self):
        # The top of its frame comes before the bottom.
        return tuple(np.argwhere(self.screen[0:32:6, 4:32:6])[0].tolist())

    @property
    def moves(self):
        return self._score(7, 36)

    @property
    def lit(self):
        return self._score(16, 53)

    @property
    def winning_moves(self):
        self.machine.run_frames(150)
        assert self.text(25) == "ANY KEY: AGAIN"
        return self._score(16, 37)

    def press(self, place):
        """Press a light, and check the screen against the model unless that wins."""
        for key in arrows(self.cursor, place):
            self.tap(key)
        board, moves = self.board ^ cross(place), min(self.moves + 1, 255)
        self.tap(A)
        if board:
            assert (self.board, self.lit, self.moves) == (board, len(board), moves)
        else:
            assert self.winning_moves == moves
        return board

    def follow_hints(self):
        """Press wherever the hint key points until the game is won. Returns the presses."""
        presses = []
        while len(presses) < 50:
            self.tap(B)
            presses.append(self.cursor)
            if not self.press(self.cursor):
                return presses
        raise AssertionError(f"the hints go on for ever: {presses}")
