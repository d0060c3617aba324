"""How many of the programs in some folders play on under random keys, with no flags given.

Usage: python benchmarks/census.py FOLDER... [--database CLONE] [--minutes 20] [--sheets OUT]
"""

import argparse
import os
import random
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from chip8 import Machine, MachineError, Platform
from chip8.export.capture import picture
from chip8.loading.files.kinds import ROM_SUFFIXES, WRAPPED_SUFFIXES
from chip8.loading.game import Game, load
from chip8.loading.settings import Overrides
from chip8.loading.settings.database import import_clone
from octo.errors import InputError
from octo.opcodes import ORIGIN

FRAMES_PER_MINUTE = 3600
TAPS_PER_LOOK = 4
LOOKS = 12  # The contact sheet shows the busiest of a run's first few pictures.
CELL = 192, 110
SHEET = 10, 9  # Cells.
INSIDE, OUTSIDE = "in the ROM or at its end", "elsewhere, which is a crash"
QUIRKS = [
    {"shifts_in_place": in_place, "load_store_advance": advance}
    for in_place in (False, True)
    for advance in ("x+1", "0")
]


class Outcome(NamedTuple):
    file: str
    game: Game | None
    failure: str | None = None
    halt: str | None = None  # Where it met 0000, if it did.
    picture: Image.Image | None = None


def taps(machine: Machine, frames: int) -> Iterator[None]:
    """Press and release random keys, and yield after each."""
    dice = random.Random(1)
    while machine.frames < frames and not machine.halted:
        key = dice.randrange(16)
        for change in (machine.press, machine.release):
            change(key)
            machine.run_frames(dice.randrange(2, 14))
        yield


def play(file: str, minutes: float, game: Game | None = None) -> Outcome:
    """As in `chip8 run`, a game that outgrows its guessed platform starts again on a larger one."""
    try:
        game = game or load(file, Overrides(seed=1))
        machine = game.machine()
    except InputError as error:
        return Outcome(file, None, str(error).removeprefix(file).lstrip(": "))
    screens, failure = [], None
    try:
        for count, _ in enumerate(taps(machine, int(minutes * FRAMES_PER_MINUTE)), 1):
            if count % TAPS_PER_LOOK == 0 and len(screens) < LOOKS:
                screens.append(machine.shown)
    except MachineError as error:
        if larger := game.enlarged(error):
            return play(file, minutes, larger)
        failure = f"{machine.platform.name}, frame {machine.frames:,}: {error}"
    busiest = max(screens or [machine.shown], key=lambda screen: np.count_nonzero(np.diff(screen)))
    return Outcome(
        file, game, failure, place_of_halt(machine, game), picture(busiest, game.settings)
    )


def place_of_halt(machine: Machine, game: Game) -> str | None:
    if not machine.ran_off:
        return None
    offset = machine.pc - 2 - machine.platform.origin
    return INSIDE if 0 <= offset <= len(game.input.rom) + 1 else OUTSIDE


def checksum(rom: bytes, platform: Platform) -> int:
    """Of the pictures of a minute's play."""
    machine, total = Machine(rom, platform, seed=1), 0
    with suppress(MachineError):
        for _ in taps(machine, FRAMES_PER_MINUTE):
            total = zlib.crc32(machine.screen.tobytes(), total)
    return total


def judge_quirks(known: Game, guessed: Game) -> bool | None:
    """Do the guessed shifts and loads give the database's picture? None where any would."""
    platform, rom = known.settings.platform, known.input.rom
    if known.settings.guessed or platform.counts_cycles or platform.origin != ORIGIN:
        return None
    right = checksum(rom, platform)
    if all(checksum(rom, replace(platform, **quirks)) == right for quirks in QUIRKS):
        return None
    guess = {name: getattr(guessed.settings.platform, name) for name in QUIRKS[0]}
    return checksum(rom, replace(platform, **guess)) == right


def report(heading: str, outcomes: list[Outcome]) -> None:
    failed = [outcome for outcome in outcomes if outcome.failure]
    running = len(outcomes) - len(failed)
    print(f"{heading}: {running} of {len(outcomes)} run ({running / len(outcomes):.1%})")
    for place in (INSIDE, OUTSIDE):
        if names := [Path(outcome.file).name for outcome in outcomes if outcome.halt == place]:
            print(f"  {len(names)} of those halt on 0000 {place}: {'; '.join(names)}")
    for outcome in failed:
        print(f"    {Path(outcome.file).name}: {outcome.failure}")


def report_quirks(known: list[Outcome], guessed: list[Outcome]) -> None:
    verdicts = {
        ours.file: verdict
        for ours, theirs in zip(guessed, known, strict=True)
        if ours.game and theirs.game
        if (verdict := judge_quirks(theirs.game, ours.game)) is not None
    }
    right = sum(verdicts.values())
    print(f"shifts and loads change the picture of {len(verdicts)}; the guess agrees on {right}")
    for file in (file for file, verdict in verdicts.items() if not verdict):
        print(f"    {Path(file).name}")


def write_sheets(outcomes: list[Outcome], stem: Path) -> None:
    (width, height), (columns, rows) = CELL, SHEET
    for page, start in enumerate(range(0, len(outcomes), columns * rows), 1):
        sheet = Image.new("RGB", (columns * width, rows * height), "#222")
        for cell, outcome in enumerate(outcomes[start : start + columns * rows]):
            x, y = cell % columns * width, cell // columns * height
            if outcome.picture:
                sheet.paste(outcome.picture.convert("RGB").resize((width - 2, height - 14)), (x, y))
            color = "tomato" if outcome.failure else "white"
            ImageDraw.Draw(sheet).text((x, y + height - 14), Path(outcome.file).name[:32], color)
        sheet.save(f"{stem}-{page}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--database", type=Path, help="a clone of chip-8/chip-8-database")
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--sheets", type=Path, help="a folder for contact sheets")
    arguments = parser.parse_args()
    paths = (path for folder in arguments.folders for path in sorted(Path(folder).rglob("[!.]*")))
    files = [str(path) for path in paths if path.suffix.lower() in ROM_SUFFIXES + WRAPPED_SUFFIXES]
    if not files:
        parser.error("these folders hold no ROMs")

    def census(heading: str) -> list[Outcome]:
        outcomes = [play(file, arguments.minutes) for file in files]
        report(heading, outcomes)
        if arguments.sheets:
            arguments.sheets.mkdir(parents=True, exist_ok=True)
            write_sheets(outcomes, arguments.sheets / heading.replace(" ", "-"))
        return outcomes

    with tempfile.TemporaryDirectory() as home:
        os.environ["CHIP8_HOME"] = home
        guessed = census("without the database")
        if arguments.database:
            import_clone(arguments.database)
            report_quirks(census("with the database"), guessed)


if __name__ == "__main__":
    main()
