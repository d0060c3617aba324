"""`chip8 dap`: the debug adapter."""

import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from chip8.cli import debug
from chip8.cli.debug.session import Session, load_run
from chip8.debug.adapter import Adapter
from chip8.debug.adapter.inspection import Json
from octo.errors import InputError


@click.command("dap")
def command() -> None:
    """Let an editor debug a program, forwards and backwards.

    The editor starts this command, and speaks the Debug Adapter Protocol on standard input and
    output.
    """
    if sys.stdin.isatty():
        raise click.UsageError("an editor starts this command, as docs/editors.md explains")

    # Neovim sends this as it disconnects, and complains if that spoils the exit status.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def launch(arguments: Json) -> Session:
        try:
            options = _debug_options(arguments)
            session = sessions.enter_context(Session(*load_run(options), options, sys.maxsize))
        except click.ClickException as error:
            raise InputError(error.format_message()) from None
        session.is_wanted = adapter.must_interrupt
        if arguments.get("window", True):
            session.open_window()
        return session

    adapter = Adapter(sys.stdout.buffer, launch)
    with ExitStack() as sessions:
        # Not sys.stdin: Python aborts at exit if another thread is still reading from that.
        adapter.serve(open(sys.stdin.fileno(), "rb", closefd=False))  # noqa: SIM115


def _debug_options(arguments: Json) -> Json:
    """Read a launch request as `chip8 debug ARGS PROGRAM`, run in the program's folder."""
    if not arguments.get("program"):
        raise InputError('the launch configuration needs a "program"')
    program = Path(arguments["program"])
    if program.is_file():
        os.chdir(program.parent)
        program = Path(program.name)
    words = [*arguments.get("args", ()), "--", "./-" if str(program) == "-" else str(program)]
    return debug.command.make_context("debug", words, help_option_names=[]).params
