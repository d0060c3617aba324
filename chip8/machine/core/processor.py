"""The ordinary core. It paces the instructions of instructions.py into frames.

A frame runs up to `ipf` instructions, and then both timers count down.
"""

from functools import lru_cache

from chip8.machine.diagnosis import diagnose
from chip8.machine.platforms import Platform

from . import instructions
from .hardware import Hardware
from .instructions import Decoder

# Each instruction calls the next. Some C compilers keep those calls on the stack, so a chain must
# end. Python always does, and slows down once they outgrow one block of its stack.
LONGEST_CHAIN = 24 if __file__.endswith(".py") else 200


class Processor(Hardware):
    def __init__(self, platform: Platform) -> None:
        super().__init__(platform)
        self.decoder = decoder_for(platform)
        self.handlers = self.decoder.handlers

    def run(self, limit: int) -> int:
        before = self.spent
        goal = min(self.ipf, self.spent + limit)
        self.frame_over = self.halted or self.waiting
        while self.spent < goal and not self.frame_over:
            self.spend(instructions.run_chain(self, min(goal - self.spent, LONGEST_CHAIN)))
            if self.idle_period:
                self.pass_idle_rounds(goal - self.spent)
            elif self.undecoded:
                self.undecoded = False
                self.decoder.learn(instructions.word_at(self, self.pc))
            elif self.refused:
                self.refused = False
                raise diagnose(self.pc, instructions.word_at(self, self.pc), self.platform, self)
        ran = self.spent - before
        if self.frame_over or self.spent >= self.ipf:
            self.end_frame()
        return ran

    def spend(self, count: int) -> None:
        self.spent += count
        self.instructions += count

    def pass_idle_rounds(self, left: int) -> None:
        """Each round of an idle loop leaves the machine as it was, so they need only be counted."""
        self.spend(left - left % self.idle_period)
        self.idle_period = 0

    def end_frame(self) -> None:
        if self.key_wait_beeps and self.waiting and self.keys:
            self.speaker.set_timer(4)
        self.speaker.end_frame()
        if self.delay:
            self.delay -= 1
        self.spent = 0
        self.frames += 1


@lru_cache(maxsize=32)
def decoder_for(platform: Platform) -> Decoder:
    """The machines of a platform share what they have decoded."""
    return Decoder(platform)
