"""COSMAC VIP cassettes as WAV files.

A bit is one period of a square wave: 2 kHz for 0, and 800 Hz for 1. After a leader of zeros, each
byte is a start bit 1, eight data bits from the lowest, and a parity bit. A tape holds whole pages
of 256 bytes, with no address, length or checksum. So we put those three into the WAV's comment.

This file writes tapes. To read one, `periods` measures the sound and `reading` makes bytes of that.
"""

import io
import zlib

import numpy as np
import soundfile

from octo.errors import InputError
from octo.opcodes import EXTENSION_TITLES, ORIGIN, VARIANT_AT
from octo.text import count_of

PAGE = 0x100
CHIP_8X_ORIGIN = 0x300  # Its interpreter takes a third page.
ZERO_HZ, ONE_HZ = 2000, 800
RATE = 48_000  # Both periods are then an even number of samples.
LEADER_BITS = 4 * ZERO_HZ
LABEL = r"CHIP-8 tape 2: (\d{1,5}) bytes at (0[23]00), CRC-32 ([0-9A-F]{8})"
LEVEL = 24_000
MONITOR_PAGE = 0xF00  # On a 4K machine, the monitor works here while it reads.


def write_tape(rom: bytes, origin: int, name: str) -> bytes:
    """A WAV file of the ROM, padded with zeros to whole pages."""
    if origin not in (ORIGIN, CHIP_8X_ORIGIN):
        machine = EXTENSION_TITLES[VARIANT_AT[origin]]
        raise InputError(f"{name}: this is for {machine}, whose tapes are unlike a VIP's")
    if origin + len(rom) > MONITOR_PAGE:
        raise InputError(
            f"{name}: the program has {len(rom):,} bytes, and a VIP loads at most "
            f"{MONITOR_PAGE - origin:,} from tape at {origin:04X}"
        )
    bits = [0] * LEADER_BITS
    for byte in rom.ljust(_pages(rom) * PAGE, b"\0"):
        bits += [1, *(byte >> place & 1 for place in range(8)), byte.bit_count() & 1]
    bits.append(0)  # Its rising edge ends the last parity bit.

    waves = [np.repeat([LEVEL, -LEVEL], RATE // hertz // 2) for hertz in (ZERO_HZ, ONE_HZ)]
    sound = np.pad(np.concatenate([waves[bit] for bit in bits]), RATE // 2)
    file = io.BytesIO()
    with soundfile.SoundFile(file, "w", RATE, 1, format="WAV") as wav:
        wav.comment = (
            f"CHIP-8 tape 2: {len(rom)} bytes at {origin:04X}, CRC-32 {zlib.crc32(rom):08X}"
        )
        wav.write(sound.astype(np.int16))
    return file.getvalue()


def how_to_load(rom: bytes, origin: int) -> str:
    """What to press on the VIP."""
    pages = _pages(rom)
    return (
        f"To load its {count_of(pages, 'page')}, with the interpreter in 0000-{origin - 1:04X}:\n"
        "  1. Flip RUN down. Hold key C, flip RUN up, and let go at the tone.\n"
        f"  2. Key in the address {origin:04X}, then B for Tape Read, then {pages:X}.\n"
        "  3. Play this file, loud, into the VIP's tape input. A tone means a parity error.\n"
        f"  4. When the screen shows {origin + pages * PAGE - 1:04X}, flip RUN down and up to play."
    )


def _pages(rom: bytes) -> int:
    return max(1, -(-len(rom) // PAGE))
