"""Sound in the form that kit/music.8o plays, and samples from recordings.

XO-CHIP plays a pattern of 128 bits over and over, at a rate that its pitch sets. A sound is a list
of steps, each with a pattern and a pitch; music.8o gives their layout.
"""

import struct
from collections.abc import Sequence
from itertools import pairwise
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
_INTEGERS, _FLOATS, _EXTENSIBLE = 1, 3, 0xFFFE  # What a WAV file says its samples are.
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
    try:
        levels = _levels(data, rate, span)
    except (KeyError, ZeroDivisionError, struct.error):
        message = f"{span.text} is damaged, or is not a WAV file; save it as a 16-bit WAV"
        raise SourceError(message, span) from None
    middle = sum(levels) / max(len(levels), 1)
    quiet = _QUIET * max((abs(level - middle) for level in levels), default=0)
    loud = [at for at, level in enumerate(levels) if abs(level - middle) > quiet]
    if not loud:
        raise SourceError(f"{span.text} is silent", span)
    holds = pairwise([*loud, loud[-1] + 1])
    return "".join("01"[levels[at] > middle] * (until - at) for at, until in holds)


def _levels(wav: bytes, rate: float, span: Span) -> list[float]:
    """A WAV file's level, so many times a second: the mean of all its channels in that time.

    Python's `wave` reads neither floats nor the header of most 24-bit files, and soundfile would
    import NumPy, which takes longer than a whole assembly.
    """
    chunks, at = {}, 12  # After RIFF, the file's size and WAVE.
    while at + 8 <= len(wav) and b"data" not in chunks:
        name, size = struct.unpack_from("<4sI", wav, at)
        chunks[name] = wav[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
    header, data = chunks[b"fmt "], chunks[b"data"]
    kind, channels, hertz, _, frame_size, bits = struct.unpack_from("<HHIIHH", header)
    if kind == _EXTENSIBLE:
        (kind,) = struct.unpack_from("<H", header, 24)
    width, frames = ceil(bits / 8), len(data) // frame_size
    if kind not in (_INTEGERS, _FLOATS) or width > 8 or frame_size != width * channels:
        raise SourceError(f"{span.text} is compressed or damaged; save it as a 16-bit WAV", span)
    if (seconds := frames / hertz) > (longest := LONGEST_STEP / FRAME_RATE):
        message = f"{span.text} lasts {seconds:.2f} s; a sample may last {longest:.2f} s"
        raise SourceError(message, span)
    if kind == _FLOATS:
        samples = struct.unpack_from(f"<{frames * channels}{'f' if width == 4 else 'd'}", data)
    else:  # Only 8-bit samples are unsigned.
        pieces = (data[at : at + width] for at in range(0, len(data), width))
        samples = tuple(int.from_bytes(piece, "little", signed=width > 1) for piece in pieces)
    starts = [int(index * hertz / rate) * channels for index in range(int(seconds * rate) + 1)]
    parts = (samples[start : max(end, start + channels)] for start, end in pairwise(starts))
    return [sum(part) / len(part) for part in parts]
