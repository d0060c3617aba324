"""How many times faster than a real COSMAC VIP the cycle-timed core runs.

python benchmarks/vip.py [ROM]...

A ROM whose name ends in .c8x runs as CHIP-8X. No keys are pressed.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import chip8
import octo
from chip8.machine.engine import COMPILED

WORKLOADS = sorted((Path(__file__).parent / "workloads" / "vip").glob("*.8o"))
FRAMES = 30_000 if COMPILED else 60
FRAMES_PER_SECOND = 60


def switched_on(file: Path) -> chip8.Machine:
    rom = octo.assemble_file(file).rom if file.suffix == ".8o" else file.read_bytes()
    return chip8.Machine(rom, "chip8x" if file.suffix == ".c8x" else "cosmac", seed=1)


def speed(machine: chip8.Machine) -> float:
    """Seconds of the VIP's time for each second of CPU time."""
    start = time.thread_time()
    machine.run_frames(FRAMES)
    return FRAMES / FRAMES_PER_SECOND / (time.thread_time() - start)


def best_speeds(files: list[Path], rounds: int) -> list[float]:
    """The programs take turns, so that all meet the same noise."""
    machines = [switched_on(file) for file in files]
    results = [[speed(machine) for machine in machines] for _ in range(rounds)]
    return [max(speeds) for speeds in zip(*results, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("roms", nargs="*", type=Path, metavar="ROM", help="further workloads")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--json", action="store_true", help="measure only the core in use")
    arguments = parser.parse_args()
    files = WORKLOADS + arguments.roms
    if arguments.json:
        print(json.dumps(best_speeds(files, arguments.rounds)))
        return
    if not COMPILED:
        sys.exit("the core is not compiled; see `chip8 --version`")

    compiled = best_speeds(files, arguments.rounds)
    settings = os.environ | {"CHIP8_INTERPRETED": "1"}
    output = subprocess.check_output([sys.executable, *sys.argv, "--json"], env=settings)
    print("Times real time\n\n| Workload | Compiled | Interpreted |\n|---|---|---|")
    for file, fast, slow in zip(files, compiled, json.loads(output), strict=True):
        print(f"| `{file.stem}` | {fast:,.0f} | {slow:.0f} |")


if __name__ == "__main__":
    main()
