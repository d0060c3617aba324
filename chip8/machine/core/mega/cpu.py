# cython: infer_types=True
"""MEGA-CHIP's CPU. A handler here takes the place of the ordinary one of the same name."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from chip8.machine.core.mega.sampler import HEADER_SIZE, Sampler
from chip8.machine.platforms import Platform
from chip8.machine.state import declare
from octo.opcodes import fixed_bits

from .. import cpu as ordinary
from ..cpu import Cpu
from .canvas import Canvas


class MegaCpu(Cpu):
    STATE = Cpu.STATE | declare(i=range(2**24), canvas=Canvas.STATE, sampler=Sampler.STATE)

    def __init__(self, platform: Platform) -> None:
        super().__init__(platform)
        self.canvas = Canvas(self.memory_buffer)
        self.sampler = Sampler(self.memory_buffer)
        self.long_mask, self.long_word = fixed_bits("01NN")
        if platform.index_overflow != "wrap":
            self.index_mask = 0xFFFFFF

    def find_handler(self, name: str) -> Callable[..., int]:
        return handler_named(name)

    def picture(self) -> NDArray[np.uint8]:
        return self.canvas.shown()[:, :, 0].copy() if self.canvas.is_on else self.display.picture()

    def true_colors(self) -> NDArray[np.uint8] | None:
        return self.canvas.shown()[:, :, 1:].copy() if self.canvas.is_on else None

    def pixel(self, x: int, y: int) -> int:
        return self.canvas.index_at(x, y) if self.canvas.is_on else self.display.pixel(x, y)

    def take_flips(self) -> NDArray[np.uint8]:
        """The canvas keeps no such notes, so any pixel may have changed."""
        return np.ones(self.canvas.shown().shape[:2], np.uint8)

    def sampled_sound(self, seconds: NDArray[np.float64]) -> NDArray[np.float64]:
        frames = int(self.frames) - 1 - self.sampler.first_frame
        return self.sampler.levels(frames / self.platform.frame_rate + seconds)

    @property
    def hires(self) -> bool:
        return self.canvas.is_on or self.display.hires


def mega(cpu: Cpu) -> MegaCpu:
    """All handlers have one type, so they are given a plain `Cpu`."""
    return cpu  # type: ignore[return-value]


def switch_mode(cpu: Cpu, is_on: bool) -> None:
    mega(cpu).canvas.is_on = is_on
    mega(cpu).canvas.clear()
    cpu.display.clear(1)


# New instructions


def enter_mega_mode(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """0011."""
    switch_mode(cpu, True)
    return ordinary.proceed(cpu, pc, i, left)


def leave_mega_mode(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """0010."""
    switch_mode(cpu, False)
    return ordinary.proceed(cpu, pc, i, left)


def set_mega_index(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """01NN NNNN: an address of 24 bits."""
    return ordinary.proceed(cpu, pc + 2, (opcode & 0xFF) << 16 | ordinary.word_at(cpu, pc), left)


def load_palette(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """02NN."""
    mega(cpu).canvas.load_palette(i, opcode & 0xFF)
    return ordinary.proceed(cpu, pc, i, left)


def set_sprite_width(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """03NN."""
    mega(cpu).canvas.sprite_width = opcode & 0xFF or 256
    return ordinary.proceed(cpu, pc, i, left)


def set_sprite_height(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """04NN."""
    mega(cpu).canvas.sprite_height = opcode & 0xFF or 256
    return ordinary.proceed(cpu, pc, i, left)


def play_sample(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """060N."""
    header = bytes([cpu.memory[(i + offset) & cpu.memory_mask] for offset in range(HEADER_SIZE)])
    mega(cpu).sampler.play(header, i, opcode & 0xF == 0, cpu.frames)
    return ordinary.proceed(cpu, pc, i, left)


def stop_sample(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """0700."""
    mega(cpu).sampler.stop()
    return ordinary.proceed(cpu, pc, i, left)


def set_blend_mode(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """080N."""
    mega(cpu).canvas.blend_mode = opcode & 0xF if opcode & 0xF < 6 else 0
    return ordinary.proceed(cpu, pc, i, left)


def set_collision_index(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """09NN."""
    mega(cpu).canvas.collision_index = opcode & 0xFF
    return ordinary.proceed(cpu, pc, i, left)


# Instructions that mega mode changes


def draw(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """DXYN. The fonts are below 0x100, and only they use N."""
    canvas = mega(cpu).canvas
    if not canvas.is_on:
        return ordinary.draw(cpu, opcode, pc, i, left)
    x, y = cpu.v[opcode >> 8 & 0xF], cpu.v[opcode >> 4 & 0xF]
    cpu.v[0xF] = canvas.draw_digit(i, x, y, opcode & 0xF) if i < 0x100 else canvas.draw(i, x, y)
    return ordinary.proceed(cpu, pc, i, left)


def clear(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00E0: show what has been drawn, and start the next picture in the next frame."""
    canvas = mega(cpu).canvas
    if not canvas.is_on:
        return ordinary.clear(cpu, opcode, pc, i, left)
    canvas.show()
    canvas.clear()
    return ordinary.stop_for_this_frame(cpu, pc, i, left)


def wait_for_key(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX0A: show what has been drawn, and keep it."""
    if mega(cpu).canvas.is_on:
        mega(cpu).canvas.show()
    return ordinary.wait_for_key(cpu, opcode, pc, i, left)


def scroll_down(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00CN."""
    return scroll(cpu, 0, opcode & 0xF, pc, i, left)


def scroll_up(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00BN."""
    rows = opcode & 0xF
    return scroll(cpu, 0, -rows, pc, i, left)


def scroll_right(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00FB."""
    return scroll(cpu, 4, 0, pc, i, left)


def scroll_left(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00FC."""
    return scroll(cpu, -4, 0, pc, i, left)


def scroll(cpu: Cpu, right: int, down: int, pc: int, i: int, left: int) -> int:
    if mega(cpu).canvas.is_on:
        mega(cpu).canvas.scroll(right, down)
    else:
        cpu.display.scroll(right, down)
    return ordinary.proceed(cpu, pc, i, left)


def enter_lores(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00FE does nothing."""
    canvas = mega(cpu).canvas
    if not canvas.is_on:
        return ordinary.enter_lores(cpu, opcode, pc, i, left)
    return ordinary.proceed(cpu, pc, i, left)


def enter_hires(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """Nor does 00FF."""
    canvas = mega(cpu).canvas
    if not canvas.is_on:
        return ordinary.enter_hires(cpu, opcode, pc, i, left)
    return ordinary.proceed(cpu, pc, i, left)


def handler_named(name: str) -> Callable[..., int]:
    if name in globals():
        return globals()[name]  # type: ignore[no-any-return]
    return ordinary.handler_named(name)
