"""Small programs for tests."""

from dataclasses import replace

import numpy as np

import chip8
import octo
from chip8.machine.platforms import PLATFORMS

# Those of the ordinary core, which the web page has too.
UNTIMED_PLATFORMS = {
    name: each
    for name, each in PLATFORMS.items()
    if not (each.counts_cycles or each.hardware.true_color)
}


def boot(source, platform="xochip", *, ipf=1000, seed=1, **quirks):
    """A machine whose `main` starts with `source`."""
    rom = octo.assemble(f": main {source}").rom
    return chip8.Machine(rom, replace(PLATFORMS[platform], **quirks), ipf=ipf, seed=seed)


def run(code, platform="xochip", *, data="", **quirks):
    """The machine after `code` has run. `data` follows it in memory."""
    machine = boot(f"{code} loop again {data}", platform, **quirks)
    machine.run_frames(8)
    return machine


def lit(machine):
    """The (x, y) of each pixel that is on."""
    return {(x, y) for y, x in np.argwhere(machine.screen).tolist()}


def box(x, y, width, height):
    return {(x + across, y + down) for across in range(width) for down in range(height)}
