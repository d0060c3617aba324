"""The `chip8` command. Each subcommand is the `command` of the module with its name."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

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

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        prepare_streams()
        with _without_tracebacks(ctx):  # --version and --help print here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _without_tracebacks(ctx):
            return super().invoke(ctx)


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"chip8.cli.{name}").command
    return command


@contextmanager
def _without_tracebacks(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        report(error)
        ctx.exit(1)
    except OSError as error:
        if not _is_closed_pipe(error):  # That only means that `head`, say, has read enough.
            place = f"{error.filename}: " if error.filename else ""
            report(InputError(f"{place}{error.strerror or error}"))
        _drop_unwritable_output()
        ctx.exit(1)
    except KeyboardInterrupt:
        ctx.exit(EXIT_INTERRUPTED)


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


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
