"""`chip8 profile`: where the instructions go."""

import click

from chip8.cli import EXIT_INTERRUPTED
from chip8.cli.arguments import top_option
from chip8.cli.options import restart_if_guess_too_small, scripted_run
from chip8.cli.output import say
from chip8.cli.playtest import playtest_option, runs_asked_for
from chip8.cli.runs import Progress, explain_end, mention_disassembly
from chip8.debug.names import ProgramNames
from chip8.debug.profiler import Profiler
from chip8.loading.game import Game
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.storage.recording import Recording
from octo.text import printable


@click.command("profile")
@scripted_run
@playtest_option
@top_option
def command(game: Game, recording: Recording, playtest: bool, top: int) -> None:
    """Count FILE's instructions by subroutine, line and frame.

    With --platform cosmac it counts machine cycles, which shows what a real VIP can do in a frame.
    """
    mention_disassembly(game)
    runs = runs_asked_for(game, recording, playtest)
    if playtest:
        say(f"these are the games of a play-test with --seed {recording.seed}")
    profiler = Profiler(ProgramNames(game.program))
    progress = Progress(sum(run.frames for run in runs))
    last, machine, fault = run_profiler(profiler, runs, progress)
    restart_if_guess_too_small(game, fault)
    click.echo(printable("\n".join(profiler.report(top))))
    explain_end(game, last, machine, fault)
    if progress.interrupted:
        say(f"interrupted after {profiler.frames:,} frames")
        raise click.exceptions.Exit(EXIT_INTERRUPTED)
    if machine.waiting and not (playtest or recording.script.events):
        say("the program is waiting for a key; give it some with --playtest, --keys or --replay")


def run_profiler(
    profiler: Profiler, runs: list[Recording], progress: Progress
) -> tuple[Recording, Machine, MachineError | None]:
    """Returns the last run that it began, the machine at its end, and its fault."""
    run, machine = runs[0], runs[0].machine()
    with progress:
        for run in runs:
            machine = run.machine()
            profiler.begin(machine)
            for _ in range(run.frames):
                run.script.apply(machine)
                try:
                    profiler.run_frame(machine)
                except MachineError as error:
                    return run, machine, error
                progress.update(profiler.frames)
    return run, machine, None
