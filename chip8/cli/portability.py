"""`chip8 portability`: which platforms run a program alike, and why the others do not."""

import re
from dataclasses import replace

import click

from chip8.cli.faults import explain_end, mention_disassembly
from chip8.cli.options import Parsed, scripted_run
from chip8.cli.output import say
from chip8.cli.profile import run_profiler
from chip8.cli.progress import Progress
from chip8.debug.names import ProgramNames
from chip8.debug.portability.check import check
from chip8.debug.portability.report import failing, report
from chip8.debug.profiler import Profiler
from chip8.loading.game import Game
from chip8.machine.platforms import UNTIMED_PLATFORMS
from chip8.storage.recording import Recording
from octo.errors import InputError
from octo.text import printable


def _parse_platforms(text: str) -> list[str]:
    names = re.split(r"[,\s]+", text.strip().lower())
    if unknown := [name for name in names if name not in UNTIMED_PLATFORMS]:
        raise ValueError(f"{unknown[0]!r:.40} is not one of {', '.join(UNTIMED_PLATFORMS)}")
    return names


@click.command("portability")
@scripted_run
@click.option(
    "--require",
    type=Parsed(_parse_platforms),
    multiple=True,
    metavar="LIST",
    help="Exit with 1 unless these platforms, as in vip,schip, run it alike.",
)
def command(game: Game, recording: Recording, require: tuple[list[str], ...]) -> None:
    """Find the quirks that FILE depends on.

    It repeats one run on every platform, at the same speed, and compares what is seen and heard.
    The seed is 0 unless one is given, so that the answer is the same each time.
    """
    given = click.get_current_context().params
    if given["seed"] is None and given["replay"] is None:
        recording = replace(recording, seed=0)
    if recording.frames == 0:
        raise click.UsageError("there is nothing to compare in 0 frames")
    mention_disassembly(game)

    profiler = Profiler(ProgramNames(game.program), recording.machine(), recording.script)
    progress = Progress(recording.frames)
    if fault := run_profiler(profiler, recording.frames, progress):
        say(
            f"it faults on {recording.platform.name}, so there is no run to compare the others with"
        )
        explain_end(game, recording, profiler.machine, fault)
    if progress.interrupted:
        raise KeyboardInterrupt
    if recording.frames * recording.platform.ipf > 10**8:
        say("comparing the platforms, which takes some 30 runs; Ctrl-C stops")
    findings = check(recording.machine(), len(recording.rom), recording.script, recording.frames)

    own = recording.platform
    tuned = " with its own quirks" if own.name in failing(findings) else ""
    heading = (
        f"Compared with {game.input.name} on {own.name}{tuned}: "
        f"{recording.frames:,} frames at {own.ipf:,} instructions each, seed {recording.seed}"
    )
    click.echo(printable("\n".join([heading, "", *report(findings, profiler.finish())])))
    required = {name for names in require for name in names}
    if failed := [name for name in UNTIMED_PLATFORMS if name in required & failing(findings)]:
        raise InputError(f"{game.input.name} does not run alike on {', '.join(failed)}")
