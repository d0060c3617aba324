"""The public machine. It checks every value on its way in, so the core need not."""

import operator
import os
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, cast

import numpy as np
from numpy.typing import NDArray

from chip8.machine import snapshot
from chip8.machine.core.base import Core
from chip8.machine.engine import hot_module
from chip8.machine.fonts import LARGE_FONT_ADDRESS, LARGE_FONTS
from chip8.machine.platforms import MAX_IPF, Platform
from chip8.machine.sound import last_frame
from chip8.machine.state import DELAY, DEPTH, INDEX, PC, SOUND, copy_state
from octo.opcodes import Flow

if TYPE_CHECKING:
    from chip8.machine.core.vip.computer import Computer

_INSTRUCTIONS_PER_CALL = 2**20  # Python sees Ctrl-C only between calls into the core.


@dataclass
class _Register:
    """An attribute of `Machine` that is one of the core's registers."""

    name: str
    number: int
    highest: int

    def __get__(self, machine: "Machine", _: object) -> int:
        return machine.core.get_register(self.number)

    def __set__(self, machine: "Machine", value: int) -> None:
        # `i` reaches all of memory, which on MEGA-CHIP takes more than 16 bits.
        highest = max(self.highest, len(machine.memory) - 1 if self.number == INDEX else 0)
        machine.core.set_register(self.number, _within(self.name, value, 0, highest))


@dataclass
class _Buffer:
    """An attribute of `Machine` that is one of the core's buffers, and cannot be resized."""

    name: str
    name_in_core: str

    def __get__(self, machine: "Machine", _: object) -> bytearray:
        buffer: bytearray = getattr(machine.core, self.name_in_core)
        return buffer

    def __set__(self, machine: "Machine", values: bytes) -> None:
        buffer, content = getattr(machine, self.name), _as_bytes(self.name, values)
        if len(content) != len(buffer):
            raise ValueError(f"{self.name} takes {len(buffer):,} bytes, not {len(content):,}")
        buffer[:] = content


def _read_only(attribute: str) -> Any:
    return property(operator.attrgetter(f"core.{attribute}"))


