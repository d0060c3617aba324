"""Sound as samples, a frame at a time, with no device."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from chip8.machine.core.base import Core
from chip8.machine.core.speaker import repeats_per_second

AMPLITUDE = 0.3  # Of a square wave. The most lopsided pattern still peaks below 1.
BUZZER_PATTERN = b"\xff" * 8 + b"\x00" * 8
_TABLE_SIZE = 2**15
_HIGHEST_HERTZ = 20_000


def last_frame(core: Core, rate: int) -> NDArray[np.float32]:
    """The samples of the frame that ended last."""
    platform = core.platform
    # Frames do not last a whole number of samples, so each takes those that fall within it.
    start = max(core.frames - 1, 0) * rate % platform.frame_rate
    lead = -start % platform.frame_rate
    count = -((lead - rate) // platform.frame_rate) if core.frames else 0
    seconds = (np.arange(count) + lead / platform.frame_rate) / rate
    samples = _buzzer(core, seconds, rate) if core.speaker.heard else np.zeros(count, np.float32)
    sampled = core.sampled_sound(seconds)
    return samples if sampled is None else np.clip(samples + sampled, -1, 1).astype(np.float32)


def _buzzer(core: Core, seconds: NDArray[np.float64], rate: int) -> NDArray[np.float32]:
    platform, speaker = core.platform, core.speaker
    pattern = BUZZER_PATTERN if platform.plain_buzzer else bytes(speaker.pattern)
    hertz = repeats_per_second(platform, speaker.pitch)
    wave = _band_limited(pattern, int(min(0.45 * rate, _HIGHEST_HERTZ) / hertz))
    position = (speaker.heard_from / 2**32 + seconds * hertz) % 1 * _TABLE_SIZE
    index = position.astype(np.intp)
    samples = wave[index] + (wave[index + 1] - wave[index]) * (position - index)
    return np.asarray(samples, np.float32)


@lru_cache(maxsize=64)
def _band_limited(pattern: bytes, harmonics: int) -> NDArray[np.float32]:
    """One pass of the pattern, without the harmonics that would alias, and centred on zero."""
    levels = np.unpackbits(np.frombuffer(pattern, np.uint8)) * 2.0
    steps = len(levels)
    harmonic = np.arange(1, min(harmonics, _TABLE_SIZE // 2 - 1) + 1)
    # Holding each level for one step weights the pattern's spectrum by a delayed sinc.
    hold = np.sinc(harmonic / steps) * np.exp(-1j * np.pi * harmonic / steps)
    spectrum = np.zeros(_TABLE_SIZE // 2 + 1, complex)
    spectrum[harmonic] = np.fft.fft(levels)[harmonic % steps] / steps * hold
    wave = np.fft.irfft(spectrum, norm="forward") * AMPLITUDE
    return np.append(wave, wave[0]).astype(np.float32)
