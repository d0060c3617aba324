"""Tapes as a VIP writes them, and as time and recorders spoil them."""

import io

import numpy as np
import soundfile

CYCLES_A_SECOND = 220_080


def bits_of(data):
    return [
        bit
        for byte in data
        for bit in (1, *(byte >> place & 1 for place in range(8)), byte.bit_count() & 1)
    ]


def record(bits, dice, rate=44_100, speed=1.0, leader=600):
    """The sound of these bits, with the monitor's own uneven halves."""
    bits = np.array([0] * leader + bits + [1])
    high = np.where(bits, 134, 46)
    low = np.where(bits, 152, 66) + 16 * (np.arange(len(bits)) % 10 == 9) * (bits.cumsum() > 0)
    ends = np.column_stack([high, low]).ravel().cumsum() / CYCLES_A_SECOND / speed
    times = np.arange(int(ends[-1] * rate) * 4) / rate / 4
    wave = (1.0 - 2 * (np.searchsorted(ends, times) % 2)).reshape(-1, 4).mean(axis=1)
    return np.pad(wave * 0.5, (dice.integers(rate // 4), rate // 8))


def worn(sound, dice, rate=44_100):
    """Inverted, rounded, drooping, fading, noisy, off centre and quiet, each by chance."""
    hertz = np.fft.rfftfreq(len(sound), 1 / rate)
    response = 1 / (1 + 1j * hertz / dice.uniform(1800, 9000)) ** 2
    response *= 1j * hertz / (1j * hertz + dice.uniform(10, 300))
    sound = np.fft.irfft(np.fft.rfft(sound) * response, len(sound)) * dice.choice([-1, 1])
    sound *= 1 + dice.uniform(0, 0.2) * np.sin(np.arange(len(sound)) / rate * 9)
    sound += dice.normal(0, dice.uniform(0, 0.05) * (rate / 44_100) ** 0.5, len(sound))
    return sound * dice.uniform(0.05, 1) + dice.uniform(-0.2, 0.2)


def damaged(sound, dice, rate=44_100):
    """With one stretch silent, noisy, inverted, lost, doubled or smothered, or the end cut off."""
    size = int(rate * 10 ** dice.uniform(-3.7, -2.3 if dice.random() < 0.8 else -0.5))
    at = dice.integers(len(sound) - size)
    before, part, after = sound[:at], sound[at : at + size], sound[at + size :]
    centre, level = sound.mean(), sound.std()
    part = [
        np.full(size, centre),
        part + dice.normal(0, level * dice.uniform(1, 8), size),
        2 * centre - part,
        part[:0],
        np.tile(part, 2),
        np.full(size, centre + 2 * level),
        None,
    ][dice.integers(7)]
    return before if part is None else np.concatenate([before, part, after])


def as_wav(sound, rate=44_100, subtype="PCM_16"):
    file = io.BytesIO()
    soundfile.write(file, sound.clip(-1, 1), rate, subtype, format="WAV")
    return file.getvalue()
