"""`chip8 playtest`: the program plays itself, in search of faults."""

import math
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from chip8.cli import EXIT_INTERRUPTED
from chip8.cli.arguments import file_argument, file_option
from chip8.cli.options import load_game, machine_options
from chip8.cli.output import check_recording_place, report, say, write_new, write_output
from chip8.cli.runs import Progress, mention_disassembly
from chip8.debug.names import ProgramNames
from chip8.debug.playtest import Crash, Playtester, strict
from chip8.debug.playtest.freezes import Freeze
from chip8.debug.playtest.shrink import shrink
from chip8.loading.game import Game
from chip8.loading.settings import Overrides
from chip8.machine.engine import COMPILED
from chip8.storage.recording import Recording
from octo.text import count_of, printable

_DEFAULT_SECONDS = 10
_MOST_FAULTS = 10
_SEARCH_FRAMES, _SEARCH_INSTRUCTIONS = 300_000, 300_000_000  # For --playtest, whichever is less.
_INSTRUCTIONS_PER_UPDATE = 200_000 if COMPILED else 2000  # Between looks at the clock.


@click.command("playtest")
@file_argument
@click.option(
    "--seconds",
    type=click.FloatRange(0, 10**6, min_open=True),
    metavar="N",
    help=f"How long to play.  [default: {_DEFAULT_SECONDS}]",
)
@click.option(
    "--frames",
    type=click.IntRange(1, 2**60),
    metavar="N",
    help="Play so many frames instead. With --seed, that repeats a test exactly.",
)
@file_option("--record", metavar="OUT", help="Save the keys that lead to each fault.")
@machine_options
def command(
    file: str, seconds: float | None, frames: int | None, record: str | None, overrides: Overrides
) -> None:
    """Play FILE with random keys, in search of faults and freezes.

    It exits with 1 if it finds any, and lists the lines that it never reached.
    """
    if seconds and (frames or math.isnan(seconds)):
        raise click.UsageError("give a number of either --seconds or --frames")
    game = load_game(file, overrides)
    game.machine()  # Refuses a ROM that does not fit, by its name.
    if record:
        check_recording_place(Path(record), game.files)
    mention_disassembly(game)
    while True:
        platform = strict(game.settings.platform)
        tester = Playtester(ProgramNames(game.program), platform, game.seed)
        interrupted = _play(tester, frames, seconds or _DEFAULT_SECONDS)
        errors = (crash.error for crash in tester.crashes() if not isinstance(crash.error, Freeze))
        if interrupted or not (larger := next(filter(None, map(game.enlarged, errors)), None)):
            break
        game = larger
        say(game.settings.notice or "")

    faults = 0
    for faults, crash in enumerate(_distinct(tester), 1):
        report(crash.explain(tester.names))
        presses = sum(event.action == "press" for event in crash.playthrough.script.events)
        where = f"In frame {crash.playthrough.frames - 1:,}, after {count_of(presses, 'key')}"
        if record:
            content = Recording(**crash.playthrough._asdict()).to_json()
            if faults == 1:
                write_output(record, content, game.files)
            path = record if faults == 1 else write_new(Path(record), content)
            say(f"{where}; --replay {path} repeats it.\n")
        else:
            say(f"{where}; --record OUT would save that.\n")

    coverage = tester.coverage()
    lines = [
        *coverage.gaps(),
        f"Played {count_of(tester.games, 'game')} on {platform.name}, "
        f"{count_of(math.ceil(tester.frames / platform.frame_rate / 60), 'minute')} in all; "
        f"--seed {game.seed} --frames {tester.frames} repeats them.",
        f"Found {count_of(faults, 'fault') if faults else 'no fault'}, and covered {coverage}.",
    ]
    click.echo(printable("\n".join(lines)))
    if faults or interrupted:
        raise click.exceptions.Exit(1 if faults else EXIT_INTERRUPTED)


def _play(tester: Playtester, frames: int | None, seconds: float = math.inf) -> bool:
    """Play for so many frames, or else seconds. Returns whether the user interrupted it."""
    batch, start, done = _INSTRUCTIONS_PER_UPDATE // tester.platform.ipf + 1, time.monotonic(), 0.0
    with Progress() as progress:
        while done < 1:
            tester.play(min(batch, frames - tester.frames) if frames else batch)
            done = tester.frames / frames if frames else (time.monotonic() - start) / seconds
            if progress.is_due:
                covered, faults = tester.coverage().share, ", with faults" * tester.has_crashed
                progress.show(f"play-testing: {done:.0%} done, {covered:.0%} covered{faults}")
    return progress.interrupted


playtest_option = click.option(
    "--playtest",
    is_flag=True,
    help="Find the keys as `chip8 playtest` does. --frames is then how long it searches.",
)


def runs_asked_for(game: Game, recording: Recording, playtest: bool) -> list[Recording]:
    """The recording, or with --playtest the games that reach all that a play-test reached."""
    if not playtest:
        return [recording]
    given, platform = click.get_current_context().params, recording.platform
    if given["keys"] or given["replay"]:
        raise click.UsageError("--playtest finds its own keys, so it takes no --keys or --replay")
    tester = Playtester(ProgramNames(game.program), platform, recording.seed)
    # Frames and not seconds, so that a seed gives the same answer on any computer.
    frames = given["frames"] or min(_SEARCH_FRAMES, _SEARCH_INSTRUCTIONS // platform.ipf)
    if _play(tester, frames):
        raise KeyboardInterrupt
    faults = (crash for crash in tester.crashes() if not isinstance(crash.error, Freeze))
    crashes = [crash.playthrough for crash in islice(faults, 1)]
    return [Recording(**each._asdict()) for each in (*tester.covering_games(), *crashes)]


def _distinct(tester: Playtester) -> Iterator[Crash]:
    """One mistake, such as a jump into data, can fault in many places. It is reported once."""
    causes: set[int] = set()
    for crash in tester.crashes():
        if len(causes) == _MOST_FAULTS:
            say(f"These are the first {_MOST_FAULTS} faults; there may be more.")
            return
        if isinstance(crash.error, Freeze):
            cause = crash.error.address
        else:
            cause = crash.explain(tester.names).remarks[-1].address
        if cause not in causes:
            causes.add(cause)
            yield shrink(crash)
