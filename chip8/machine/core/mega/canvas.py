"""MEGA-CHIP's display, which is the ordinary one until a program switches to mega mode.

There a program draws on a work buffer, and then asks for it to be shown. Each pixel is four bytes:
an index into the palette, then red, green and blue. Collisions need the index, and blending makes
colours that are not in the palette.
"""

import numpy as np
from numpy.typing import NDArray

from chip8.machine.platforms import Platform
from chip8.machine.state import BYTE, FLAG, declare

from ..display import Display

WIDTH, HEIGHT = 256, 192
ROW = WIDTH * 4
ADD, MULTIPLY = 4, 5  # Blend modes. 0 replaces, and 1 to 3 are a quarter to three quarters opaque.
FONT_INDEX = 0xFE  # The built-in digits have no index of their own.


class Canvas(Display):
    STATE = Display.STATE | declare(
        is_mega=FLAG,
        work_buffer=BYTE,
        shown_buffer=BYTE,
        palette=BYTE,
        sprite_width=range(257),
        sprite_height=range(257),
        blend_mode=range(6),
        collision_index=BYTE,
    )

    def __init__(self, platform: Platform, memory: bytearray) -> None:
        super().__init__(platform, memory)
        self.work_buffer, self.shown_buffer = bytearray(ROW * HEIGHT), bytearray(ROW * HEIGHT)
        self.work = self.work_buffer  # Compiled, this is a pointer, which the view keeps valid.
        self.work_view = np.frombuffer(self.work_buffer, np.uint8).reshape(HEIGHT, WIDTH, 4)
        self.shown_view = np.frombuffer(self.shown_buffer, np.uint8).reshape(HEIGHT, WIDTH, 4)
        self.is_mega = False
        self.palette = [0] * 4 + [0xFF] * 4 + [0] * 1016  # As the program gives it: ARGB.
        self.sprite_width = self.sprite_height = 0
        self.blend_mode = 0
        self.collision_index = 0xFF

    def load_palette(self, address: int, count: int) -> None:
        """Index 0 is always transparent, so the colours start at 1."""
        for offset in range(4 * count):
            self.palette[4 + offset] = self.memory[(address + offset) & self.memory_mask]

    def set_resolution(self, hires: bool) -> None:
        if not self.is_mega:
            Display.set_resolution(self, hires)

    def draw(self, address: int, x: int, y: int, n: int) -> int:
        """The fonts are below 0x100, and in mega mode only they use N."""
        if not self.is_mega:
            return Display.draw(self, address, x, y, n)
        return self.draw_digit(address, x, y, n) if address < 0x100 else self.paste(address, x, y)

    def paste(self, address: int, x: int, y: int) -> bool:
        """Blend in a sprite, which has an index for each pixel. Did it cover the collision index?

        Both coordinates wrap at 256, so a sprite can come in from beyond any edge.
        """
        collided = False
        for down in range(self.sprite_height):
            row = (y + down) & 0xFF
            for across in range(self.sprite_width if row < HEIGHT else 0):
                if index := self.memory[(address + across) & self.memory_mask]:
                    pixel = row * ROW + ((x + across) & 0xFF) * 4
                    collided |= self.work[pixel] == self.collision_index
                    self.work[pixel] = index
                    for channel in range(1, 4):
                        new, old = self.palette[index * 4 + channel], self.work[pixel + channel]
                        self.work[pixel + channel] = blend(self.blend_mode, new, old)
            address += self.sprite_width
        return collided

    def draw_digit(self, address: int, x: int, y: int, height: int) -> bool:
        """The fonts are ordinary sprites, drawn in white by XOR. Did a pixel go dark?"""
        collided = False
        for down in range(height):
            row, bits = (y + down) & 0xFF, self.memory[(address + down) & self.memory_mask]
            for across in range(8):
                if row < HEIGHT and bits << across & 0x80:
                    pixel = row * ROW + ((x + across) & 0xFF) * 4
                    was_lit = self.work[pixel] != 0
                    collided |= was_lit
                    self.work[pixel] = 0 if was_lit else FONT_INDEX
                    for channel in range(1, 4):
                        self.work[pixel + channel] = 0 if was_lit else 0xFF
        return collided

    def scroll(self, right: int, down: int) -> None:
        """In mega mode it is the work buffer that moves, by at most 15 pixels."""
        if self.is_mega:
            padded = np.pad(self.work_view, ((15, 15), (15, 15), (0, 0)))
            self.work_view[:] = padded[15 - down :, 15 - right :][:HEIGHT, :WIDTH]
        else:
            Display.scroll(self, right, down)

    def pixel(self, x: int, y: int) -> int:
        if not self.is_mega:
            return Display.pixel(self, x, y)
        return self.work[y * ROW + x * 4] if x < WIDTH and y < HEIGHT else 0

    def picture(self) -> NDArray[np.uint8]:
        return self.shown_view[:, :, 0].copy() if self.is_mega else Display.picture(self)


def blend(mode: int, new: int, old: int) -> int:
    """One channel of a sprite's pixel over that of the pixel beneath."""
    if mode == 0:
        return new
    if mode == ADD:
        return min(new + old, 0xFF)
    if mode == MULTIPLY:
        return new * old // 0xFF
    opacity = mode * 64 - 1
    return (opacity * new + (0xFF - opacity) * old) >> 8
