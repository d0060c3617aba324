"""The window's frame rate, CPU use and gaps in the sound, beside the usual pygame loop.

    python benchmarks/player.py [--seconds 15] [--rivals 0] [FILE ...]

It opens real windows, so on a server run it under `xvfb-run`. The sound goes to a file through
SDL's disk driver. The built-in programs hold one tone throughout, so any silence is a gap.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

from chip8.cli import main as chip8_command
from chip8.loading.game import load
from chip8.loading.settings import Overrides
from chip8.machine.engine import describe_core
from chip8.player.output.audio import RATE
from chip8.player.sdl import quietly
from chip8.player.window import GameWindow

import pygame  # isort: skip  (After the player, which hides its banner.)

WARM_UP_SECONDS = 2.5  # Until the first notice has gone.
SIEVE = Path(__file__).parent / "workloads/sieve.8o"

# It changes the picture in every frame, and spends the rest of the frame on sums.
BUSY = """
: main loop
    v0 := 200  buzzer := v0
    v1 += 1  v2 += 3  i := hex v1  sprite v1 v2 5
    v0 := 1  delay := v0
    loop  v3 += v1  v4 ^= v3  v0 := delay  if v0 != 0 then  again
again
"""


class Meter:
    def __init__(self, seconds: float) -> None:
        self._start = time.perf_counter() + WARM_UP_SECONDS
        self._end = self._start + seconds
        self._samples: list[tuple[float, float]] = []

    def frame_ended(self) -> bool:
        """Has it seen enough?"""
        now = time.perf_counter()
        if now >= self._start:
            self._samples.append((now, time.process_time()))
        return now >= self._end

    def results(self) -> tuple[float, float]:
        """Frames a second, and the share of one core."""
        wall, cpu = np.subtract(self._samples[-1], self._samples[0])
        return (len(self._samples) - 1) / wall, cpu / wall


def ours(file: str, platform: str | None, ipf: int | None, meter: Meter) -> None:
    frame_ended = GameWindow.frame_ended

    def counted(window: GameWindow, *arguments, **options) -> None:
        frame_ended(window, *arguments, **options)
        window.open = not meter.frame_ended()

    flags = ["--platform", platform, "--ipf", str(ipf)] if platform else []
    with patch.object(GameWindow, "frame_ended", counted):
        chip8_command(["play", file, "--scale", "16", "--no-steady", *flags], standalone_mode=False)


def usual(file: str, platform: str | None, ipf: int | None, meter: Meter) -> None:
    """The same machine under Clock.tick, with one frame of sound queued at a time."""
    game = load(file, Overrides(platform=platform, fields={"ipf": ipf} if ipf else {}))
    machine, palette = game.machine(), np.array(game.settings.palette, np.uint8)
    with quietly():
        pygame.mixer.init(RATE, -16, 1, allowedchanges=0)
    window, clock = pygame.display.set_mode((1024, 512)), pygame.Clock()
    while not meter.frame_ended():
        pygame.event.get()
        machine.run_frames(1)
        samples = (machine.audio(RATE) * 16000).astype(np.int16)
        pygame.mixer.Channel(0).queue(pygame.mixer.Sound(buffer=samples.tobytes()))
        pixels = pygame.surfarray.make_surface(palette[machine.screen.T]).convert()
        pygame.transform.scale(pixels, window.size, window)
        pygame.display.flip()
        clock.tick(machine.platform.frame_rate)
    pygame.quit()


def count_gaps(sound: Path) -> int:
    """Silences of over a millisecond after the first sound, and one that the end breaks off."""
    samples = np.fromfile(sound, np.int16)
    audible = np.flatnonzero(samples)
    ends_silent = len(samples) - audible[-1] > RATE // 4
    return int(np.count_nonzero(np.diff(audible) > RATE // 1000) + ends_silent)


def measure(files: list[str], seconds: float, folder: Path) -> None:
    busy, sound = folder / "busy.8o", folder / "sound.raw"
    busy.write_text(BUSY, encoding="utf-8")
    os.environ.update(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(sound), CHIP8_HOME=str(folder))
    cases = [(Path(file).name, file, None, None) for file in files] or [
        ("Mini Lights Out's title", "mini_lights_out", None, None),
        ("busy, 15 a frame", str(busy), "chip8", 15),
        ("busy, 30 a frame, 64 Hz", str(busy), "schip11", 30),
        ("busy, 200,000 a frame", str(busy), "schip", 200_000),
        ("sieve, 200,000 a frame", str(SIEVE), "xochip", 200_000),
    ]
    print(f"{'':26}{'chip8 play':>24}{'the usual loop':>26}")
    print(f"{'':26}" + f"{'frames/s':>12}{'CPU':>7}{'gaps':>6}" * 2 + f"{'CPU a frame':>14}")
    for name, file, platform, ipf in cases:
        row, costs = f"{name:26}", []
        for player in (ours, usual):
            meter = Meter(seconds)
            player(file, platform, ipf, meter)
            rate, cpu = meter.results()
            row += f"{rate:12.2f}{cpu:7.1%}{count_gaps(sound) if file == str(busy) else '-':>6}"
            costs.append(cpu / rate)
        print(f"{row}{costs[0] / costs[1]:13.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--rivals", type=int, default=0, help="processes that keep a core busy")
    arguments = parser.parse_args()
    print(describe_core())
    spin = [sys.executable, "-c", "while True: pass"]
    rivals = [subprocess.Popen(spin) for _ in range(arguments.rivals)]
    try:
        with tempfile.TemporaryDirectory() as folder:
            measure(arguments.files, arguments.seconds, Path(folder))
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


if __name__ == "__main__":
    main()
