"""A game's manual. `octo.listing.manual` typesets it; here is all that takes a machine to learn."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from chip8.export.vip_trial import code_of, try_on_vip
from chip8.loading.game import Game
from chip8.loading.settings import Settings
from chip8.machine.faults import MachineError
from chip8.machine.platforms import Platform
from chip8.machine.script import Script
from octo.article import Article, paragraphs_of, tidy
from octo.listing.manual import Needs, Picture, make_manual
from octo.opcodes import VARIANT_AT, decode

# The screenshot is the richest picture of a short run. A slow program is given more frames to
# draw it, and one that works very hard fewer.
USUAL_FRAMES, MOST_FRAMES = 300, 1800
FEWEST_INSTRUCTIONS, MOST_INSTRUCTIONS = 30_000, 1_000_000

_GREYS = [(level, level, level) for level in (0, 255, 178, 107)]
_LANGUAGES = {  # The first whose extension a program needs names it.
    "chip8x": "CHIP-8X",
    "eti660": "the ETI-660",
    "xochip16": "XO-CHIP, 16 colours",
    "xochip": "XO-CHIP",
    "schip11": "SUPER-CHIP",
    "schip10": "SUPER-CHIP",
    "chip8": "CHIP-8",
}

Screen = NDArray[np.uint8]


def manual_for(
    game: Game,
    script: Script,
    frames: int | None,
    *,
    layout: str,
    checksums: bool,
    paper: str,
    warn: Callable[[str], None],
) -> bytes:
    """The PDF. Its screenshot is taken after `frames`, or else where the picture is richest."""
    platform, code = game.settings.platform, code_of(game.input, game.settings.platform)
    obstacle, kilobytes = try_on_vip(game.input.rom, platform, code)
    screen = _screenshot(game, script, frames, warn)
    return make_manual(
        game.program,
        _article(game),
        Needs(_language(platform, code), obstacle, kilobytes, platform.ipf),
        _picture(screen, game.settings) if _detail(screen) else None,
        layout=layout,
        checksums=checksums,
        paper=paper,
    )


def _article(game: Game) -> Article:
    about = game.settings.about
    text = about.instructions or about.description
    # An opening comment has been reflowed already, and a text file has not.
    paragraphs = [part.split("\n") for part in text.split("\n\n") if part]
    if not game.input.program:
        paragraphs = paragraphs_of(text.split("\n"))
    title = tidy(about.title.replace("_", " ")).strip("<>-") or "untitled"
    return Article(
        title,
        tidy(", ".join(filter(None, [about.author, about.author and about.year]))),
        paragraphs,
    )


def _language(platform: Platform, code: Mapping[int, int]) -> str:
    needed = {row.extension for word in code.values() if (row := decode(word, platform.extensions))}
    needed.add(VARIANT_AT.get(platform.origin, "chip8"))
    return next(name for extension, name in _LANGUAGES.items() if extension in needed)


def _picture(screen: Screen, settings: Settings) -> Picture:
    """In greys for the printer, unless it takes more than four."""
    if settings.platform.counts_cycles:  # A television shows any number of rows at one height.
        screen = screen.repeat(max(len(screen) // 32, 1), axis=1)
    palette = settings.palette if settings.platform.color_count > len(_GREYS) else _GREYS
    return Picture(np.rot90(screen, settings.turns).tolist(), palette)


def _screenshot(
    game: Game, script: Script, frames: int | None, warn: Callable[[str], None]
) -> Screen:
    machine = game.machine()
    best = machine.screen
    try:
        if frames is None:
            script.run(machine, script.events[-1].frame + 1 if script.events else 0)
            start = machine.instructions
            for frame in range(MOST_FRAMES):
                enough = FEWEST_INSTRUCTIONS if frame >= USUAL_FRAMES else MOST_INSTRUCTIONS
                if machine.instructions - start >= enough:
                    break
                machine.run_frames(1)
                best = max(machine.screen, best, key=_detail)
        else:
            script.run(machine, frames)
            best = machine.screen
    except MachineError as error:
        warn(f"the run for the screenshot ended early: {error}")
        best = max(machine.screen, best, key=_detail)
    if not _detail(best):
        warn("no screenshot, as the screen is blank; try --keys")
    return best


def _detail(screen: Screen) -> int:
    """The edges between pixels. XOR drawing flickers, and a whole picture has the most."""
    return sum(int(np.count_nonzero(np.diff(screen, axis=axis))) for axis in (0, 1))
