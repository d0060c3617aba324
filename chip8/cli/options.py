"""The options that every command which runs a machine shares."""

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from chip8.cli.arguments import file_argument, file_option, platform_option, source_options
from chip8.cli.output import say
from chip8.loading.game import Game, load, load_replay
from chip8.loading.settings import Overrides
from chip8.loading.settings.options import parse_quirk
from chip8.machine.faults import MachineError
from chip8.machine.platforms import MAX_IPF
from chip8.machine.quirks import as_number
from chip8.machine.script import Event, Script, parse_keys
from chip8.storage.recording import Recording

DEFAULT_FRAMES = 600

Result = TypeVar("Result")
Command = Callable[..., Result]


class SmallGuessError(Exception):
    """Holds the game on a larger platform, for `scripted_run` to start the command again."""


def restart_if_guess_too_small(game: Game, fault: MachineError | None) -> None:
    if larger := game.enlarged(fault):
        raise SmallGuessError(larger)


def rehearse(game: Game, recording: Recording) -> None:
    """For a command that cannot start again later: first play the run's opening unseen."""
    if game.settings.guessed:
        try:
            recording.script.run(recording.machine(), min(recording.frames, DEFAULT_FRAMES))
        except MachineError as fault:
            restart_if_guess_too_small(game, fault)


def machine_options(command: Command[Result]) -> Command[Result]:
    """Adds --platform, --ipf, --quirk, --seed, --options and -D, and passes them as `overrides`."""

    @platform_option(help="The interpreter to behave like.")
    @click.option(
        "--ipf", type=click.IntRange(1, MAX_IPF), metavar="N", help="Instructions per frame."
    )
    @click.option(
        "--quirk",
        "quirks",
        type=parse_quirk,
        multiple=True,
        metavar="NAME[=VALUE]",
        help="Override one behaviour, as in sprites_wrap=no. `chip8 info` lists them. Repeatable.",
    )
    @click.option(
        "--seed",
        type=lambda text: as_number(text, "the seed", range(2**32)),
        metavar="N",
        help="Seed for random numbers, to repeat a run.",
    )
    @file_option(
        "--options", "options_file", type=Path, help="Settings in Octo's JSON or c-octo's .octo.rc."
    )
    @source_options
    @functools.wraps(command)
    def with_overrides(
        ipf: int | None, quirks: tuple[dict[str, Any], ...], **others: Any
    ) -> Result:
        fields = {name: value for quirk in quirks for name, value in quirk.items()}
        if ipf:
            fields["ipf"] = ipf
        given = {name: others.pop(name) for name in ("platform", "seed", "options_file", "defines")}
        return command(overrides=Overrides(fields=fields, **given), **others)

    return with_overrides


def load_game(file: str, overrides: Overrides) -> Game:
    """Load FILE, and say so if its settings are a guess."""
    game = load(file, overrides)
    if game.settings.notice:
        say(game.settings.notice)
    return game


def scripted_run(command: Command[Result]) -> Command[Result]:
    """Adds FILE, --frames, --keys, --replay and the machine options, for a run without a player.

    Passes the loaded `game`, and as `recording` the run that was asked for.
    """

    @file_argument
    @click.option(
        "--frames",
        type=click.IntRange(0, 2**60),
        metavar="N",
        help=f"How many frames to run.  [default: a recording's length, else {DEFAULT_FRAMES}]",
    )
    @click.option(
        "--keys",
        type=parse_keys,
        default="",
        metavar="LIST",
        help="5@60,a@90-120 taps key 5 at frame 60, and holds A from frame 90 to 120.",
    )
    @file_option(
        "--replay", type=Path, metavar="RECORDING", help="Repeat a `chip8 play --record` game."
    )
    @machine_options
    @functools.wraps(command)
    def with_recording(
        file: str,
        frames: int | None,
        keys: list[Event],
        replay: Path | None,
        overrides: Overrides,
        **others: Any,
    ) -> Result:
        if replay:
            game, recording = load_replay(file, overrides, replay)
        else:
            game = load(file, overrides)
            rom, platform = game.input.rom, game.settings.platform
            recording = Recording(rom=rom, platform=platform, seed=game.seed, frames=DEFAULT_FRAMES)
        if game.settings.notice:
            say(game.settings.notice)
        game.machine()  # Refuses a ROM that does not fit, by its name.
        recording = replace(
            recording,
            frames=recording.frames if frames is None else frames,
            script=Script([*recording.script.events, *keys]),
        )
        while True:
            try:
                return command(game=game, recording=recording, **others)
            except SmallGuessError as error:
                [game] = error.args
                recording = recording.moved_to(game.settings.platform)
                say(game.settings.notice or "")

    return with_recording
