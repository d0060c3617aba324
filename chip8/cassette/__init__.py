"""COSMAC VIP cassettes as WAV files.

A bit is one period of a square wave: 2 kHz for 0, and 800 Hz for 1. After a leader of zeros, each
byte is a start bit 1, eight data bits from the lowest, and a parity bit. A tape holds whole pages
of 256 bytes, with no address, length or checksum.

`periods` measures the sound, `reading` makes bytes of that, and `writing` makes a tape.
"""

from chip8.cassette.reading import Tape, read_tape
from chip8.cassette.writing import PAGE, how_to_load, write_tape

__all__ = ["PAGE", "Tape", "how_to_load", "read_tape", "write_tape"]
