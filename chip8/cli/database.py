"""`chip8 database`: the community's list of which ROM needs which settings."""

from pathlib import Path

import click

from chip8.cli.arguments import files
from chip8.cli.output import say
from chip8.loading.settings import database
from chip8.storage.database import stored_path, stored_roms
from octo.text import count_of


@click.group("database", invoke_without_command=True)
@click.pass_context
def command(ctx: click.Context) -> None:
    """Manage the database of settings for known ROMs.

    Without a subcommand, show what is stored.
    """
    if ctx.invoked_subcommand:
        return
    if (roms := stored_roms()) is None:
        click.echo("No database is stored. `chip8 database update` downloads it.")
    else:
        click.echo(_describe(len(roms)))


@command.command()
@click.option("--url", default=database.URL, help="The address of a programs.json.")
def update(url: str) -> None:
    """Download the database. Nothing else uses the network."""
    say(f"stored {_describe(database.download(url, _skipped))}")


@command.command("import")
@click.argument("folder", metavar="DIR", type=Path, shell_complete=files)
def import_(folder: Path) -> None:
    """Take the database from a clone of chip-8/chip-8-database."""
    say(f"stored {_describe(database.import_clone(folder, _skipped))}")


def _skipped(cause: str) -> None:
    say(f"warning: skipped {cause}")


def _describe(count: int) -> str:
    return f"{count_of(count, 'ROM')} in {stored_path()}"
