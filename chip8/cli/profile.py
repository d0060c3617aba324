"""`chip8 profile`: where the instructions go."""

import click

from chip8.cli import EXIT_INTERRUPTED
from chip8.cli.faults import explain_end, mention_disassembly
from chip8.cli.options import scripted_run
from chip8.cli.output import say
from chip8.cli.progress import Progress
from chip8.debug.names import ProgramNames
from chip8.debug.profiler import Profiler
from chip8.loading.game import Game
from chip8.machine.faults import MachineError
from chip8.storage.recording import Recording
from octo.text import printable


@click.command("profile")
@scripted_run
@click.option(
    "--top",
    type=click.IntRange(1),
    default=15,
    metavar="N",
    help="Rows in each table.",
    show_default=True,
)
def command(game: Game, recording: Recording, top: int) -> None:
    """Count FILE's instructions by subroutine, line and frame."""
    mention_disassembly(game)
    profiler = Profiler(ProgramNames(game.program), recording.machine(), recording.script)
    progress = Progress(recording.frames)
    fault = run_profiler(profiler, recording.frames, progress)
    click.echo(printable("\n".join(profiler.finish().report(top))))
    explain_end(game, recording, profiler.machine, fault)
    if progress.interrupted:
        say(f"interrupted after {profiler.frames:,} frames")
        raise click.exceptions.Exit(EXIT_INTERRUPTED)
    if profiler.machine.waiting and not recording.script.events:
        say("the program is waiting for a key; give it some with --keys or --replay")


def run_profiler(profiler: Profiler, frames: int, progress: Progress) -> MachineError | None:
    try:
        with progress:
            while profiler.frames < frames and not progress.interrupted:
                profiler.run_frame()
                progress.update(profiler.frames)
    except MachineError as error:
        return error
    return None
