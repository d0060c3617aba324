"""`chip8 lsp`: the language server."""

import sys
from pathlib import Path

import click

from chip8 import __version__
from chip8.cli.arguments import source_options
from chip8.loading.files import layout_for
from chip8.loading.files.finding import RawInput
from chip8.machine.platforms import PLATFORMS, quirk_notes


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
        raise click.UsageError("an editor starts this command, as docs/editors.md explains")

    def options_for(path: Path) -> dict[str, object]:
        if platform:
            return {"defines": defines, "target": PLATFORMS[platform]}
        return {"defines": defines, **layout_for(RawInput(str(path), path, b""), None, None, None)}

    from octo.server import serve  # `chip8 --help` need not wait for pygls.

    sys.setswitchinterval(0.001)  # Or the working thread would hold up the reading of messages.
    serve(__version__, options_for, quirk_notes)
