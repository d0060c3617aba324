"""`chip8 play`: a game in a window."""

from pathlib import Path
from typing import Any

import click

from chip8.cli.arguments import file_option, files_and_games
from chip8.cli.options import machine_options
from chip8.cli.output import check_recording_place, report, say
from chip8.loading.files.finding import DEFAULT_GAME
from chip8.loading.settings import Overrides
from chip8.player.output.colors import PALETTES


@click.command("play")
@click.argument("file", default=DEFAULT_GAME, shell_complete=files_and_games)
@machine_options
@click.option("--resume", is_flag=True, help="Carry on where the last play of this ROM ended.")
@click.option(
    "--in-place", is_flag=True, help="When FILE is saved, replay the keys so far and carry on."
)
@file_option("--record", type=Path, help="Save the play for `chip8 run --replay`.")
@click.option(
    "--scale",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Start with each low-resolution pixel N wide.",
)
@click.option("--fullscreen", is_flag=True, help="Start in full screen.")
@click.option(
    "--palette",
    type=click.Choice(list(PALETTES), case_sensitive=False),
    help="Colours in place of the game's own.",
)
@click.option(
    "--steady/--no-steady", default=None, help="Hide flicker.  [default: as last set, or on]"
)
@click.option("--fade/--no-fade", default=None, help="Let pixels fade like phosphor.")
@click.option("--keypad", is_flag=True, help="Show a keypad that can be clicked.")
@click.option(
    "--volume", type=click.IntRange(0, 100), metavar="PERCENT", help="[default: as last set, or 70]"
)
@click.option("--mute", is_flag=True, help="Start with the sound off.")
@file_option("--keymap", type=Path, help="Changes to keys and gamepad buttons.")
def command(
    file: str,
    overrides: Overrides,
    resume: bool,
    in_place: bool,
    record: Path | None,
    keymap: Path | None,
    **looks: Any,
) -> None:
    """Play FILE in a window; without FILE, Mini Lights Out.

    A folder, or a ZIP of several games, opens in the library. The keypad is 1234 / QWER / ASDF /
    ZXCV. F1 shows the other keys, and Escape opens the pause menu.
    """
    # Not at the top, where `chip8 --help` would pay for pygame.
    from chip8.cli.inspector import PanelInspector
    from chip8.player.app import Player
    from chip8.player.game.inspection import Host
    from chip8.player.input.keymap import read_keymap
    from chip8.player.preferences import WindowOptions

    options = WindowOptions(keymap=read_keymap(keymap), **looks)
    player = Player(file, overrides, Host(PanelInspector, report, say))
    if record:
        check_recording_place(record, [*player.files, *filter(None, [keymap])])
    if not player.play(options, resume=resume, record=record, in_place=in_place):
        raise click.exceptions.Exit(1)
