"""All that the processor is wired to: memory, the font, keypads, and the chips' ports."""

from chip8.machine.fonts import SMALL_FONTS
from chip8.machine.state import declare

from ..base import Core
from .cdp1802 import Bus
from .colors import ColorBoard
from .video import Video

FONT = 0x8100
COARSE_COLORS, FINE_COLORS = 0xC, 0xD  # The first digit of their addresses.
DISPLAY_PORT, KEYPAD_PORT, TONE_PORT, BACKGROUND_PORT = 1, 2, 3, 5
USUAL_TONE = 0x80
FIRST_KEY = 1  # Its bit among the keys of both keypads.


def font_page() -> list[int]:
    """Where each digit begins in this page, and then the digits, which overlap to save room."""
    offsets = bytes.fromhex("30 39 22 2A 3E 20 24 34 26 28 2E 18 14 1C 10 12")
    page = bytearray(offsets.ljust(256, b"\0"))
    for digit, offset in enumerate(offsets):
        page[offset : offset + 5] = SMALL_FONTS["vip"][digit * 5 : digit * 5 + 5]
    return list(page)


class Board(Bus):
    STATE = declare(latched_key=range(16))

    def __init__(self, core: Core, video: Video, colors: ColorBoard) -> None:
        self.core = core  # It holds the memory, the keys and the speaker.
        self.video = video
        self.colors = colors
        self.is_expanded = core.platform.keypads == 2  # CHIP-8X, which has colour and tone too.
        self.origin = core.platform.origin
        self.font = font_page()
        self.latched_key = 0

    def read(self, address: int) -> int:
        if address <= self.core.memory_mask:
            return self.core.memory[address]
        return self.font[address & 0xFF] if address & 0xFF00 == FONT else 0

    def write(self, address: int, byte: int) -> None:
        if address <= self.core.memory_mask:
            if self.core.memory[address] != byte:
                self.core.note_change(address)
            self.core.memory[address] = byte
        elif self.is_expanded and COARSE_COLORS <= address >> 12 <= FINE_COLORS:
            self.colors.paint(address & 0xFF, byte, address >> 12 == FINE_COLORS)

    def input(self, port: int) -> int:
        if port == DISPLAY_PORT:
            self.video.on = True
        return 0

    def output(self, port: int, byte: int) -> None:
        if port == DISPLAY_PORT:
            self.video.on = False
        elif port == KEYPAD_PORT:
            self.latched_key = byte & 0xF
        elif port == TONE_PORT and self.is_expanded:
            self.set_tone(byte)
        elif port == BACKGROUND_PORT and self.is_expanded:
            self.colors.next_background()

    def flag(self, number: int) -> bool:
        """EF1 is the video chip's, EF2 the silent tape's, and EF3 and EF4 are the keypads'."""
        if number == 1:
            return self.video.signals_border()
        return number >= 3 and self.test_key(self.latched_key, number - 3)

    def is_down(self, key: int, keypad: int) -> bool:
        """A keypad tells of one key only: the one whose number was latched last."""
        self.latched_key = key & 0xF
        return self.core.keys >> (keypad * 16 + self.latched_key) & 1 == 1

    def test_key(self, key: int, keypad: int) -> bool:
        """Like `is_down`, for a key that the program has singled out."""
        if keypad == 0 or self.is_expanded:
            self.core.tested_keys |= FIRST_KEY << (keypad * 16 + (key & 0xF))
        return self.is_down(key, keypad)

    def set_tone(self, divisor: int) -> None:
        self.core.speaker.pitch = divisor or USUAL_TONE
