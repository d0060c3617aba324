"""When frames are due, by our own clock and whatever the monitor's rate."""

import time
from collections.abc import Callable

from chip8.machine.engine import COMPILED

# A short delay is made up, so that the rate stays true. A longer one is a stall, and is forgotten.
CATCH_UP_SECONDS = 0.1
_SPEED_SAMPLE_SECONDS = 1.5

# The player's only clock. Tests put their own in its place.
now, sleep = time.perf_counter, time.sleep


def instructions_in(milliseconds: float) -> int:
    """About how many instructions a modest computer runs in that time."""
    return int(milliseconds * (100_000 if COMPILED else 500))


def time_limit(seconds: float) -> Callable[[], None]:
    """A function that raises TimeoutError once so much time has passed."""
    deadline = now() + seconds

    def check() -> None:
        if now() > deadline:
            raise TimeoutError

    return check


class Pacer:
    """Deadlines follow each other and not the time of waking, so errors never add up."""

    def __init__(self) -> None:
        self._deadline = now()

    def frames_due(self, frame_rate: int) -> int:
        present, due = now(), 0
        if present - self._deadline > CATCH_UP_SECONDS:
            self._deadline = present
        while self._deadline <= present + 1e-6:  # Waking a hair early is on time.
            self._deadline += 1 / frame_rate
            due += 1
        return due

    def time_left(self) -> float:
        return max(self._deadline - now(), 0)


class Speedometer:
    """The share of its proper speed that the machine reaches."""

    def __init__(self) -> None:
        self.share = 1.0
        self.restart()

    def restart(self) -> None:
        self._since = now()
        self._played = 0.0

    def add(self, seconds_played: float) -> None:
        self._played += seconds_played
        elapsed = now() - self._since
        if elapsed >= _SPEED_SAMPLE_SECONDS:
            self.share = self._played / elapsed
            self.restart()
