"""How fast the doctor follows a game's log, beside only reading that log's numbers in Python.

Usage: python benchmarks/doctor.py [ROM...]
"""

import random
import sys
import time
from collections import deque
from pathlib import Path

import chip8
from chip8.doctor.log import follow

BUNDLED = sorted((Path(__file__).parents[1] / "roms").glob("*.ch8"))
STEPS = 100_000
HELD = 200  # Steps.


def log_of(rom: bytes) -> list[str]:
    """The log of a game on our own machine, under random keys."""
    platform = "schip" if len(rom) <= chip8.Platform.named("schip").capacity else "xochip"
    machine, dice, lines = chip8.Machine(rom, platform, seed=1), random.Random(1), []
    for step in range(STEPS):
        if step % HELD == 0:
            for key in range(16):
                (machine.press if dice.random() < 0.1 else machine.release)(key)
        lines.append(f"= {machine.pc:03X} {machine.i:03X} {machine.v.hex(' ')}\n")
        machine.step()
    return lines


def main(paths: list[Path]) -> None:
    for path in paths:
        lines = log_of(rom := path.read_bytes())
        start = time.process_time()
        deque(([int(number, 16) for number in line[1:].split()] for line in lines), maxlen=0)
        middle = time.process_time()
        report = follow(rom, lines, path.name)
        seconds = time.process_time() - middle
        if report.bugs:
            sys.exit(report.bugs[0]["message"])
        speed, ratio = sum(map(len, lines)) / seconds / 1e6, seconds / (middle - start)
        print(f"{path.stem:24} {speed:5.1f} MB a CPU second, {ratio:.1f} times as long as reading")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or BUNDLED)
