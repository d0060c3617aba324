"""Hides flicker by looking ahead. chip8/web/player/flicker.js has the same rule.

A game moves a sprite by erasing it and drawing it again, often a frame or two later. So when a
pixel goes dark, a copy of the machine runs three frames ahead with the present keys. If the pixel
is about to return, it stays lit. If the sprite is about to be drawn a little further on, it is
shown there at once. Nothing is shown late, so there are no smears.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine

FRAMES_AHEAD = 3
_REACH = 4  # How many pixels a sprite may move while it is gone.


class FlickerFilter:
    def __init__(self) -> None:
        self._shown: deque[NDArray[np.uint8]] = deque(maxlen=FRAMES_AHEAD + 1)

    def steady_screen(self, machine: Machine) -> NDArray[np.uint8]:
        """What to show for the frame that has just ended. A higher colour index counts as lit."""
        screen = machine.screen
        if self._shown and self._shown[-1].shape != screen.shape:
            self._shown.clear()
        if self._shown and (screen < self._shown[-1]).any():
            screen = self._filled_in(screen, machine)
        self._shown.append(screen)
        return screen

    def _filled_in(self, now: NDArray[np.uint8], machine: Machine) -> NDArray[np.uint8]:
        before, steady = self._shown[-1], now
        gone = now < before
        missing = gone & ~_around(now > before)  # These sprites have not been drawn anew nearby.
        # To light a pixel early that was lit a moment ago would make a blink of a longer gap.
        rested = np.maximum.reduce(self._shown) == before
        for future in _future_screens(machine):
            if future.shape != now.shape:
                break
            coming = future > now
            moved = coming & _around(missing)
            missing &= ~_around(moved)
            steady = np.where((coming & gone | moved & rested) & (steady == now), future, steady)
        return steady


def _future_screens(machine: Machine) -> Iterator[NDArray[np.uint8]]:
    copy = machine.moved_to(machine.platform)
    with suppress(MachineError):  # The real machine will report it, if it gets there.
        for _ in range(FRAMES_AHEAD):
            copy.run_frames(1)
            yield copy.screen


def _around(pixels: NDArray[np.bool]) -> NDArray[np.bool]:
    """The pixels that are within reach of any of these."""
    for _ in range(2):  # Down the columns, and then along the rows.
        spread = pixels.copy()
        for distance in range(1, _REACH + 1):
            spread[distance:] |= pixels[:-distance]
            spread[:-distance] |= pixels[distance:]
        pixels = spread.T
    return pixels
