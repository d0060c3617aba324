"""A game's manual. `octo.listing.manual` typesets it; here is all that takes a machine to learn."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from chip8.export.vip_trial import code_of, try_on_vip
from chip8.loading.game import Game
from chip8.loading.settings import Settings
from chip8.machine.faults import MachineError
from chip8.machine.platforms import COSMAC, Platform
from chip8.machine.robot import Demo
from chip8.machine.script import Event, Script, parse_keys
from octo.article import Article, faulty, marks_in, paragraphs_of, tidy
from octo.listing.manual import Needs, Picture, Printing, make_manual
from octo.opcodes import EXTENSION_TITLES, decode
from octo.program import Program

# The screenshot is the richest picture of a short run. A slow program is given more frames to
# draw it, and one that works very hard fewer.
USUAL_FRAMES, MOST_FRAMES = 300, 1800
FEWEST_INSTRUCTIONS, MOST_INSTRUCTIONS = 30_000, 1_000_000

_GREYS = [(level, level, level) for level in (0, 255, 178, 107)]

Screen = NDArray[np.uint8]


def manual_for(game: Game, keys: Sequence[Event], frames: int | None, how: Printing) -> bytes:
    """The PDF. `keys` and `frames` lead to its picture of the game in play."""
    platform, code = game.settings.platform, code_of(game.input, game.settings.platform)
    obstacle, kilobytes = try_on_vip(game.input.rom, platform, code)
    title = _screenshot(game, [], None, how)
    keys = keys or _marked_keys(game.program)
    is_directed = keys or frames is not None
    play = _screenshot(game, keys, frames, how) if is_directed else _demo(game, title)
    screens = {"At the start": title} | ({} if np.array_equal(title, play) else {"In play": play})
    shown = {name: _picture(each, game.settings) for name, each in screens.items() if _detail(each)}
    if not shown:
        how.warnings.append("no screenshot, as the screen is blank; try --keys")
    needs = Needs(_language(platform, code), obstacle, kilobytes, platform.ipf)
    return make_manual(game.program, _article(game), needs, shown, how)


def _marked_keys(program: Program) -> list[Event]:
    for mark in marks_in(program.standalone_source, "keys"):
        try:
            return parse_keys(mark.argument)
        except ValueError as error:
            raise faulty(program.sources, mark, str(error)) from None
    return []


def _demo(game: Game, title: Screen) -> Screen:
    """Let the robot play, and take the picture that has least in common with the title."""
    demo, pictures = Demo(game.input.rom, game.settings.platform, seed=game.seed), [title]
    while len(pictures) < 120 and demo.play(10, MOST_INSTRUCTIONS // 10) and not demo.fault:
        pictures.append(demo.machine.shown)
    return max(pictures, key=lambda new: _detail(new * (new.shape != title.shape or title == 0)))


def _article(game: Game) -> Article:
    about = game.settings.about
    text = about.instructions or about.description
    # An opening comment has been reflowed already, and a text file has not.
    paragraphs = [part.split("\n") for part in text.split("\n\n") if part]
    if not game.input.program:
        paragraphs = paragraphs_of(text.split("\n"))
    title = tidy(about.title.replace("_", " ")).strip("<>-") or "untitled"
    author = f"{about.author}, {about.year}" if about.author and about.year else about.author
    return Article(title, tidy(author), paragraphs)


def _language(platform: Platform, code: Mapping[int, int]) -> str:
    if platform.is_variant:
        return EXTENSION_TITLES[platform.instruction_set]
    if platform.shape != COSMAC.shape:
        return platform.title
    needed = {row.extension for word in code.values() if (row := decode(word, platform.extensions))}
    # Each extension builds on those before it, so the last one in use names the language.
    return EXTENSION_TITLES[max(needed, key=list(EXTENSION_TITLES).index, default="chip8")]


def _picture(screen: Screen, settings: Settings) -> Picture:
    """In greys for the printer, unless it takes more than four."""
    if settings.platform.counts_cycles:  # A television shows any number of rows at one height.
        screen = screen.repeat(max(len(screen) // 32, 1), axis=1)
    palette = settings.palette if settings.platform.color_count > len(_GREYS) else _GREYS
    colours = screen if screen.ndim == 3 else np.array(palette)[screen]
    return list(np.rot90(colours @ (0x10000, 0x100, 1), settings.turns).tolist())


def _screenshot(game: Game, keys: Sequence[Event], frames: int | None, how: Printing) -> Screen:
    """The picture after `frames`, or else the richest of a short run after the last key."""
    machine, script = game.machine(), Script(keys)
    best, after_keys = machine.shown, script.events[-1].frame + 1 if script.events else 0
    try:
        script.run(machine, after_keys if frames is None else frames)
        start = machine.instructions
        for frame in range(MOST_FRAMES) if frames is None else ():
            enough = FEWEST_INSTRUCTIONS if frame >= USUAL_FRAMES else MOST_INSTRUCTIONS
            if machine.instructions - start >= enough:
                break
            machine.run_frames(1)
            best = max(machine.shown, best, key=_detail)
    except MachineError as error:
        how.warnings.append(f"the run for the screenshot ended early: {error}")
    return max(machine.shown, best, key=_detail)


def _detail(screen: Screen) -> int:
    """The edges between pixels. XOR drawing flickers, and a whole picture has the most."""
    return sum(int(np.count_nonzero(np.diff(screen, axis=axis))) for axis in (0, 1))
