"""What `Machine` and the debugger know of a core. To learn how one works, read cpu.py instead."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from chip8.machine.platforms import MAX_IPF, Platform
from chip8.machine.state import BYTE, COUNT, DWORD, FLAG, declare

from .display import Display
from .speaker import Speaker

# Compiled, these are C variables.
LOW_32_BITS = 0xFFFFFFFF
GOLDEN_RATIO = 0x9E3779B9
FIRST_MIXER = 0x85EBCA6B
SECOND_MIXER = 0xC2B2AE35
WHOLE_FRAME = MAX_IPF


class Core:
    STATE = declare(
        memory_buffer=BYTE,
        flags_buffer=BYTE,
        keys=DWORD,
        tested_keys=DWORD,
        waiting=FLAG,
        halted=FLAG,
        random_state=DWORD,
        ipf=range(1, MAX_IPF + 1),
        spent=range(MAX_IPF),
        frames=COUNT,
        instructions=COUNT,
        speaker=Speaker.STATE,
    )

    def __init__(self, platform: Platform) -> None:
        self.platform = platform

        # Python reads the buffers; compiled code holds pointers into them under the short names.
        self.memory_buffer = bytearray(platform.memory_size)
        self.flags_buffer = bytearray(16)
        self.memory = self.memory_buffer
        self.memory_mask = len(self.memory_buffer) - 1
        # A bytearray refuses to be resized while it has a view, so the pointers stay valid.
        self.pins = [memoryview(self.memory_buffer), memoryview(self.flags_buffer)]

        self.keys = 0  # A bit for each key that is down,
        self.tested_keys = 0  # and for each that the program has ever asked about.
        self.waiting = False  # For a key, in FX0A.
        self.halted = False
        self.dropped_a_call = False  # Only for a message, so snapshots leave it out.
        self.flag_saves = 0  # How often FX75 has run. Snapshots leave that out too.
        self.random_state = 0
        self.speaker = Speaker(platform)
        self.display: Display | None = None  # A VIP has none, as its picture is part of memory.

        self.ipf = platform.ipf
        self.spent = 0  # Instructions so far in this frame.
        self.frames = 0
        self.instructions = 0

        # Only a core that counts cycles, and so runs machine code, keeps the rest.
        self.counts_cycles = platform.counts_cycles
        self.cycles = 0  # Those that the program's instructions have taken.
        self.changes = [0] * 4096  # The addresses of the bytes that the last run changed,
        self.change_count = 0  # and how many there are. One step never fills the list.

    # Each core has its own version of these.

    def switch_on(self, rom: bytes) -> None:
        """Fill the memory of a machine that has just been switched on."""
        raise NotImplementedError

    def run(self, limit: int) -> int:
        """Run up to `limit` instructions of this frame, and end it if it is over.

        Returns how many ran.
        """
        raise NotImplementedError

    def register(self, number: int) -> int:
        """One of v0 to vF, or of the registers that state.py numbers after them."""
        raise NotImplementedError

    def set_register(self, number: int, value: int) -> None:
        """`number` is INDEX, PC, DELAY or SOUND."""
        raise NotImplementedError

    @property
    def registers(self) -> bytearray:
        """v0 to vF themselves, to read or write."""
        raise NotImplementedError

    def effects_of(self, opcode: int) -> int:
        """The bits of `octo.opcodes.Effect` that the debugger must look out for."""
        raise NotImplementedError

    def picture(self) -> NDArray[np.uint8]:
        """A new array [y, x] of colour indices."""
        raise NotImplementedError

    def pixel(self, x: int, y: int) -> int:
        """One colour index of the picture, or 0 outside it."""
        raise NotImplementedError

    @property
    def calls(self) -> tuple[int, ...]:
        """The return addresses, outermost first."""
        raise NotImplementedError

    def calling(self, entry: int) -> Iterator[None]:
        """The body of `Machine.calling`. It calls a subroutine even from a wait or a halt."""
        raise NotImplementedError

    # These suit most cores as they are.

    def get_register(self, number: int) -> int:
        """Compiled, `register` is a plain C function for speed, which Python cannot call."""
        return self.register(number)

    def native_address(self) -> int:
        """The address of the next instruction if that is machine code, or else -1."""
        return -1

    def true_colors(self) -> NDArray[np.uint8] | None:
        """A new array [y, x, rgb], if indices cannot describe the picture."""
        return None

    def sampled_sound(self, seconds: NDArray[np.float64]) -> NDArray[np.float64] | None:
        """Any sound besides the buzzer's, at these times in the frame that ended last."""
        return None

    @property
    def hires(self) -> bool:
        return self.display is not None and self.display.hires

    def run_frames(self, count: int) -> None:
        for _ in range(count):
            self.run(WHOLE_FRAME)

    def hold(self, keys: int) -> None:
        """From now on, only the keys of this mask are down."""
        self.keys = keys

    def note_change(self, address: int) -> None:
        if self.change_count < 4096:
            self.changes[self.change_count] = address
            self.change_count += 1

    def random_byte(self) -> int:
        """A counter through a mixing function: any seed is good, and other tools can match it."""
        self.random_state = (self.random_state + GOLDEN_RATIO) & LOW_32_BITS
        mixed = (self.random_state ^ self.random_state >> 16) * FIRST_MIXER & LOW_32_BITS
        mixed = (mixed ^ mixed >> 13) * SECOND_MIXER & LOW_32_BITS
        return mixed >> 24
