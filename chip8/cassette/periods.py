"""From sound to a row of periods, each a 0, a 1 or unclear."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RATE = 24_000  # Everything is resampled to this.
LOW_CUT, HIGH_CUT = 150, 3400  # Hertz: above hum, and below most hiss.
LEADER_PERIOD = (0.36e-3, 0.68e-3)  # Seconds: 2 kHz, give or take a third.
FEWEST_STEADY = 100  # Periods that prove a leader.
HYSTERESIS = 0.25  # Of the leader's level. Anything weaker is a dropout.
PHASES = 8  # Recorders invert the wave, and shift its phase by amounts in between.

# In periods of the leader. The gap between the two is what a wrong polarity gives.
LENGTHS, TOLERANCES = np.array([1.03, 2.56]), np.array([0.42, 0.56])
UNCLEAR = -1

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]


class Periods(NamedTuple):
    times: Floats  # Where each starts, in seconds, and where the last ends.
    bits: Indices  # 0, 1 or UNCLEAR.
    oddness: Floats  # How far its wave is from those of like bits, where noise seldom reaches 1.


class _Trial(NamedTuple):
    wave: Floats
    edges: Floats  # In samples.
    bits: Indices
    errors: Floats  # How far each length is from its bit's, where 1 is the most allowed.


def measure(channels: Floats, rate: int) -> Periods | None:
    """The clearest reading of any channel in any phase, or None if no channel has a leader."""
    trials = (trial for channel in channels for trial in _trials(channel, rate))
    best = max(trials, key=lambda trial: np.sum(1 - trial.errors.clip(max=1) ** 2), default=None)
    return best and Periods(best.edges / RATE, best.bits, _oddness(best))


def runs(mask: NDArray[np.bool_], fewest: int) -> Indices:
    """The start and end of each run of at least `fewest` true values."""
    bounds = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    return bounds[bounds[:, 1] - bounds[:, 0] >= fewest]


def _trials(sound: Floats, rate: int) -> Iterator[_Trial]:
    wave, shifted = _filtered(sound, rate)
    edges = _rising_edges(wave, 0)
    seconds = np.diff(edges) / RATE
    steady = runs((seconds > LEADER_PERIOD[0]) & (seconds < LEADER_PERIOD[1]), FEWEST_STEADY)
    if not len(steady):
        return
    first, end = max(steady, key=lambda run: run[1] - run[0])
    period = (edges[end] - edges[first]) / (end - first)
    level = wave[int(edges[first]) : int(edges[end])].std()

    for phase in np.arange(PHASES, dtype=np.float32) * (2 * np.pi / PHASES):
        turned = wave * np.cos(phase) + shifted * np.sin(phase)
        edges = _rising_edges(turned, HYSTERESIS * float(level))
        errors = abs(np.diff(edges)[:, None] / period - LENGTHS) / TOLERANCES
        bits = np.where(errors.min(axis=1) < 1, errors.argmin(axis=1), UNCLEAR)
        yield _Trial(turned, edges, bits, errors.min(axis=1))


def _filtered(sound: Floats, rate: int) -> tuple[Floats, Floats]:
    """The tape's band of the sound at RATE, and the same shifted by a quarter of a period."""
    seconds = len(sound) // rate + 2  # Whole ones, so that both rates divide them.
    spectrum = np.fft.rfft(sound - sound.mean(), seconds * rate)[: seconds * RATE // 2]
    hertz = np.arange(len(spectrum), dtype=np.float32) / seconds
    spectrum *= (1 - np.exp(-((hertz / LOW_CUT) ** 2))) / (1 + (hertz / HIGH_CUT) ** 8)
    return np.fft.irfft(spectrum, seconds * RATE), np.fft.irfft(spectrum * 1j, seconds * RATE)


def _rising_edges(wave: Floats, threshold: float) -> Floats:
    """Where the wave crosses zero on each way from below -threshold to above it."""
    strong = np.flatnonzero(abs(wave) > threshold)
    is_high = wave[strong] > 0
    arrivals = strong[1:][is_high[1:] & ~is_high[:-1]]
    crossings = np.flatnonzero((wave[:-1] <= 0) & (wave[1:] > 0))
    before = crossings[np.searchsorted(crossings, arrivals) - 1]
    edges: Floats = before + (wave[before] / (wave[before] - wave[before + 1])).astype(float)
    return edges


def _oddness(trial: _Trial) -> Floats:
    """A burst of noise may have the right lengths by chance, but seldom the right shapes too."""
    places = trial.edges[:-1, None] + np.diff(trial.edges)[:, None] * np.linspace(0.1, 0.9, 9)
    shapes = np.interp(places, np.arange(len(trial.wave)), trial.wave)
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-30
    features = np.column_stack([shapes, np.log(np.diff(trial.edges))])

    # Each bit leaves its mark on its neighbours, so it is compared with those in the same company.
    company = np.roll(trial.bits, 1) * 9 + trial.bits * 3 + np.roll(trial.bits, -1)
    for start, end in runs(trial.bits == 0, FEWEST_STEADY):
        company[start:end] = 99  # A leader is steadier than any data.
    oddness = np.zeros(len(company))
    for kind in np.unique(company):
        alike = company == kind
        distances = np.linalg.norm(features[alike] - np.median(features[alike], axis=0), axis=1)
        oddness[alike] = distances / np.clip(4 * np.median(distances), 0.3, 0.8)
    return oddness