class Machine:
    """A machine with `rom` loaded at the platform's origin. The same ROM, settings, seed and keys
    always give the same frames.

    `ipf` is the number of instructions per frame, by default the platform's.
    """

    __slots__ = ("core",)
    core: Core  # The debugging loops of chip8.machine.core.tracing drive it directly.

    v = _Buffer("v", "registers")  # The sixteen registers.
    memory = _Buffer("memory", "memory_buffer")
    flags = _Buffer("flags", "flags_buffer")  # FX75 keeps high scores in these sixteen.
    pc = _Register("pc", PC, 0xFFFF)
    i = _Register("i", INDEX, 0xFFFF)
    delay = _Register("delay", DELAY, 0xFF)
    sound = _Register("sound", SOUND, 0xFF)

    platform: Platform = _read_only("platform")
    stack: tuple[int, ...] = _read_only("calls")  # The return addresses, outermost first.
    waiting: bool = _read_only("waiting")  # FX0A waits for a key's release, with `pc` past it.
    halted: bool = _read_only("halted")
    hires: bool = _read_only("hires")
    buzzing: bool = _read_only("speaker.heard")  # The speaker was on in the frame that ended last.
    pitch: int = _read_only("speaker.pitch")
    dropped_a_call: bool = _read_only("dropped_a_call")  # A full stack has forgotten its oldest.

    frames: int = _read_only("frames")
    instructions: int = _read_only("instructions")
    spent: int = _read_only("spent")  # How many instructions this frame has run so far.
    cycles: int = _read_only("cycles")  # Those that instructions took, if the platform counts them.
    flag_saves: int = _read_only("flag_saves")  # How often FX75 has run since a start or a restore.

    def __init__(
        self,
        rom: bytes,
        platform: str | Platform = "xochip",
        *,
        ipf: int | None = None,
        seed: int | None = None,
    ) -> None:
        if not isinstance(platform, Platform):
            platform = Platform.named(platform)
        rom = _as_bytes("the ROM", rom)
        platform.check_fit(len(rom))
        self.core = _new_core(platform)
        self.core.switch_on(rom)
        if ipf is not None:
            self.ipf = ipf
        self.core.random_state = seed_or_random(seed) % 2**32

    def run_frames(self, count: int = 1) -> None:
        """Run to the end of `count` frames. A half-spent frame is the first of them."""
        count = _within("the number of frames", count, 0, 2**63)
        batch = _INSTRUCTIONS_PER_CALL // self.core.ipf + 1
        while count > batch:
            self.core.run_frames(batch)
            count -= batch
        self.core.run_frames(count)

    def step(self, count: int = 1) -> None:
        """Run `count` instructions. Halted or waiting for a key, a step passes a frame instead."""
        count = _within("the number of steps", count, 0, 2**63)
        while count:
            idle = self.halted or self.waiting
            ran = self.core.run(min(count, MAX_IPF))
            count -= 1 if idle else ran

    def advance(self, limit: int) -> int:
        """Run up to `limit` instructions, but not beyond this frame. Returns how many ran."""
        return self.core.run(min(_within("the limit", limit, 1, 2**63), MAX_IPF))

    def press(self, key: int) -> None:
        self.core.hold(self.core.keys | self._bit_of(key))

    def release(self, key: int) -> None:
        self.core.hold(self.core.keys & ~self._bit_of(key))

    def _bit_of(self, key: int) -> int:
        return 1 << _within("a key", key, 0, 16 * self.platform.keypads - 1)

    @property
    def screen(self) -> NDArray[np.uint8]:
        """A new array [y, x] of colour indices."""
        return self.core.picture()

    @property
    def picture(self) -> NDArray[np.uint8] | None:
        """In MEGA-CHIP's mega mode, a new array [y, x, rgb]. Otherwise None."""
        return self.core.true_colors()

    @property
    def shown(self) -> NDArray[np.uint8]:
        """What a player sees: `picture` if there is one, or else `screen`."""
        picture = self.picture
        return self.screen if picture is None else picture

    def pixel(self, x: int, y: int) -> int:
        """One colour index of `screen` as drawn so far, which a VIP shows only later. 0 outside."""
        return self.core.pixel(_within("x", x, 0, 0xFFFF), _within("y", y, 0, 0xFFFF))

    def word_at(self, address: int) -> int:
        memory = self.memory
        return memory[address % len(memory)] << 8 | memory[(address + 1) % len(memory)]

    def audio(self, rate: int = 48_000) -> NDArray[np.float32]:
        """The sound of the frame that ended last, as mono samples between -1 and 1."""
        return last_frame(self.core, _within("the sample rate", rate, 8000, 384_000))

    def snapshot(self) -> bytes:
        """The whole state, for `restore`."""
        return snapshot.dump(self.core)

    @classmethod
    def restore(cls, data: bytes) -> Self:
        """A machine in the state of a snapshot. Raises ValueError if that is damaged or newer."""
        machine = cls.__new__(cls)
        machine.__setstate__(data)
        return machine

    def moved_to(self, platform: Platform) -> Self:
        """A copy that carries on under another platform's rules."""
        moved = type(self).__new__(type(self))
        moved.core = _new_core(platform)
        if not isinstance(moved.core, type(self.core)):
            raise ValueError(f"a machine cannot move from {self.platform.name} to {platform.name}")
        copy_state(self.core, moved.core, self.core.STATE)
        if moved.core.display and moved.screen.shape != self.screen.shape:
            moved.core.display.paint(self.screen)
        if not LARGE_FONTS[self.platform.large_font]:
            font = LARGE_FONTS[platform.large_font]
            moved.memory[LARGE_FONT_ADDRESS : LARGE_FONT_ADDRESS + len(font)] = font
        return moved

    def calling(self, entry: int) -> AbstractContextManager[None]:
        """Enter a subroutine, and however it ends, go back to where the program was."""
        return contextmanager(self.core.calling)(_within("the address", entry, 0, 0xFFFF))

    def __getstate__(self) -> bytes:
        return self.snapshot()

    def __setstate__(self, data: bytes) -> None:
        self.core = snapshot.load(_as_bytes("a snapshot", data), _new_core)

    def __repr__(self) -> str:
        return f"<Machine {self.platform.name} at 0x{self.pc:03X} in frame {self.frames}>"

    @property
    def ipf(self) -> int:
        return self.core.ipf

    @ipf.setter
    def ipf(self, value: int) -> None:
        if self.platform.counts_cycles and value != self.ipf:
            raise ValueError(f"{self.platform.name} counts cycles, so it has no ipf to change")
        self.core.ipf = _within("ipf", value, 1, MAX_IPF)

    @property
    def keys(self) -> frozenset[int]:
        """The keys that are down."""
        return _key_set(self.core.keys)

    @property
    def tested_keys(self) -> frozenset[int]:
        """The keys that the program has asked about so far, with EX9E or EXA1."""
        return _key_set(self.core.tested_keys)

    @property
    def ran_off(self) -> bool:
        """Was it empty memory that halted the program, and not `exit`?"""
        return self.halted and self.word_at(self.pc - 2) == 0x0000

    @property
    def jumps_to_itself(self) -> bool:
        """Is the program at a `loop again`, which is how most programs end?"""
        word = self.word_at(self.pc)
        row = self.platform.decode(word)
        is_loop = row and row.flow is Flow.JUMP and row.target(word, address=self.pc) == self.pc
        return bool(is_loop) and self.native_pc is None

    @property
    def planes(self) -> int:
        """A bit for each plane that drawing touches."""
        return self.core.display.planes if self.core.display else 1

    @property
    def pattern(self) -> bytes:
        """The sixteen bytes that the speaker plays."""
        return bytes(self.core.speaker.pattern)

    @property
    def depth(self) -> int:
        """How many calls have not yet returned: those of `stack`, and any into machine code."""
        return self.core.get_register(DEPTH)

    @property
    def native_pc(self) -> int | None:
        """The address of the next instruction, while the program's machine code is running."""
        address = self.core.native_address()
        return None if address < 0 else address

    @property
    def vip(self) -> "Computer | None":
        """On a platform that counts cycles, the computer, whose `cpu` has the 1802's registers."""
        return cast("Computer", self.core) if self.platform.counts_cycles else None


def _new_core(platform: Platform) -> Core:
    module, name = "cpu", "Cpu"
    if platform.counts_cycles:
        module, name = "vip.computer", "Computer"
    elif platform.hardware.true_color:
        module, name = "mega.cpu", "MegaCpu"
    core: Core = getattr(hot_module(module), name)(platform)
    return core


def seed_or_random(seed: int | None) -> int:
    return int.from_bytes(os.urandom(4)) if seed is None else operator.index(seed)


def _key_set(bits: int) -> frozenset[int]:
    return frozenset(key for key in range(32) if bits >> key & 1)


def _within(name: str, value: SupportsIndex, lowest: int, highest: int) -> int:
    number = operator.index(value)
    if not lowest <= number <= highest:
        raise ValueError(f"{name} must be from {lowest} to {highest:,}, not {number}")
    return number


def _as_bytes(name: str, values: bytes) -> bytes:
    if isinstance(values, bytes | bytearray):
        return bytes(values)
    try:
        return bytes(iter(values))  # Not the raw buffer, which for a NumPy array may be wider.
    except TypeError:
        raise TypeError(f"{name} must be bytes, not {type(values).__name__}") from None
