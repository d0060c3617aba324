"""The sound timer and the oscillator behind it. chip8.machine.sound turns them into samples.

The phase moves here, frame by frame, so that it is the same whether or not anyone listens.
"""

from functools import lru_cache

from chip8.machine.platforms import Platform
from chip8.machine.state import BYTE, DWORD, FLAG, declare

BUZZER_HERTZ = 440
PHASE_MASK = 0xFFFFFFFF  # One pass through the pattern is 2**32.


class Speaker:
    STATE = declare(
        timer=BYTE,
        playing=FLAG,
        pattern=BYTE,
        pitch=BYTE,
        phase=DWORD,
        heard=FLAG,
        heard_from=DWORD,
    )

    def __init__(self, platform: Platform) -> None:
        self.timer = 0
        self.playing = False
        self.pattern = [0] * 16
        self.pitch = 64
        self.phase = 0  # Where the next frame will start.
        self.heard = False  # Did the last frame sound?
        self.heard_from = 0  # And from which phase?

        self.least_audible = platform.least_audible_sound
        self.phase_steps = phase_steps(platform)

    def set_timer(self, frames: int) -> None:
        self.timer = frames
        if frames == 0:
            self.playing = False
            self.phase = 0
        elif frames >= self.least_audible:
            self.playing = True

    def end_frame(self) -> None:
        self.play_frame(self.playing)
        if self.timer:
            self.set_timer(self.timer - 1)

    def play_frame(self, is_on: bool) -> None:
        """A core that runs the timer itself calls this in place of `end_frame`."""
        self.heard, self.heard_from = is_on, self.phase
        self.phase = (self.phase + self.phase_steps[self.pitch]) & PHASE_MASK if is_on else 0


def repeats_per_second(platform: Platform, pitch: int) -> float:
    """How often the 128-bit pattern plays. XO-CHIP's pitch has 48 steps to an octave."""
    if clock := platform.hardware.tone_clock:
        return clock / (pitch + 1)
    return BUZZER_HERTZ if platform.plain_buzzer else 4000 * 2.0 ** ((pitch - 64) / 48) / 128


@lru_cache(maxsize=32)
def phase_steps(platform: Platform) -> tuple[int, ...]:
    """For each pitch, how far one frame moves the phase, where 2**32 is a whole pattern."""
    repeats = (repeats_per_second(platform, pitch) / platform.frame_rate for pitch in range(256))
    return tuple(round(repeat * 2**32) % 2**32 for repeat in repeats)
