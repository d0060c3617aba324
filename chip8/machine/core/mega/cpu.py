# cython: infer_types=True
"""MEGA-CHIP's CPU. A handler here takes the place of the ordinary one of the same name.

Each ends its chain with `stop`, since compiled code cannot call another module's inline `proceed`.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from chip8.machine.core.mega.sampler import Sampler
from chip8.machine.platforms import Platform
from chip8.machine.state import declare
from octo.opcodes import fixed_bits

from .. import cpu as ordinary
from ..cpu import Cpu
from .canvas import Canvas


class MegaCpu(Cpu):
    STATE = Cpu.STATE | declare(i=range(2**24), display=Canvas.STATE, sampler=Sampler.STATE)

    def __init__(self, platform: Platform) -> None:
        super().__init__(platform)
        self.display = self.canvas = Canvas(platform, self.memory_buffer)
        self.sampler = Sampler(self.memory_buffer)
        self.long_mask, self.long_word = fixed_bits("01NN")
        if platform.index_overflow != "wrap":
            self.index_mask = 0xFFFFFF

    def find_handler(self, name: str) -> Callable[..., int]:
        return handler_named(name)

    def true_colors(self) -> NDArray[np.uint8] | None:
        return self.canvas.shown_view[:, :, 1:].copy() if self.canvas.is_mega else None

    def sampled_sound(self, seconds: NDArray[np.float64]) -> NDArray[np.float64]:
        frames = int(self.frames) - 1 - self.sampler.first_frame
        return self.sampler.levels(frames / self.platform.frame_rate + seconds)

    @property
    def hires(self) -> bool:
        return self.canvas.is_mega or self.display.hires


def mega(cpu: Cpu) -> MegaCpu:
    """All handlers have one type, so they are given a plain `Cpu`."""
    return cpu  # type: ignore[return-value]


# New instructions


def switch_mega_mode(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """0011 turns it on, and 0010 off."""
    mega(cpu).canvas.is_mega = opcode == 0x0011
    mega(cpu).canvas.work_view.fill(0)
    cpu.display.clear(1)
    return ordinary.stop(cpu, pc, i, left)


def set_mega_index(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """01NN NNNN: an address of 24 bits."""
    return ordinary.stop(cpu, pc + 2, (opcode & 0xFF) << 16 | ordinary.word_at(cpu, pc), left)


def load_palette(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """02NN."""
    mega(cpu).canvas.load_palette(i, opcode & 0xFF)
    return ordinary.stop(cpu, pc, i, left)


def set_sprite_width(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """03NN."""
    mega(cpu).canvas.sprite_width = opcode & 0xFF or 256
    return ordinary.stop(cpu, pc, i, left)


def set_sprite_height(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """04NN."""
    mega(cpu).canvas.sprite_height = opcode & 0xFF or 256
    return ordinary.stop(cpu, pc, i, left)


def play_sample(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """060N."""
    mega(cpu).sampler.play(i, opcode & 0xF == 0, cpu.frames)
    return ordinary.stop(cpu, pc, i, left)


def stop_sample(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """0700."""
    mega(cpu).sampler.stop()
    return ordinary.stop(cpu, pc, i, left)


def set_blend_mode(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """080N."""
    mega(cpu).canvas.blend_mode = opcode & 0xF if opcode & 0xF < 6 else 0
    return ordinary.stop(cpu, pc, i, left)


def set_collision_index(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """09NN."""
    mega(cpu).canvas.collision_index = opcode & 0xFF
    return ordinary.stop(cpu, pc, i, left)


# Instructions that show the work buffer. canvas.py has what else mega mode changes.


def clear(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00E0: show what has been drawn, and start the next picture in the next frame."""
    canvas = mega(cpu).canvas
    if not canvas.is_mega:
        return ordinary.clear(cpu, opcode, pc, i, left)
    canvas.shown_view[:] = canvas.work_view
    canvas.work_view.fill(0)
    return ordinary.stop_for_this_frame(cpu, pc, i, left)


def wait_for_key(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX0A: show what has been drawn, and keep it."""
    canvas = mega(cpu).canvas
    if canvas.is_mega:
        canvas.shown_view[:] = canvas.work_view
    return ordinary.wait_for_key(cpu, opcode, pc, i, left)


def handler_named(name: str) -> Callable[..., int]:
    if name in globals():
        return globals()[name]  # type: ignore[no-any-return]
    return ordinary.handler_named(name)
