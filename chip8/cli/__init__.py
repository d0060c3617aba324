"""The `chip8` command. Each subcommand is the `command` of the module with its name."""

import errno
import os
import sys
from importlib import import_module
from typing import Any

import click

from chip8 import __version__
from chip8.cli.output import prepare_streams, report
from octo.errors import InputError

# The commands under each heading of --help.
SECTIONS = {
    "Play": ("play", "games", "info", "database"),
    "Write": ("new", "asm", "size", "debug", "playtest", "profile", "portability", "lsp", "dap"),
    "Study a ROM, or check your own emulator": ("doctor", "run", "disasm"),
    "For a COSMAC VIP": ("listing", "typein"),
}
COMMANDS = [name for names in SECTIONS.values() for name in names]
EXIT_INTERRUPTED = 130


class Commands(click.Group):
    """Imports only the subcommand that is asked for: start-up is most of an `asm` run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in SECTIONS.items():
            rows = [(name.ljust(width), _load(name).get_short_help_str(100)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Errors end in a message and never a traceback. Click itself ends quietly on EPIPE."""
        prepare_streams()
        try:
            return super().main(*args, **kwargs)
        except InputError as error:
            report(error)
        except OSError as error:
            is_closed_pipe = sys.platform == "win32" and error.errno == errno.EINVAL
            if error.filename or not is_closed_pipe:
                place = f"{error.filename}: " if error.filename else ""
                report(InputError(f"{place}{error.strerror or error}"))
            _drop_unwritable_output()
        sys.exit(1)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # Click would print "Aborted!", and exit with 1.
            ctx.exit(EXIT_INTERRUPTED)


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"chip8.cli.{name}").command
    return command


def _drop_unwritable_output() -> None:
    """Otherwise Python would try to write it again as it exits, and print that error too."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _version(_: click.Context) -> str:
    from chip8.machine.engine import describe_core

    return f"chip8 {__version__} ({describe_core()})"


@click.group("chip8", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.custom_version_option(_version, help="Show the version, and whether the core is compiled.")
def main() -> None:
    """Assemble, play, list and debug CHIP-8, SUPER-CHIP and XO-CHIP programs.

    FILE is an Octo source, a ROM, anything that asm writes, a ZIP, - for standard input, or a
    bundled game's name.
    """
