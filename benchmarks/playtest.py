"""How much of chip8Archive's games the play-tester reaches, and in how many it finds a fault.

    python benchmarks/playtest.py chip8Archive [--seconds 2] [--seed 1] [NAME]...

Each ROM runs with the archive's own options, for so many seconds of the CPU. Coverage is the share
of its disassembly's lines that ran. "Unplayed" is 600 frames without a key.
"""

import argparse
import json
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean

import chip8
from chip8.debug.names import ProgramNames
from chip8.debug.playtest import Playtester, strict
from chip8.debug.playtest.freezes import Freeze
from chip8.debug.profiler import Profiler
from chip8.machine.engine import describe_core
from octo.disassembler import program_for


def unplayed(names: ProgramNames, machine: chip8.Machine) -> float:
    profiler = Profiler(names)
    profiler.begin(machine)
    with suppress(chip8.MachineError):
        for _ in range(600):
            profiler.run_frame(machine)
    return profiler.coverage().share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_intermixed_args()
    programs = json.loads((arguments.archive / "programs.json").read_text(encoding="utf-8"))
    print(describe_core())
    before, after, faulty, frozen = [], [], 0, 0
    for name in arguments.names or programs:
        rom = (arguments.archive / "roms" / f"{name}.ch8").read_bytes()
        platform = strict(chip8.Platform.from_octo_options(programs[name]["options"]))
        names = ProgramNames(program_for(rom, name))
        tester = Playtester(names, platform, arguments.seed)
        end = time.process_time() + arguments.seconds
        while time.process_time() < end:
            tester.play(100_000 // platform.ipf + 1)
        before.append(unplayed(names, chip8.Machine(rom, platform, seed=arguments.seed)))
        after.append(tester.coverage().share)
        freezes = [isinstance(crash.error, Freeze) for crash in tester.crashes()]
        faulty, frozen = faulty + (not all(freezes)), frozen + any(freezes)
        causes = "; ".join(sorted({crash.error.cause.split(":")[0] for crash in tester.crashes()}))
        print(f"{name:<28}{after[-1]:>5.0%}{tester.frames:>12,} frames  {causes}", flush=True)
    print(f"\nMean coverage of {len(after)} games: {mean(after):.1%}; unplayed: {mean(before):.1%}")
    print(f"Games with a fault: {faulty}; with a freeze: {frozen}")


if __name__ == "__main__":
    main()
