"""`chip8 disasm`: a ROM as Octo source."""

import click

from chip8.cli.arguments import file_argument, output_option
from chip8.cli.asm.product import warn_of_outside_files
from chip8.cli.options import machine_options
from chip8.cli.output import (
    TEXT,
    force_option,
    refuse_other_format,
    refuse_to_replace_source,
    say,
    write_output,
)
from chip8.loading.files.kinds import SOURCE_SUFFIXES
from chip8.loading.game import load
from chip8.loading.settings import Overrides
from octo.disassembler import disassemble


@click.command("disasm")
@file_argument
@output_option(default="-", help="Write the source to this file.")
@force_option
@machine_options
def command(file: str, output: str, force: bool, overrides: Overrides) -> None:
    """Print Octo source that assembles to the same bytes as FILE.

    The platform decides where the program loads, and what the opcodes of a variant mean.
    """
    refuse_other_format(output, (*SOURCE_SUFFIXES, *TEXT), "disasm writes Octo source (.8o)")
    game = load(file, overrides)
    if not force:
        refuse_to_replace_source(output)
    for note in game.input.notes:
        say(note)
    platform = game.settings.platform
    origin = game.input.origin or platform.origin
    source = disassemble(game.input.rom, origin=origin, extensions=platform.extensions)
    write_output(output, source, game.files)
    warn_of_outside_files(game.input)
