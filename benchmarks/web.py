"""How fast the web page's core runs: under Node beside any other emulators, and in Chromium.

    python benchmarks/web.py [--peer NAME=COMMAND]... [ROM]...

machine.py says what a COMMAND must do. Chromium needs the `browser` extra.
"""

import json
import shlex
import shutil
import tempfile
from pathlib import Path

from machine import IPF, Emulator, parse_arguments, ratio, speeds, workloads

import chip8
from chip8.loading.game import load
from chip8.loading.settings import Overrides
from chip8.web import write_page
from chip8.web.platform import platform_data

HEAVIEST_IPF = 200_000
# The page's own work for one frame, after a warm-up: the machine, the sound and the picture.
MILLISECONDS_A_FRAME = """() => {
    player.isPaused = true;
    const times = Array.from({length: 90}, () => {
        const start = performance.now();
        player.runFrames(1);
        return performance.now() - start;
    });
    return times.slice(30).sort((a, b) => a - b)[30];
}"""


def print_node_table(peers: list[Emulator], roms: list[Path], rounds: int, folder: Path) -> None:
    platform = folder / "platform.json"
    platform.write_text(json.dumps(platform_data(chip8.Platform(ipf=IPF))))
    script = Path(__file__).with_name("web_core.mjs")
    ours = Emulator(
        "The page", shlex.join(["node", str(script), str(platform), "{rom}", "{frames}"])
    )
    print("Millions of instructions per CPU second (and how many times faster ours is)\n")
    print("| Workload |", " | ".join(emulator.name for emulator in (ours, *peers)), "|")
    print("|---" * (len(peers) + 2) + "|")
    for rom in roms:
        speed, *others = speeds([ours, *peers], rom, rounds)
        cells = [f"{speed:.3g}", *(ratio(speed, other) for other in others)]
        print(f"| `{rom.stem}` |", " | ".join(cells), "|", flush=True)


def print_browser_times(roms: list[Path], folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    print(f"\nChromium's median time for a frame of {HEAVIEST_IPF:,} instructions, of 16.7 ms:")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for rom in roms:
            game = load(str(rom), Overrides(platform="xochip16", fields={"ipf": HEAVIEST_IPF}))
            file = folder / f"{rom.stem}.html"
            file.write_bytes(write_page(game.input.rom, game.settings))
            page.goto(file.as_uri())
            page.wait_for_function("'player' in window")
            print(f"{rom.stem}: {page.evaluate(MILLISECONDS_A_FRAME):.1f} ms", flush=True)


def main() -> None:
    arguments = parse_arguments(__doc__)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        roms = workloads(folder) + arguments.roms
        print_node_table(arguments.peer, roms, arguments.rounds, folder)
        print_browser_times(roms, folder)


if __name__ == "__main__":
    main()
