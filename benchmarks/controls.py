"""Are the learned controls right, and do the web page's buttons hold still?

    python benchmarks/controls.py --database CLONE FOLDER...
    python benchmarks/controls.py FOLDER...

The first takes the keys in a clone of chip-8/chip-8-database as the truth, and loads the ROMs
without it. The second plays each ROM's page at a phone's size, and needs the `browser` extra.
"""

import argparse
import hashlib
import json
import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from chip8.loading.game import load
from chip8.loading.guess.keys import DIRECTIONS, bind_controls, learn_keys
from chip8.web import write_page

PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}

# Plays a minute with random keys. Gives the number of different layouts, and of keys that lit late.
PLAY = """() => {
    const parts = () => [...document.querySelectorAll("canvas, #console [data-key]")];
    const layout = () => JSON.stringify(parts().map(
        (part) => [part.getBoundingClientRect(), part.textContent, part.dataset.key]));
    const lit = () => document.querySelectorAll("#buttons .lit").length;
    player.steady.checked = false;
    player.animate(0);
    const layouts = new Set([layout()]), litAtFirst = lit();
    for (let press = 0, random = 1, now = 1; press < 180; press++) {
        random = random * 75 % 65537;
        const key = "1234QWERASDFZXCV"[random % 16], code = (key < "A" ? "Digit" : "Key") + key;
        for (const type of ["keydown", "keyup"]) {
            dispatchEvent(new KeyboardEvent(type, { code, key }));
            for (let frame = 0; frame < 10; frame++) player.animate(now += 1000 / 60);
        }
        layouts.add(layout());
    }
    return [layouts.size, lit() - litAtFirst];
}"""


def print_verdicts(roms: list[Path], database: Path) -> None:
    programs = json.loads((database / "database" / "programs.json").read_text(encoding="utf-8"))
    entries = {sha1: entry for program in programs for sha1, entry in program["roms"].items()}
    verdicts: Counter[str] = Counter()
    for sha1, rom in {hashlib.sha1(rom.read_bytes()).hexdigest(): rom for rom in roms}.items():
        if truth := arrows_of(entries.get(sha1, {}).get("keys", {})):
            game = load(str(rom))
            learned = learn_keys(game.input.rom, game.settings.platform)
            arrows = arrows_of(bind_controls(learned, game.settings))
            if not arrows:
                verdict = "left on the keypad"
            elif arrows <= truth:
                verdict = "right" if arrows == truth else "right, but not all found"
            else:
                verdict = "wrong"
            verdicts[verdict] += 1
            if verdict != "right":
                print(f"{rom.stem}: {verdict}")
    print(f"Of {verdicts.total()} ROMs whose directions the database names: {dict(verdicts)}")


def arrows_of(controls: dict[str, int]) -> set[tuple[str, int]]:
    return {(name, key) for name, key in controls.items() if name in DIRECTIONS}


def print_layout_changes(roms: list[Path], folder: Path) -> None:
    games = [game for rom in roms if not (game := load(str(rom))).settings.platform.counts_cycles]
    changed = late = 0
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(**PHONE)
        page.add_init_script("window.requestAnimationFrame = () => {}")  # PLAY passes the time.
        for game in games:
            file = folder / "index.html"
            file.write_bytes(write_page(game.input.rom, game.settings))
            page.goto(file.as_uri())
            page.wait_for_function("document.querySelector('canvas').style.width", polling=10)
            layouts, late_keys = page.evaluate(PLAY)
            changed += layouts > 1
            late += late_keys > 0
            if layouts > 1 or late_keys:
                print(f"{game.settings.title}: {layouts} layouts, {late_keys} late keys")
    print(f"Of {len(games)} pages, the layout changed in {changed}, and a key lit late in {late}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--database", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    arguments = parser.parse_args()
    roms = sorted(rom for folder in arguments.folders for rom in folder.rglob("*.[cs][hc]8"))
    with tempfile.TemporaryDirectory() as name:
        os.environ["CHIP8_HOME"] = name  # So that no stored database is found.
        if arguments.database:
            print_verdicts(roms, arguments.database)
        else:
            print_layout_changes(roms, Path(name))


if __name__ == "__main__":
    main()
