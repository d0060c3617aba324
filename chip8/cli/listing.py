"""`chip8 listing`: a program as hex to key in, or as a manual around that hex."""

from dataclasses import replace
from pathlib import Path

import click

from chip8.cli.arguments import file_argument, output_option
from chip8.cli.asm.product import warn_of_outside_files
from chip8.cli.options import load_game, machine_options
from chip8.cli.output import TEXT, refuse_other_format, refuse_to_overwrite, say, write_output
from chip8.loading.game import load
from chip8.loading.settings import Overrides
from chip8.machine.script import Event, parse_keys
from octo.listing import LAYOUTS, format_listing


@click.command("listing")
@file_argument
@output_option(default="-", help="Write to this file: a .pdf is a manual.")
@click.option(
    "--layout",
    type=click.Choice(LAYOUTS, case_sensitive=False),
    default=LAYOUTS[0],
    show_default=True,
    help="Words with labels and remarks; bare words in four columns; or eight bytes a row.",
)
@click.option("--checksums", is_flag=True, help="Add a check value to each line.")
@click.option("--no-listing", is_flag=True, help="Print only the manual's article.")
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The manual's page size.",
)
@click.option(
    "--frames",
    type=click.IntRange(0, 1_000_000),
    metavar="N",
    help="Take the picture of play after N frames.  [default: the richest picture]",
)
@click.option(
    "--keys",
    type=parse_keys,
    default="",
    metavar="LIST",
    help="Keys to press before that picture, as for `chip8 run`: 5@60,a@90-120.",
)
@machine_options
def command(
    file: str,
    output: str,
    layout: str,
    checksums: bool,
    no_listing: bool,
    paper: str,
    frames: int | None,
    keys: list[Event],
    overrides: Overrides,
) -> None:
    """Print FILE as a VIPER-style listing, or typeset its manual.

    --no-listing, --paper, --frames and --keys concern only the manual, whose pictures come from a
    run of FILE.
    """
    refuse_other_format(output, (*TEXT, ".hex", ".pdf"), "listing writes text or a .pdf")
    if Path(output).suffix.lower() != ".pdf":
        if no_listing:
            raise click.UsageError("--no-listing leaves only the article, so OUT must end in .pdf")
        game = load(file, overrides)
        for note in game.input.notes:
            say(note)
        write_output(output, format_listing(game.program, layout, checksums=checksums), game.files)
        warn_of_outside_files(game.input)
        return

    from chip8.export.manual import manual_for  # Only now, as these bring ReportLab.
    from octo.listing.manual import Printing

    game = replace(load_game(file, overrides), seed=overrides.seed or 0)  # The same file each time.
    refuse_to_overwrite(output, game.files)
    how = Printing(None if no_listing else layout, checksums, paper, warnings=[])
    write_output(output, manual_for(game, keys, frames, how), game.files)
    for warning in how.warnings:
        say(f"{game.input.name}: warning: {warning}")
    warn_of_outside_files(game.input, game.settings.files)
    say(game.settings.word_origins)
