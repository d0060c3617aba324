"""What every bot has: a keypad to press, and a screen to read."""

import json
from functools import cache
from pathlib import Path

import numpy as np

import chip8
import octo

ROOT = Path(__file__).parents[2]
GAMES = ROOT / "games"
PLATFORMS = ["cosmac", "vip", "chip8", "chip48", "schip10", "schip11", "schip", "xochip"]
UP, LEFT, DOWN, RIGHT, A, B = 5, 7, 8, 9, 6, 4


@cache
def program(name):
    return octo.assemble_file(GAMES / f"{name}.8o")


def power_on(name, platform, **settings):
    """A machine whose registers hold rubbish, as a real VIP's do."""
    machine = chip8.Machine(program(name).rom, platform, **settings)
    for number in range(16):
        machine.v[number] = 0xA7 + 5 * number
    return machine


def options(name):
    return json.loads((GAMES / f"{name}.json").read_text(encoding="utf-8"))


def tap(machine, key, *, hold, wait):
    machine.press(key)
    machine.run_frames(hold)
    machine.release(key)
    machine.run_frames(wait)


def low_resolution(machine):
    """The 64x32 picture. The HP-48 platforms show it with every pixel doubled."""
    screen = machine.screen
    return screen[::2, ::2] if len(screen) == 64 else screen


def arrows(start, goal):
    """The keys that move a cursor from one (row, column) to another."""
    down, across = goal[0] - start[0], goal[1] - start[1]
    return [DOWN if down > 0 else UP] * abs(down) + [RIGHT if across > 0 else LEFT] * abs(across)


class Font:
    """Reads text off the screen, given a label where the game keeps five-row glyphs."""

    def __init__(self, game, label, letters, stride):
        start = program(game).labels[label] - 0x200
        self.letters = {}
        for number, letter in enumerate(letters):
            rows = np.frombuffer(program(game).rom, np.uint8, 5, start + number * stride)
            self.letters[self._columns(np.unpackbits(rows).reshape(5, 8)).strip(b"\0")] = letter

    @staticmethod
    def _columns(band):
        return ((band != 0).T @ (1, 2, 4, 8, 16)).astype(np.uint8).tobytes()

    def read(self, band):
        """The text in five rows of pixels, with ? for an unknown shape."""
        words = self._columns(band).split(b"\0\0\0")
        spelt = (
            "".join(self.letters.get(shape, "?") for shape in word.split(b"\0") if shape)
            for word in words
        )
        return " ".join(word for word in spelt if word)


@cache
def common_font(game):
    return Font(game, "font", "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ .,:/-_!<>^v@*o=~", stride=6)
