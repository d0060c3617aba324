"""How fast the web page's core runs: under Node beside any other emulators, and in Chromium.

    python benchmarks/web.py [--peer NAME=COMMAND]... [ROM]...

machine.py says what a COMMAND must do. Chromium needs the `browser` extra.
"""

import json
import shlex
import shutil
import tempfile
from pathlib import Path
from statistics import median

from machine import IPF, Emulator, parse_arguments, ratio, speeds, workloads

import chip8
from chip8.loading.game import load
from chip8.loading.settings import Overrides
from chip8.web import write_page
from chip8.web.platform import platform_data

HEAVIEST_IPF = 200_000
FRAMES_A_ROUND = 30
# The page's own work for each frame: the machine, the sound and the picture.
RUN_FRAMES = "(frames) => { player.isAway = true; while (frames--) player.runFrames(1); }"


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


def print_browser_times(roms: list[Path], rounds: int, folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    print(f"\nChromium's CPU time for a frame of {HEAVIEST_IPF:,} instructions, of 16.7 ms:")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def seconds() -> float:
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return next(float(each["value"]) for each in metrics if each["name"] == "ThreadTime")

        def milliseconds_a_frame() -> float:
            before = seconds()
            page.evaluate(RUN_FRAMES, FRAMES_A_ROUND)
            return (seconds() - before) * 1000 / FRAMES_A_ROUND

        for rom in roms:
            game = load(str(rom), Overrides(platform="xochip16", fields={"ipf": HEAVIEST_IPF}))
            file = folder / f"{rom.stem}.html"
            file.write_bytes(write_page(game.input.rom, game.settings))
            page.goto(file.as_uri())
            page.wait_for_function("'player' in window")
            times = [milliseconds_a_frame() for _ in range(rounds)]
            print(f"{rom.stem}: {median(times):.1f} ms, at worst {max(times):.1f}", flush=True)


def main() -> None:
    arguments = parse_arguments(__doc__)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        roms = workloads(folder) + arguments.roms
        print_node_table(arguments.peer, roms, arguments.rounds, folder)
        print_browser_times(roms, arguments.rounds, folder)


if __name__ == "__main__":
    main()
