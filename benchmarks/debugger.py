"""What the debugger costs at 200,000 instructions per frame, after a minute of play.

    python benchmarks/debugger.py [--frames N] [SOURCE]...

Times are of the CPU. "Slower" is against the plain loop in the same run.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import chip8
import octo
from chip8.debug.debugger import Debugger
from chip8.debug.names import ProgramNames
from chip8.debug.profiler import Profiler
from chip8.debug.targets import MemoryRange, Pixel, Register
from chip8.machine.engine import COMPILED, describe_core
from chip8.machine.script import Event, Script

WORKLOADS = Path(__file__).parent / "workloads"
IPF = 200_000
COLUMNS = (
    "Workload", "Debugging", "Profiling", "`back`, worst", "`back` halfway", "`back` there",
    "`who` byte", "`who` pixel", "`who` register", "Snapshots",
)  # fmt: skip


class Nobody:
    has_player = False

    def poll_user(self) -> None:
        pass

    def frame_ended(self, machine: chip8.Machine) -> Iterable[Event]:
        return ()


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def measure(path: Path, frames: int) -> list[str]:
    program = octo.assemble_file(path)

    def machine() -> chip8.Machine:
        return chip8.Machine(program.rom, ipf=IPF, seed=1)

    def worst_back() -> float:
        """At several distances from the last snapshot."""
        times = []
        for _ in range(20):
            debugger.back(IPF // 8)
            times.append(seconds(debugger.back, 1))
        return max(times)

    sample = frames // 10 + 1
    plain = seconds(machine().run_frames, sample) / sample
    profiler = Profiler(ProgramNames(program))
    profiler.begin(profiled := machine())
    profiling = sum(seconds(profiler.run_frame, profiled) for _ in range(sample)) / sample
    debugger = Debugger(program, machine(), Script(), Nobody(), frames)
    debugging = seconds(debugger.go, "frame", frames) / frames
    size = sum(len(each.snapshot) for each in debugger.timeline.checkpoints)
    byte = seconds(debugger.last_change, MemoryRange("", 0x200, 0xE00))
    pixel = seconds(debugger.last_change, Pixel("", 10, 10))
    register = seconds(debugger.last_change, Register("", 0xD))
    backs = worst_back(), seconds(debugger.back, frames * IPF // 2), worst_back()
    latencies = *backs, byte, pixel, register
    return [
        f"`{path.stem}`",
        f"{debugging / plain:.1f}x slower",
        f"{profiling / plain:.1f}x slower",
        *(f"{each * 1000:,.0f} ms" for each in latencies),
        f"{size / 2**20:.0f} MB",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, default=sorted(WORKLOADS.glob("*.8o")))
    parser.add_argument("--frames", type=int, default=3600 if COMPILED else 3)
    arguments = parser.parse_args()
    print(f"{describe_core()}, {arguments.frames:,} frames\n")
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for path in arguments.sources:
        print(f"| {' | '.join(measure(path, arguments.frames))} |", flush=True)


if __name__ == "__main__":
    main()
