"""`chip8 lsp`: the language server."""

import sys
from pathlib import Path

import click

from chip8 import __version__
from chip8.cli.arguments import platform_option, source_options
from chip8.loading.files import assembler_options
from chip8.loading.files.finding import RawInput
from chip8.machine.platforms import quirk_notes


@click.command("lsp")
@platform_option(help="Mark what this platform lacks.")
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Some editors add this; it is the default."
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
        raw = RawInput(str(path), path, b"")
        return {"defines": defines, **assembler_options(raw, platform, None, None)}

    from octo.server import serve  # `chip8 --help` need not wait for pygls.

    sys.setswitchinterval(0.001)  # Or the working thread would hold up the reading of messages.
    if not serve(__version__, options_for, quirk_notes):
        sys.exit(1)
