"""How fast the machine runs, compiled and interpreted, beside any other emulators.

    python benchmarks/machine.py [--peer NAME=COMMAND]... [ROM]...

COMMAND holds {rom}, {frames} and {ipf}. It runs the ROM as XO-CHIP, with the random numbers of seed
1, and prints JSON with `instructions`, `pc`, `i` and `v`. All four must equal ours, which shows
that it did the same work. `chip8 run --json` is measured through that very interface.
"""

import argparse
import json
import math
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import timeit
import tracemalloc
from pathlib import Path
from typing import NamedTuple

import chip8
import octo
from chip8.machine.engine import COMPILED

WORKLOADS = Path(__file__).parent / "workloads"
IPF = 10_000
SECONDS_PER_RUN = 0.6
OURS = (
    f"{shlex.quote(sys.executable)} -m chip8 run {{rom}} --frames {{frames}} --ipf {{ipf}} "
    "--platform xochip --seed 1 --json"
)
SMALL_GAME = ": main loop i := hex v0 sprite v1 v2 5 v0 += 1 v1 += 3 v2 += v0 again"


class Emulator(NamedTuple):
    name: str
    command: str
    interpreted: bool = False

    def run(self, rom: Path, frames: int) -> tuple[float, dict[str, object]]:
        """The CPU seconds of the whole process, and its final state."""
        words = [word.format(rom=rom, frames=frames, ipf=IPF) for word in shlex.split(self.command)]
        # Idle BLAS threads would spin, and count as our CPU time.
        settings = {"CHIP8_INTERPRETED": str(int(self.interpreted)), "OPENBLAS_NUM_THREADS": "1"}
        before = children_seconds()
        output = subprocess.check_output(words, env=os.environ | settings)
        return children_seconds() - before, json.loads(output)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def frames_for(emulator: Emulator, rom: Path) -> int:
    """Enough frames for start-up's jitter not to matter."""

    def best_of_two(frames: int) -> float:
        return min(emulator.run(rom, frames)[0] for _ in range(2))

    start_up, frames = best_of_two(0), 8
    while (seconds := best_of_two(frames) - start_up) < SECONDS_PER_RUN / 2:
        frames *= 4
    return max(1, round(frames * SECONDS_PER_RUN / seconds))


def expected_state(rom: Path, frames: int) -> dict[str, object]:
    machine = chip8.Machine(rom.read_bytes(), ipf=IPF, seed=1)
    machine.run_frames(frames)
    return {"instructions": frames * IPF, "pc": machine.pc, "i": machine.i, "v": list(machine.v)}


def speeds(emulators: list[Emulator], rom: Path, rounds: int) -> list[float]:
    """Millions of instructions per CPU second, from each one's best round, less its start-up.

    The emulators take turns, so that all meet the same noise.
    """
    lengths = {emulator: frames_for(emulator, rom) for emulator in emulators}
    expected = {frames: expected_state(rom, frames) for frames in lengths.values()}
    best = dict.fromkeys(emulators, math.inf)
    start_up = dict.fromkeys(emulators, math.inf)
    for _ in range(rounds):
        for emulator, frames in lengths.items():
            seconds, state = emulator.run(rom, frames)
            if not expected[frames].items() <= state.items():
                sys.exit(f"{emulator.name} did other work: {state}, not {expected[frames]}")
            best[emulator] = min(best[emulator], seconds)
            start_up[emulator] = min(start_up[emulator], emulator.run(rom, 0)[0])
    return [lengths[each] * IPF / (best[each] - start_up[each]) / 1e6 for each in emulators]


def ratio(ours: float, theirs: float) -> str:
    return f"{theirs:.3g} ({ours / theirs:.3g}x)"


def print_table(peers: list[Emulator], roms: list[Path], rounds: int) -> None:
    emulators = [Emulator("Compiled", OURS), Emulator("Interpreted", OURS, True), *peers]
    print("Millions of instructions per CPU second (and how many times faster ours is)\n")
    print("| Workload |", " | ".join(emulator.name for emulator in emulators), "|")
    print("|---" * (len(emulators) + 1) + "|")
    for rom in roms:
        compiled, interpreted, *others = speeds(emulators, rom, rounds)
        cells = [f"{compiled:,.0f}", f"{interpreted:.2f}"]
        cells += [ratio(compiled, speed) for speed in others]
        print(f"| `{rom.stem}` |", " | ".join(cells), "|", flush=True)


def print_frame_cost() -> None:
    machine = chip8.Machine(octo.assemble(SMALL_GAME).rom, ipf=15)

    def frame() -> object:
        machine.run_frames(1)
        return machine.screen

    microseconds = min(timeit.repeat(frame, number=20_000, repeat=5)) / 20_000 * 1e6
    print(f"\nrun_frames(1) and screen, at 15 instructions a frame: {microseconds:.1f} us")
    tracemalloc.start()
    for _ in range(1_000_000):
        frame()
    print(f"Memory gained over a million such frames: {tracemalloc.get_traced_memory()[0]} bytes")


def parse_arguments(description: str | None) -> argparse.Namespace:
    def peer(text: str) -> Emulator:
        name, _, command = text.partition("=")
        return Emulator(name, command)

    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("roms", nargs="*", type=Path, metavar="ROM", help="further workloads")
    parser.add_argument("--peer", type=peer, action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--rounds", type=int, default=7)
    return parser.parse_args()


def workloads(folder: Path) -> list[Path]:
    """Assemble them into that folder."""
    roms = []
    for source in sorted(WORKLOADS.glob("*.8o")):
        roms.append(folder / f"{source.stem}.ch8")
        roms[-1].write_bytes(octo.assemble_file(source).rom)
    return roms


def main() -> None:
    arguments = parse_arguments(__doc__)
    if not COMPILED:
        sys.exit("the core is not compiled; see `chip8 --version`")
    with tempfile.TemporaryDirectory() as folder:
        print_table(arguments.peer, workloads(Path(folder)) + arguments.roms, arguments.rounds)
    print_frame_cost()


if __name__ == "__main__":
    main()
