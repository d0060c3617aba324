"""A short trial run, for ROMs that neither opcodes nor the database reveal.

Many SUPER-CHIP games were written in Octo, whose shifts, loads and jump0 are not the HP-48's.
"""

from dataclasses import replace

import chip8  # Its Machine loads NumPy on first use, which `chip8 asm` must not do.
from chip8.machine.platforms import PLATFORMS, Platform

_IPF = 200
_TAPS = 64
_FRAMES_PER_TAP = 32


def needs_octos_quirks(rom: bytes, platform: Platform) -> bool:
    """Does a SUPER-CHIP program crash there, and play on under Octo's rules?"""
    return not _plays_on(rom, platform) and _plays_on(rom, PLATFORMS["xochip"])


def _plays_on(rom: bytes, platform: Platform) -> bool:
    """Tap each key in turn. Running into empty memory is a crash; leaking calls is not."""
    platform = replace(
        platform, zero_halts=False, full_stack_drops_oldest=True, max_rom_size=len(rom)
    )
    if len(rom) > platform.capacity:
        return False
    machine = chip8.Machine(rom, platform, ipf=_IPF, seed=0)
    try:
        for tap in range(_TAPS):
            for change in (machine.press, machine.release):
                change(tap % 16)
                machine.run_frames(_FRAMES_PER_TAP // 2)
    except chip8.MachineError:
        return False
    return True
