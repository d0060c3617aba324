"""How much flicker is left with no cure, with blended frames, and by looking ahead.

    python benchmarks/flicker.py ROM...

A robot plays each ROM for 15 seconds. A blink is a pixel that is shown dark for up to three frames
between two in which it is lit. A dip is a frame that loses pixels, whose number is made up within
three frames, as when a moving sprite vanishes. A ghost is a pixel that is shown lit, though the
game has it dark in that frame and in the next three.
"""

import sys
import time
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from chip8.loading.game import load
from chip8.machine.robot import Demo
from chip8.player.output.flicker import FlickerFilter

FRAMES = 900

Film = NDArray[np.bool]  # [frame, y, x]


def later(film: Film, frames: int) -> Film:
    """Each frame's place is taken by a later one, or with a negative number by an earlier one."""
    return film[np.clip(np.arange(len(film)) + frames, 0, len(film) - 1)]


def faults(shown: Film, true: Film) -> list[int]:
    goes_dark = later(shown, -1) & ~shown
    blinks = goes_dark & (later(shown, 1) | later(shown, 2) | later(shown, 3))
    counts = shown.sum((1, 2))
    peak_ahead = np.max([later(counts, frames) for frames in (1, 2, 3)], axis=0)
    dips = (counts < later(counts, -1)) & (later(counts, -1) <= peak_ahead)
    ghosts = shown & ~np.any([later(true, frames) for frames in range(4)], axis=0)
    return [int(each[:-3].sum()) for each in (blinks, dips, ghosts)]


def main() -> None:
    totals: dict[str, NDArray[np.int64]] = defaultdict(lambda: np.zeros(3, np.int64))
    seconds, games = 0.0, 0
    for rom in sys.argv[1:] or sys.exit(__doc__):
        game = load(rom)
        demo, steadier = Demo(game.input.rom, game.settings.platform), FlickerFilter()
        screens, steady = [], []
        for _ in range(FRAMES):
            demo.play(1)
            screens.append(demo.machine.screen > 0)
            start = time.process_time()
            steady.append(steadier.steady_screen(demo.machine) > 0)
            seconds += time.process_time() - start
        games += 1
        last_size = [frame for frame in range(FRAMES) if screens[frame].shape == screens[-1].shape]
        true = np.array([screens[frame] for frame in last_size])
        displays = {
            "As it is": true,
            "Two frames blended": true | later(true, -1),
            "Four frames blended": np.any([later(true, -frames) for frames in range(4)], axis=0),
            "Looking ahead": np.array([steady[frame] for frame in last_size]),
        }
        for name, shown in displays.items():
            totals[name] += faults(shown, true)
    print("| Display | Blinks | Dips | Ghosts |\n|---|---|---|---|")
    for name, counts in totals.items():
        print(f"| {name} |", " | ".join(f"{count:,}" for count in counts), "|")
    print(f"\n{games} ROMs. Looking ahead took {1000 * seconds / games / FRAMES:.2f} ms a frame.")


if __name__ == "__main__":
    main()
