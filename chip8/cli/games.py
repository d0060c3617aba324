"""`chip8 games`: the bundled games."""

import click

from chip8.loading.files.finding import bundled_games
from chip8.loading.settings.options import read_options


@click.command("games")
def command() -> None:
    """List the bundled games. Every command takes their names as FILE."""
    games = bundled_games()
    width = max(map(len, games))
    for name, source in games.items():
        options = read_options(source.with_suffix(".json"), name)
        click.echo(f"{name:{width}}  {options.presentation['description']}")
