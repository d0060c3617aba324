"""Small programs for the cycle-timed VIP, in hex."""

from dataclasses import replace

import chip8

TWO_PAGE_ROUTINES = {
    # Our own interrupt routine, which shows the top two pages at two lines a row and runs the delay
    # timer. Its entry is at 0206, and it is in step with the video chip from GLO R0 on.
    0x204: "72 70",  # LDXA, RET
    0x206: "22 78 22 52 F8 0E B0 F8 00 A0 C4 E2 E2 E2",  # Save, point R0 at 0E00, and pass time.
    0x214: "E2 80 E2 20 A0 E2 3C 15",  # Each row twice, until EF1 says that the end is near.
    0x21C: "80 E2 20 A0 E2 34 1C",
    0x223: "98 32 04 AF 2F 8F B8 30 04",  # Count the delay timer down.
}


def assemble(pieces, origin=0x200):
    """`pieces` is hex, or hex by address."""
    rom = bytearray()
    for address, text in ({origin: pieces} if isinstance(pieces, str) else pieces).items():
        code = bytes.fromhex(text)
        rom = rom.ljust(address - origin + len(code), b"\0")
        rom[address - origin : address - origin + len(code)] = code
    return bytes(rom)


def boot(pieces, platform="cosmac", **changes):
    platform = replace(chip8.Platform.named(platform), **changes)
    return chip8.Machine(assemble(pieces, platform.origin), platform, seed=1)


def two_pages(main):
    """A 64x64 program that expects a patched interpreter. `main` is at 0260."""
    return {0x200: "1260 017A", **TWO_PAGE_ROUTINES, 0x260: main}
