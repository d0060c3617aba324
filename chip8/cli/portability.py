"""`chip8 portability`: which platforms run a program alike, and why the others do not."""

import re
from dataclasses import replace

import click

from chip8.cli.options import restart_if_guess_too_small, scripted_run
from chip8.cli.output import say
from chip8.cli.playtest import playtest_option, runs_asked_for
from chip8.cli.profile import run_profiler
from chip8.cli.runs import Progress, explain_end, mention_disassembly
from chip8.debug import machine_code
from chip8.debug.names import ProgramNames
from chip8.debug.portability import check
from chip8.debug.portability.report import failing, report
from chip8.debug.profiler import Profiler
from chip8.loading.game import Game
from chip8.machine.platforms import MAINLINE_PLATFORMS, PLATFORMS, Platform
from chip8.storage.recording import Recording
from octo.errors import InputError
from octo.opcodes import ORIGIN
from octo.text import count_of, printable

_FRAME_COST = 10_000  # To compare a frame takes as long as to run so many instructions.


def _parse_platforms(text: str) -> list[str]:
    names = re.split(r"[,\s]+", text.strip().lower())
    if unknown := [name for name in names if name not in PLATFORMS]:
        raise ValueError(f"{unknown[0]!r:.40} is not one of {', '.join(PLATFORMS)}")
    return names


@click.command("portability")
@scripted_run
@playtest_option
@click.option(
    "--require",
    type=_parse_platforms,
    multiple=True,
    metavar="LIST",
    help="Exit with 1 unless these platforms, as in vip,schip, run it alike.",
)
def command(
    game: Game, recording: Recording, playtest: bool, require: tuple[list[str], ...]
) -> None:
    """Find the quirks that FILE depends on.

    It repeats one run on every platform, at the same speed, and compares what is seen and heard.
    The seed is 0 unless one is given, so that the answer is the same each time.
    """
    given = click.get_current_context().params
    if given["seed"] is None and given["replay"] is None:
        recording = replace(recording, seed=0)
    if recording.frames == 0:
        raise click.UsageError("there is nothing to compare in 0 frames")
    own, required = recording.platform, {name for names in require for name in names}
    if reason := _tie_to_one_machine(game, own):
        click.echo(printable(f"{game.input.name} runs only on {own.name}: {reason}"))
        return _refuse(game, required - {own.name})
    wanted = {*MAINLINE_PLATFORMS, own.name, *required}
    platforms = [each for each in PLATFORMS.values() if each.name in wanted]
    if timed := [each.name for each in platforms if each.counts_cycles]:
        raise click.UsageError(
            f"{timed[0]} keeps a VIP's own time, so it cannot be compared at equal speed; "
            f"take vip in its place, and try `chip8 playtest --platform {timed[0]}`"
        )
    if unlike := [each.name for each in platforms if each.hardware.true_color]:
        raise click.UsageError(f"{unlike[0]} is another machine, which cannot be compared")
    mention_disassembly(game)

    runs = runs_asked_for(game, recording, playtest)
    frames = sum(run.frames for run in runs)
    profiler, progress = Profiler(ProgramNames(game.program)), Progress(frames)
    last, machine, fault = run_profiler(profiler, runs, progress)
    restart_if_guess_too_small(game, fault)
    if fault:
        say(f"it faults on {own.name}, so there is no run to compare the others with")
        explain_end(game, last, machine, fault)
    if progress.interrupted:
        raise KeyboardInterrupt
    if frames * (own.ipf + _FRAME_COST) > 10**8:
        say("comparing the platforms, which takes some 30 runs; Ctrl-C stops")
    starts = ((run.machine(), run.script, run.frames) for run in runs)
    findings = check(platforms, len(recording.rom), starts)

    tuned = " with its own quirks" if own.name in failing(findings) else ""
    games = f"{count_of(len(runs), 'play-tested game')}, in all " if playtest else ""
    heading = (
        f"Compared with {game.input.name} on {own.name}{tuned}: {games}"
        f"{frames:,} frames at {own.ipf:,} instructions each, seed {recording.seed}"
    )
    lines = report(platforms, findings, profiler.coverage())
    click.echo(printable("\n".join([heading, "", *lines])))
    return _refuse(game, required & failing(findings))


def _tie_to_one_machine(game: Game, platform: Platform) -> str | None:
    if platform.counts_cycles and platform.origin != ORIGIN:
        return f"no other platform loads it at 0x{platform.origin:X}, or has its colours"
    if platform.hardware.true_color:
        return "no other platform has its colours, samples or memory"
    names = ProgramNames(game.program)
    calls = machine_code.calls(names, platform)
    return f"it calls machine code, as at {names.cite(min(calls))}" if calls else None


def _refuse(game: Game, platforms: set[str]) -> None:
    if failed := [name for name in PLATFORMS if name in platforms]:
        raise InputError(f"{game.input.name} does not run alike on {', '.join(failed)}")
