"""The report at the end of a scripted run that went wrong."""

import click

from chip8.cli.output import report, say
from chip8.loading.game import Game
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.storage.recording import Recording


def explain_end(
    game: Game, recording: Recording, machine: Machine, fault: MachineError | None
) -> None:
    """Raise the explanation of a fault, or warn of a halt on 0000, which is seldom meant."""
    if not (fault or machine.ran_off):
        return

    # Only now, as most runs end well.
    from chip8.debug.timeline import explain_run

    mention_disassembly(game)
    explanation = explain_run(game.program, recording.machine(), recording.script, machine, fault)
    if explanation and fault:
        raise explanation
    if explanation:
        report(explanation)


def mention_disassembly(game: Game) -> None:
    """Once in a command."""
    told = click.get_current_context().meta
    if game.input.program is None and not told.get(__name__):
        told[__name__] = True
        say(f"{game.input.name} has no source, so lines and labels are those of `chip8 disasm`")
