"""What the commands that run a machine print: its progress, its screen, and why it stopped."""

import os
import sys
import time
from contextlib import AbstractContextManager

import click
import numpy as np
from numpy.typing import NDArray

from chip8.cli.output import report, say
from chip8.loading.game import Game
from chip8.loading.settings import Settings
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.storage.recording import Recording

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.1
_SYMBOLS = ".#+@456789abcdef"  # Off, the first plane, the second, both, and further colours.
_SHADES = ".:-=+*%#"
_COLOR_BOARD_SYMBOLS = "....01234567"  # CHIP-8X: off on any background, and lit in each colour.


class Progress(AbstractContextManager["Progress"]):
    """Shows a long run's progress on a terminal.

    Ctrl-C or `kill` ends the `with` block and sets `interrupted`, so that the command can still
    report what it has so far.
    """

    def __init__(self, frames: int = 1) -> None:
        self.interrupted = False
        self._frames = frames
        self._shown = False
        self._next_time = time.monotonic() + _QUIET_SECONDS

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if self._shown and sys.stderr.isatty():  # A terminal that has been closed is none.
            click.echo("\r\x1b[K", err=True, nl=False)
        self.interrupted = isinstance(error, KeyboardInterrupt | SystemExit)
        return self.interrupted

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._next_time

    def update(self, done: int) -> None:
        if self.is_due:
            self.show(f"frame {done:,} of {self._frames:,} ({done / self._frames:.0%})")

    def show(self, line: str) -> None:
        self._next_time = time.monotonic() + _REFRESH_SECONDS
        if sys.stderr.isatty():
            self._shown = True
            click.echo(f"\r{line}; Ctrl-C stops\x1b[K", err=True, nl=False)


def screen_text(screen: NDArray[np.uint8], settings: Settings) -> str:
    """The screen: in colour on a terminal, and otherwise with a character for each pixel."""
    screen = np.rot90(screen, settings.turns)
    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    if not (sys.stdout.isatty() and unicode) or os.environ.get("NO_COLOR"):
        symbols = _COLOR_BOARD_SYMBOLS if settings.platform.hardware.backgrounds > 1 else _SYMBOLS
        if screen.ndim == 3:  # A picture in true colours has a symbol for each brightness.
            symbols, screen = _SHADES, screen.max(axis=2) // (256 // len(_SHADES))
        return "\n".join("".join(symbols[pixel] for pixel in row) for row in screen.tolist())

    colors = screen if screen.ndim == 3 else np.array(settings.palette)[screen]
    rows = [[";".join(map(str, color)) for color in row] for row in colors.tolist()]
    return "\n".join(
        "".join(
            f"\x1b[38;2;{upper}m\x1b[48;2;{lower}m\N{UPPER HALF BLOCK}"
            for upper, lower in zip(upper_row, lower_row, strict=True)
        )
        + "\x1b[0m"
        for upper_row, lower_row in zip(rows[::2], rows[1::2], strict=True)
    )


def explain_end(
    game: Game, recording: Recording, machine: Machine, fault: MachineError | None
) -> None:
    """Raise the explanation of a fault, or warn of a halt on 0000, which is seldom meant."""
    if machine.dropped_a_call:
        say(
            f"{game.input.name}: warning: calls overflowed the stack, so the oldest were dropped; "
            "--quirk no-full_stack_drops_oldest stops there"
        )
    if not (fault or machine.ran_off):
        return

    # Most runs end well, and the debugger's modules bring the disassembler with them.
    from chip8.debug.names import ProgramNames
    from chip8.debug.timeline import explain_run

    mention_disassembly(game)
    names = ProgramNames(game.program)
    explanation = explain_run(names, [recording.machine()], recording.script, machine, fault)
    if explanation and fault:
        raise explanation
    if explanation:
        report(explanation)


def mention_disassembly(game: Game) -> None:
    """Say, once in a command, that a ROM's line numbers are those of its disassembly."""
    told = click.get_current_context().meta
    if game.input.program is None and not told.get(__name__):
        told[__name__] = True
        say(f"{game.input.name} has no source, so lines and labels are those of `chip8 disasm`")
