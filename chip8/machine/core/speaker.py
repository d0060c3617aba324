"""The sound timer and the oscillator behind it. chip8.machine.sound turns them into samples.

The phase moves here, frame by frame, so that it is the same whether or not anyone listens.
"""

from chip8.machine.platforms import Platform
from chip8.machine.state import BYTE, DWORD, FLAG, declare
from chip8.machine.tones import phase_steps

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
        self.heard = self.playing
        self.heard_from = self.phase
        if self.timer:
            self.phase = (self.phase + self.phase_steps[self.pitch]) & PHASE_MASK
            self.set_timer(self.timer - 1)

    def play_frame(self, is_on: bool) -> None:
        """In place of `end_frame`, for a core that runs the timer itself."""
        self.heard, self.heard_from = is_on, self.phase
        self.phase = (self.phase + self.phase_steps[self.pitch]) & PHASE_MASK if is_on else 0
