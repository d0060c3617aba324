"""When frames are due, by our own clock and whatever the monitor's rate."""

import time

from chip8.machine.engine import COMPILED

# A short delay is made up, so that the rate stays true. A longer one is a stall, and is forgotten.
CATCH_UP_SECONDS = 0.1
_SPEED_SAMPLE_SECONDS = 1.5


def instructions_in(milliseconds: float) -> int:
    """About how many instructions a modest computer runs in that time."""
    return int(milliseconds * (100_000 if COMPILED else 500))


class Clock:
    """Real time. Tests put their own in its place."""

    now = staticmethod(time.perf_counter)
    sleep = staticmethod(time.sleep)


class Pacer:
    """Deadlines follow each other and not the time of waking, so errors never add up."""

    def __init__(self, clock: Clock, frame_rate: int) -> None:
        self.frame_rate = frame_rate
        self._clock = clock
        self._deadline = clock.now()

    def frames_due(self) -> int:
        now = self._clock.now()
        if now - self._deadline > CATCH_UP_SECONDS:
            self._deadline = now
        due = 0
        while self._deadline <= now + 1e-6:  # Waking a hair early is on time.
            self._deadline += 1 / self.frame_rate
            due += 1
        return due

    def time_left(self) -> float:
        return max(self._deadline - self._clock.now(), 0)


class Speedometer:
    """The share of its proper speed that the machine reaches."""

    def __init__(self, clock: Clock) -> None:
        self.share = 1.0
        self._clock = clock
        self.restart()

    def restart(self) -> None:
        self._since = self._clock.now()
        self._played = 0.0

    def add(self, seconds_played: float) -> None:
        self._played += seconds_played
        elapsed = self._clock.now() - self._since
        if elapsed >= _SPEED_SAMPLE_SECONDS:
            self.share = self._played / elapsed
            self.restart()
