"""The time from saving the game of `chip8 new` to the first frame of its new version.

    python benchmarks/reload.py [--saves 20]

It opens a real window, so on a server run it under `xvfb-run`. On a busy machine, go by the CPU
time. That leaves out only the wait for the file to come to rest, which is one or two frames.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from chip8.cli import main as chip8_command
from chip8.player.game.runner import GameRunner

FRAMES_BETWEEN = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--saves", type=int, default=20)
    saves = parser.parse_args().saves
    folder = Path(os.environ["CHIP8_HOME"], "gem")
    chip8_command(["new", str(folder)], standalone_mode=False)
    file, show = folder / "gem.8o", GameRunner.show
    source = file.read_text(encoding="utf-8")
    saved_at: dict[int, tuple[float, float]] = {}  # By the value that a save gives to a constant.
    seconds: list[tuple[float, float]] = []  # By the clock, and of CPU time.

    def watched(runner: GameRunner) -> None:
        show(runner)
        speed = int(runner.play.game.program.constants["SPEED_UP"])
        if speed in saved_at:
            clock, cpu = saved_at.pop(speed)
            seconds.append((time.perf_counter() - clock, time.thread_time() - cpu))
        elif len(seconds) == saves:
            raise SystemExit
        elif not saved_at and runner.play.machine.frames > FRAMES_BETWEEN:
            saved_at[speed + 1] = time.perf_counter(), time.thread_time()
            edited = source.replace("SPEED_UP    5", f"SPEED_UP    {speed + 1}")
            file.write_text(edited, encoding="utf-8")

    try:
        with patch.object(GameRunner, "show", watched):
            chip8_command(["play", str(file), "--mute"], standalone_mode=False)
    finally:
        for name, times in zip(("clock", "CPU"), zip(*seconds, strict=True), strict=True):
            median, most = statistics.median(times) * 1000, max(times) * 1000
            print(f"{name}: median {median:.0f} ms, most {most:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["CHIP8_HOME"]:
        main()
