"""Sound in the form that kit/music.8o plays, and samples from recordings.

XO-CHIP plays a pattern of 128 bits over and over, at a rate that its pitch sets. A sound is a list
of steps, each with a pattern and a pitch; music.8o gives their layout.
"""

import struct
from collections.abc import Sequence
from io import BytesIO
from math import ceil, log2
from typing import NamedTuple

from octo.assembler.assets import Asset
from octo.assembler.source import SourceError, Span

FRAME_RATE = 60
PATTERN_BITS = 128
PATTERN_BYTES = 16
LONGEST_STEP = 254  # In frames.
SAMPLE = 255  # In the place of a step's silence: it has a pattern for each frame.

_STEP = struct.Struct(">BBBH")
_QUIET = 0.04  # Of a sample's loudest level. One bit would make hiss as loud as the rest.


class Step(NamedTuple):
    frames: int
    silence: int
    pitch: int = 0
    patterns: bytes = b""


def bit_rate(pitch: int) -> float:
    return float(4000 * 2 ** ((pitch - 64) / 48))


def nearest_pitch(bits_per_second: float) -> int:
    return round(64 + 48 * log2(bits_per_second / 4000))


def encode(steps: Sequence[Step], spare_256ths: int = 0) -> tuple[bytes, bytes]:
    """The steps with their end mark, and the patterns that must follow them."""
    pool = b"".join(dict.fromkeys(step.patterns for step in steps))
    rows = [
        _STEP.pack(*step[:3], _STEP.size * (len(steps) - number) + pool.index(step.patterns))
        for number, step in enumerate(steps)
    ]
    return b"".join(rows) + _STEP.pack(0, spare_256ths, 0, 0), pool


def read_sample(data: bytes, label: str, span: Span) -> Asset:
    """A recording as one step, at the pitch that plays almost exactly one pattern a frame.

    The patterns have a label of their own, for a program that plays them without the kit.
    """
    pitch = nearest_pitch(PATTERN_BITS * FRAME_RATE)
    bits, per_frame = _one_bit(data, bit_rate(pitch), span), bit_rate(pitch) / FRAME_RATE
    frames = ceil(len(bits) / per_frame)
    bits += bits[-1] * 2 * PATTERN_BITS
    patterns = b""
    for frame in range(frames):
        # A new pattern carries on from the bit where the last one stopped, as in a ring buffer.
        first = int(frame * per_frame)
        heard, turn = bits[first : first + PATTERN_BITS], -first % PATTERN_BITS
        patterns += int(heard[turn:] + heard[:turn], 2).to_bytes(PATTERN_BYTES)
    steps, _ = encode([Step(frames, SAMPLE, pitch, patterns)])
    constants = {f"{label}-frames": frames, f"{label}-pitch": pitch}
    return Asset([(label, steps), (f"{label}-patterns", patterns)], constants)


def _one_bit(data: bytes, rate: float, span: Span) -> str:
    """1 above the middle and 0 below it. A quiet level changes nothing, and a quiet end is cut."""
    import numpy as np  # Nothing else in an assembly needs these two.
    import soundfile

    try:
        with soundfile.SoundFile(BytesIO(data)) as wave:
            seconds, longest = wave.frames / wave.samplerate, LONGEST_STEP / FRAME_RATE
            if seconds > longest:
                message = f"{span.text} lasts {seconds:.2f} s; a sample may last {longest:.2f} s"
                raise SourceError(message, span)
            samples, stride = wave.read(always_2d=True).mean(axis=1), wave.samplerate / rate
    except soundfile.SoundFileError:
        raise SourceError(f"{span.text} is damaged, or is not a sound file", span) from None
    # The mean of all channels during each bit, measured from the middle of the wave.
    starts = (np.arange(len(samples) // stride) * stride).astype(int)
    levels = np.add.reduceat(samples, starts) / np.diff(starts, append=len(samples)).clip(1)
    levels -= levels.sum() / max(len(levels), 1)
    loud = np.flatnonzero(abs(levels) > _QUIET * abs(levels).max(initial=0))
    if not len(loud):
        raise SourceError(f"{span.text} is silent", span)
    return "".join(np.where(levels[loud] > 0, "1", "0").repeat(np.diff(loud, append=loud[-1] + 1)))
