"""The play-tester's loop: it works the keys of any core, and notes what is new."""

from .base import Core

# Compiled, this is a C variable.
LONG_WAIT = 24  # After so many instructions of waiting, the rest of a frame holds nothing new.


class Scout:
    """New are an instruction, a deeper stack, and an address that `i` has never held."""

    def __init__(self, waiting_loops: bytes) -> None:
        self.waits = [waiting_loops[address] != 0 for address in range(0x10000)]
        self.reached = [False] * 0x10000
        self.pointed_at = [False] * 0x10000
        self.deepest = 0
        self.code_found = 0  # These two only grow.
        self.all_found = 0

    def play(self, core: Core, keys: list[int], start: int, end: int) -> None:
        """Run up to the frame `end`, or until a frame has reached new code.

        `keys` has a mask for each frame from `start` on.
        """
        known = self.code_found
        while core.frames < end and self.code_found == known:
            held = keys[core.frames - start]
            if held != core.keys:
                self.hold(core, held)
            self.run_frame(core)

    def hold(self, core: Core, held: int) -> None:
        released, pressed = core.keys & ~held, held & ~core.keys
        for key in range(32):
            if released >> key & 1:
                core.release(key)
        for key in range(32):
            if pressed >> key & 1:
                core.press(key)

    def run_frame(self, core: Core) -> None:
        frame, waited = core.frames, 0
        while core.frames == frame:
            if waited > LONG_WAIT:
                core.run_frames(1)
                return
            if not (core.waiting or core.halted):
                pc = (core.native_pc if core.native_pc >= 0 else core.pc) & core.memory_mask
                self.note(core, pc)
                waited = waited + 1 if self.waits[pc] else 0
            core.run(1)

    def note(self, core: Core, pc: int) -> None:
        if not self.reached[pc]:
            self.reached[pc] = True
            self.code_found += 1
            self.all_found += 1
        if core.depth > self.deepest:
            self.deepest = core.depth
            self.all_found += 1
        if not self.pointed_at[core.i & 0xFFFF]:
            self.pointed_at[core.i & 0xFFFF] = True
            self.all_found += 1
