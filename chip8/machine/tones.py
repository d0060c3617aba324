"""How fast the speaker plays its 128-bit pattern."""

from functools import lru_cache

from chip8.machine.platforms import Platform

BUZZER_HERTZ = 440
BUZZER_PATTERN = b"\xff" * 8 + b"\x00" * 8


def repeats_per_second(platform: Platform, pitch: int) -> float:
    """XO-CHIP plays 4000 bits a second at pitch 64, and 48 steps make an octave."""
    if clock := platform.hardware.tone_clock:
        return clock / (pitch + 1)
    return BUZZER_HERTZ if platform.plain_buzzer else 4000 * 2.0 ** ((pitch - 64) / 48) / 128


@lru_cache(maxsize=32)
def phase_steps(platform: Platform) -> tuple[int, ...]:
    """For each pitch, how far one frame moves the phase, where 2**32 is a whole pattern."""
    repeats = (repeats_per_second(platform, pitch) / platform.frame_rate for pitch in range(256))
    return tuple(round(repeat * 2**32) % 2**32 for repeat in repeats)
