"""`chip8 lsp`: the language server."""

import sys

import click

from chip8 import __version__
from chip8.cli.options import source_options
from chip8.machine.platforms import PLATFORMS


@click.command("lsp")
@click.option(
    "--platform",
    type=click.Choice(list(PLATFORMS), case_sensitive=False),
    help="Mark what this platform lacks.",
)
@source_options
def command(platform: str | None, defines: tuple[str, ...]) -> None:
    """Serve an editor with errors, navigation and completion.

    The editor starts this command, and speaks the Language Server Protocol on standard input and
    output.
    """
    if sys.stdin.isatty():
        raise click.UsageError(
            "an editor starts this command; docs/editors.md tells how to set it up"
        )

    from octo.server import serve  # `chip8 --help` need not wait for pygls.

    serve(__version__, defines, PLATFORMS[platform] if platform else None)
