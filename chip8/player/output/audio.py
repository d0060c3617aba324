"""Sound: a queue that the machine fills frame by frame, and the device drains at its own pace."""

import threading

import numpy as np
from numpy.typing import NDArray

from chip8.machine.machine import Machine

RATE = 48_000
CHUNK = 1024  # Samples that the device takes at a time. Fewer leave no time to wait for the GIL.

_MILLISECOND = RATE // 1000
_RAMP = 3 * _MILLISECOND  # A sudden change of level would click.
_FIRST_CUSHION = 50 * _MILLISECOND
_CUSHION_STEP = 25 * _MILLISECOND
_LARGEST_CUSHION = 125 * _MILLISECOND
_SLACK = 12 * _MILLISECOND  # A queue this close to the cushion's size is not stretched.
_MOST_STRETCH = 0.08


class SoundQueue:
    """Keeps a cushion of samples ahead of the device, which grows each time that it runs out."""

    def __init__(self, volume: float) -> None:
        self.volume = volume  # From 0 to 1.
        self._lock = threading.Lock()
        self._samples = np.zeros(0, np.float32)
        self._cushion = _FIRST_CUSHION
        self._usual_length = float(_FIRST_CUSHION)
        self._flowing = False  # Is the next frame meant to follow the last without a break?
        self._gain = 0.0
        self._level = 0.0

    def add(self, machine: Machine) -> None:
        """Queue the frame that has just ended."""
        frame_rate = machine.platform.frame_rate
        samples = machine.audio(round(RATE * self._stretch() / frame_rate) * frame_rate)
        with self._lock:
            queued = self._samples
            if len(queued) > self._cushion + _LARGEST_CUSHION:
                return  # The device has stopped taking any.
            if not (self._flowing and len(queued)):
                if self._flowing:
                    self._cushion = min(self._cushion + _CUSHION_STEP, _LARGEST_CUSHION)
                queued = np.pad(queued, (0, max(self._cushion - len(queued), 0)))
                samples = samples * _ramp(0, 1, len(samples))
                self._usual_length = self._cushion
            self._samples = np.concatenate((queued, samples))
            self._flowing = True

    def rest(self) -> None:
        """Say that no frame follows for now, so that running out does not grow the cushion."""
        with self._lock:
            if self._flowing and len(self._samples):
                self._samples = np.concatenate((self._samples, _ramp(self._samples[-1], 0, _RAMP)))
            self._flowing = False

    def take(self, count: int) -> NDArray[np.float32]:
        """The next samples for the device, on its thread."""
        with self._lock:
            samples, self._samples = self._samples[:count], self._samples[count:]
        if missing := count - len(samples):
            level = samples[-1] if len(samples) else self._level
            samples = np.concatenate((samples, _ramp(level, 0, missing)))
        self._level = samples[-1]
        before, self._gain = self._gain, self.volume**2  # Loudness is heard on a curve.
        return samples * (before if before == self._gain else _ramp(before, self._gain, count))

    def _stretch(self) -> float:
        """The device's clock is not ours, so a frame gets more samples when they run short."""
        self._usual_length += (len(self._samples) - self._usual_length) / 8
        shortfall = self._cushion - self._usual_length
        beyond_slack = shortfall - min(max(shortfall, -_SLACK), _SLACK)
        return 1 + min(max(4 * beyond_slack / RATE, -_MOST_STRETCH), _MOST_STRETCH)


def _ramp(start: float, end: float, count: int) -> NDArray[np.float32]:
    progress = np.minimum(np.arange(1, count + 1, dtype=np.float32) / min(_RAMP, count), 1)
    return np.asarray(start + (end - start) * progress, np.float32)
