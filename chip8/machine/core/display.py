"""The display: up to four planes of 128x64 pixels, each row held as two 64-bit words.

The leftmost pixel is a word's highest bit, so a sprite's row is drawn with one shift and one XOR.
Low resolution uses the top left corner, except on the HP-48, which doubles each pixel.
"""

import numpy as np
from numpy.typing import NDArray

from chip8.machine.platforms import Platform
from chip8.machine.state import FLAG, QWORD, declare

ALL_PIXELS = 0xFFFFFFFFFFFFFFFF  # Of one word.


class Display:
    STATE = declare(words=QWORD, hires=FLAG, planes=range(16), is_on=FLAG)

    def __init__(self, platform: Platform, memory: bytearray) -> None:
        self.memory = memory
        self.memory_mask = len(memory) - 1
        self.pin = memoryview(memory)  # Compiled, `memory` is a pointer that this keeps valid.
        self.words = [0] * 512  # By plane * 128 + row * 2 + half.
        self.is_on = True
        self.planes = 1  # A bit for each plane that drawing, clearing and scrolling touch.

        self.plane_count = platform.plane_count
        self.lores_columns = platform.screen_width
        self.lores_rows = platform.screen_height
        self.sprites_wrap = platform.sprites_wrap
        self.collision_counts_rows = platform.collision_counts_rows
        self.mode_switch_clears = platform.mode_switch_clears
        self.scrolls_half_pixels = platform.lores_scrolls_half_pixels
        self.doubles_lores = platform.doubles_lores
        self.draws_plainly = not (self.doubles_lores or self.collision_counts_rows)
        self.lores_big_width = {"nothing": 0, "8x16": 1, "16x16": 2}[platform.lores_big_sprite]
        self.hires = False

    @property
    def hires(self) -> bool:
        return self.is_hires

    @hires.setter
    def hires(self, hires: bool) -> None:
        self.is_hires = hires
        self.columns = 128 if hires or self.doubles_lores else self.lores_columns
        self.rows = 64 if hires or self.doubles_lores else self.lores_rows
        # Where a sprite's Y comes round to the top. The ETI-660 counts 64 rows, and shows 48.
        self.y_period = 64 if self.rows == 48 and not self.sprites_wrap else self.rows

    def select(self, planes: int) -> None:
        self.planes = planes & ((1 << self.plane_count) - 1)

    def set_resolution(self, hires: bool) -> None:
        self.hires = hires
        if self.mode_switch_clears:
            self.clear(0b1111)

    def clear(self, planes: int) -> None:
        for plane in range(self.plane_count):
            if planes >> plane & 1:
                for word in range(128):
                    self.words[plane * 128 + word] = 0

    def draw(self, address: int, x: int, y: int, n: int) -> int:
        """XOR the sprite at `address` onto each selected plane, and return vF."""
        x &= self.columns - 1
        if y >= self.rows:
            y %= self.y_period
            if y >= self.rows:
                return n  # The ETI-660 counts the rows down in vF, and here has not begun.
        meets_no_edge = x & 63 <= 56 and y + n <= self.rows  # Of the screen, or between words.
        if not (n and meets_no_edge and self.planes == 1 and self.draws_plainly):
            return self.draw_any(address, x, y, n)

        # This much is enough for nearly every sprite of every game.
        hit = 0
        for line in range(n):
            bits = self.memory[(address + line) & self.memory_mask]
            hit |= self.xor_word((y + line) * 2 + (x >> 6), bits << 56 - (x & 63))
        return 1 if hit else 0

    def draw_any(self, address: int, x: int, y: int, n: int) -> int:
        height = n or 16
        width = 1 if n else 2 if self.is_hires else self.lores_big_width  # In bytes.
        rows_hit = 0
        for plane in range(self.plane_count):
            if width and self.planes >> plane & 1:
                if self.doubles_lores and not self.is_hires:
                    rows_hit += self.xor_doubled(plane, address, x & 63, y & 31, width, height)
                else:
                    rows_hit += self.xor_sprite(plane, address, x, y, width, height)
                address += width * height
        if self.is_hires and self.collision_counts_rows:
            return rows_hit + height - self.visible_rows(y, height, 64)
        return 1 if rows_hit else 0

    def xor_sprite(self, plane: int, address: int, x: int, y: int, width: int, height: int) -> int:
        """Returns how many rows had a pixel go dark."""
        above = min(height, self.rows - y)  # Of the bottom edge.
        rows_hit = self.xor_rows(plane * 128 + y * 2, address, x, width, above)
        if above < height and self.sprites_wrap:
            rows_hit += self.xor_rows(
                plane * 128, address + above * width, x, width, height - above
            )
        return rows_hit

    def xor_rows(self, row: int, address: int, x: int, width: int, count: int) -> int:
        columns = self.columns
        rows_hit = 0
        for line in range(count):
            bits = self.sprite_row(address + line * width, width) << 48
            rows_hit += self.xor_row(row + line * 2, columns, x, bits, width * 8)
        return rows_hit

    def xor_doubled(self, plane: int, address: int, x: int, y: int, width: int, height: int) -> int:
        """The HP-48 draws the upper row of each pair, then copies the stretch around it down."""
        rows_hit = 0
        for line in range(self.visible_rows(y, height, 32)):
            bits = self.sprite_row(address + line * width, width)
            doubled = 0
            for bit in range(16):
                doubled |= (bits >> bit & 1) * 0b11 << bit * 2
            upper = plane * 128 + ((y + line) & 31) * 4
            rows_hit += self.xor_row(upper, 128, x * 2, doubled << 32, width * 16)
            for block in range(x >> 3, (x >> 3) + width + 1):  # Of 16 pixels each.
                if block < 8 or self.sprites_wrap:
                    word = upper + (block >> 2 & 1)
                    stretch = (ALL_PIXELS ^ ALL_PIXELS >> 16) >> (block & 3) * 16
                    self.words[word + 2] ^= (self.words[word] ^ self.words[word + 2]) & stretch
        return rows_hit

    def xor_row(self, row: int, columns: int, x: int, bits: int, length: int) -> bool:
        """XOR `length` pixels, aligned to the left of `bits`, onto a row. Did any go dark?"""
        hit = self.xor_word(row + (x >> 6), bits >> (x & 63))
        room = 64 - (x & 63)
        if length > room and (self.sprites_wrap or x + room < columns):
            next_word = row + (((x + room) & (columns - 1)) >> 6)
            hit |= self.xor_word(next_word, bits << room & ALL_PIXELS)
        return hit != 0

    def xor_word(self, word: int, bits: int) -> int:
        hit = self.words[word] & bits
        self.words[word] ^= bits
        return hit

    def visible_rows(self, y: int, height: int, rows: int) -> int:
        return height if y + height <= rows or self.sprites_wrap else rows - y

    def sprite_row(self, address: int, width: int) -> int:
        """Sixteen pixels, of which a narrow sprite fills the left eight."""
        bits = self.memory[address & self.memory_mask] << 8
        return bits | self.memory[(address + 1) & self.memory_mask] if width == 2 else bits

    def scroll(self, right: int, down: int) -> None:
        """Move the selected planes along one axis. Vacated pixels go blank."""
        if self.doubles_lores and not (self.is_hires or self.scrolls_half_pixels):
            right *= 2
            down *= 2
        rows, is_wide = self.rows, self.columns == 128
        for plane in range(self.plane_count):
            if not self.planes >> plane & 1:
                continue
            for step in range(rows):
                row = rows - 1 - step if down > 0 else step  # Read each row before replacing it.
                first = second = 0
                if 0 <= row - down < rows:
                    first = self.words[plane * 128 + (row - down) * 2]
                    second = self.words[plane * 128 + (row - down) * 2 + 1]
                if right > 0:
                    second = (second >> right | first << 64 - right) & ALL_PIXELS
                    first >>= right
                elif right < 0:
                    first = (first << -right | second >> 64 + right) & ALL_PIXELS
                    second = second << -right & ALL_PIXELS
                self.words[plane * 128 + row * 2] = first
                self.words[plane * 128 + row * 2 + 1] = second if is_wide else 0

    def pixel(self, x: int, y: int) -> int:
        """A colour index has a bit from each plane, the first plane's lowest."""
        color = 0
        if x < self.columns and y < self.rows and self.is_on:
            for plane in range(self.plane_count):
                word = self.words[plane * 128 + y * 2 + (x >> 6)]
                color |= (word >> 63 - (x & 63) & 1) << plane
        return color

    def picture(self) -> NDArray[np.uint8]:
        """Every pixel's colour index. Most programs leave all planes but the first blank."""
        if not self.is_on:
            return np.zeros((self.rows, self.columns), np.uint8)
        colors = self.unpacked(0)
        for plane in range(1, self.plane_count):
            if not self.is_blank(plane):
                colors |= self.unpacked(plane) * np.uint8(1 << plane)
        return colors.reshape(self.rows, self.columns)

    def paint(self, picture: NDArray[np.uint8]) -> None:
        """Replace everything with a picture, stretched or shrunk to fit."""
        rows, columns = self.rows, self.columns
        canvas = np.zeros((64, 128), np.uint8)
        down = np.arange(rows) * picture.shape[0] // rows
        across = np.arange(columns) * picture.shape[1] // columns
        canvas[:rows, :columns] = np.maximum.reduceat(np.maximum.reduceat(picture, down), across, 1)
        self.words = np.packbits([canvas >> plane & 1 for plane in range(4)]).view(">u8").tolist()

    def is_blank(self, plane: int) -> bool:
        lit = 0
        for word in range(128):
            lit |= self.words[plane * 128 + word]
        return lit == 0

    def unpacked(self, plane: int) -> NDArray[np.uint8]:
        """A plane's pixels as zeros and ones, row after row."""
        rows, halves = self.rows, self.columns // 64
        packed = bytearray(rows * halves * 8)
        out = packed  # Compiled, this is a plain pointer.
        for row in range(rows):
            for half in range(halves):
                if word := self.words[plane * 128 + row * 2 + half]:
                    for byte in range(8):
                        out[(row * halves + half) * 8 + byte] = word >> 56 - byte * 8 & 0xFF
        return np.unpackbits(np.frombuffer(packed, np.uint8))
