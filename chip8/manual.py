"""A game's manual. `octo.listing.manual` typesets it; here is all that takes a machine to learn."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from chip8.loading.game import Game
from chip8.machine.faults import MachineError
from chip8.machine.platforms import INSTRUCTION_SETS, PLATFORMS
from chip8.machine.script import Script
from octo.article import read_article
from octo.disassembler import reachable
from octo.listing.manual import Needs, make_manual
from octo.opcodes import ORIGIN, decode

# The screenshot is the richest picture of a short run. A slow program is given more frames to
# draw it, and one that works very hard fewer.
USUAL_FRAMES, MOST_FRAMES = 300, 1800
FEWEST_INSTRUCTIONS, MOST_INSTRUCTIONS = 30_000, 1_000_000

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
    source = next(iter(game.program.sources.values())) if game.input.program else ""
    name = game.settings.title.strip("<>-") or "untitled"
    screen = _screenshot(game, script, frames, warn)
    words = _opcode_words(game)
    return make_manual(
        game.program,
        read_article(source, name, game.settings.about.description),
        Needs(_instruction_set(words), _runs_on_vip(game, words), game.settings.platform.ipf),
        np.rot90(screen, game.settings.turns).tolist() if screen.any() else None,
        layout=layout,
        checksums=checksums,
        paper=paper,
    )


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
    if not best.any():
        warn("no screenshot, as the screen is blank; try --keys")
    return best


def _detail(screen: Screen) -> int:
    """The edges between pixels. XOR drawing flickers, and a whole picture has the most."""
    return sum(int(np.count_nonzero(np.diff(screen, axis=axis))) for axis in (0, 1))


def _opcode_words(game: Game) -> set[int]:
    rom = game.input.rom
    words = set(reachable(rom).values())
    for statement in game.input.program.statements if game.input.program else ():
        if statement.is_code and statement.address >= ORIGIN:
            offset = statement.address - ORIGIN
            words.add(int.from_bytes(rom[offset : offset + 2]))
    return words


def _instruction_set(words: set[int]) -> str:
    needed = {opcode.extension for word in words if (opcode := decode(word))}
    return next(name for name, extensions in INSTRUCTION_SETS.items() if needed <= extensions)


def _runs_on_vip(game: Game, words: set[int]) -> bool:
    """It fits, and has no instruction that a VIP lacks or that its own platform runs otherwise."""
    vip, platform = PLATFORMS["vip"], game.settings.platform

    def differs(word: int) -> bool:
        x, y = word >> 8 & 0xF, word >> 4 & 0xF
        if word & 0xF00F in (0x8006, 0x800E):
            return platform.shifts_in_place and x != y
        if word & 0xF0FF in (0xF055, 0xF065):
            return platform.load_store_advance != vip.load_store_advance
        if word & 0xF00F == 0xD000:
            return platform.lores_big_sprite != vip.lores_big_sprite
        return word >> 12 == 0xB and platform.jump_adds_vx and x != 0

    fits = len(game.input.rom) <= vip.max_rom_size
    return fits and _instruction_set(words) == vip.instruction_set and not any(map(differs, words))
