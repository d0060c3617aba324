"""How soon the library shows a large folder, and how smoothly it scrolls as thumbnails arrive.

    python benchmarks/library.py [--count 10000] [--size 1920x1080] [FOLDER ...]

The folder is filled with copies of the ROMs under each FOLDER, by default our own. It opens a real
window, so on a server run it under `xvfb-run -s "-screen 0 1920x1080x24"`.
"""

import argparse
import os
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

SECONDS = 8
FRAMES_PER_NOTCH = 6


def fill(folder: Path, sources: list[Path], count: int) -> None:
    roms = [rom for source in sources for rom in sorted(source.rglob("*.ch8"))]
    for number, rom in enumerate(islice(cycle(roms), count)):
        content = rom.read_bytes()[:-2] + number.to_bytes(2)  # Or all copies would show as one.
        (folder / f"{number:05} {rom.name}").write_bytes(content)


def measure(folder: Path, size: tuple[int, ...]) -> None:
    started = time.perf_counter(), time.process_time()  # The user waits for the imports too.
    import numpy as np

    from chip8.cli import main as chip8_command
    from chip8.player.library.previews import Previewer
    from chip8.player.window import GameWindow
    from chip8.storage.preferences import change_preferences

    import pygame  # isort: skip  (After the player, which hides its banner.)

    change_preferences({"window_size": size})
    frames: list[tuple[float, float]] = []
    wait, stop = GameWindow.wait, Previewer.stop

    def scroll(window: GameWindow, **options: bool) -> None:
        frames.append((time.perf_counter(), time.process_time()))
        if len(frames) % FRAMES_PER_NOTCH == 0:
            pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, precise_y=-1))
        window.open = frames[-1][0] < frames[0][0] + SECONDS
        wait(window, **options)

    def count(previewer: Previewer) -> None:
        print(f"thumbnails a second   {len(previewer.previews) / SECONDS:6.0f}")
        stop(previewer)

    with patch.object(GameWindow, "wait", scroll), patch.object(Previewer, "stop", count):
        chip8_command(["play", str(folder)], standalone_mode=False)
    wait_wall, wait_cpu = np.subtract(frames[0], started)
    wall, cpu = np.diff(frames, axis=0).T * 1000
    print(f"first screen          {wait_wall:6.2f} s, with {wait_cpu:.2f} s of CPU")
    print(f"frames a second       {1000 / wall.mean():6.1f}")
    print(
        f"CPU for a frame       {np.median(cpu):6.1f} ms, and {np.percentile(cpu, 99):.1f} at 99%"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "folders", nargs="*", type=Path, default=[Path(__file__).parents[1] / "roms"]
    )
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--size", default="1920x1080")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        os.environ["CHIP8_HOME"] = home
        fill(Path(folder), arguments.folders, arguments.count)
        measure(Path(folder), tuple(map(int, arguments.size.split("x"))))


if __name__ == "__main__":
    main()
