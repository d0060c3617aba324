"""`chip8 doctor`: the bugs in someone else's emulator."""

import codecs
import io
import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

import click

from chip8.cli import EXIT_INTERRUPTED
from chip8.cli.arguments import file_option, files, files_and_games
from chip8.cli.runs import Progress
from chip8.doctor.examination import examine
from chip8.doctor.log import follow
from chip8.doctor.protocol import LONGEST_LINE
from chip8.doctor.reference import EXAMINABLE, Report, differing_quirks
from chip8.loading.files import read_input
from chip8.machine.platforms import MAINLINE_PLATFORMS, XO_CHIP, Platform
from chip8.machine.quirks import QUIRKS
from octo.errors import InputError
from octo.text import count_of, printable


@click.command("doctor", context_settings={"allow_interspersed_args": False})
@click.argument("emulator", nargs=-1, metavar="-- COMMAND...", shell_complete=files)
@click.option(
    "--platform",
    type=click.Choice(list(EXAMINABLE), case_sensitive=False),
    default="chip8",
    help="Examine this platform's instructions.  [default: chip8]",
)
@file_option("--rom", shell_complete=files_and_games, help="The game in --log.")
@file_option("--log", metavar="LOG", help="Follow this log of --rom.")
@click.option(
    "--timeout",
    type=click.IntRange(1, 3600),
    default=3,
    metavar="SECONDS",
    help="How long an answer may take.  [default: 3]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as one object.")
def command(
    emulator: Sequence[str], platform: str, rom: str, log: str, timeout: int, as_json: bool
) -> None:
    """Find the bugs in your own emulator.

    \b
    COMMAND starts it, and it reads these lines from standard input:
      load PATH  start afresh, with that ROM at 0x200
      step       run one instruction
      tick       count the timers down once
      keys 0021  hold the keys of this hexadecimal mask, and release the others
      state      print `=`, then pc, i and v0 to vF in hexadecimal, and flush
      screen     print `= ` and a digit for each pixel, row by row, and flush

    A log has the line of `state` before each instruction.
    """
    if bool(rom) != bool(log) or bool(log) == bool(emulator):
        raise click.UsageError(
            "give either `-- COMMAND` to start your emulator, or --rom and --log"
        )
    if log and platform not in MAINLINE_PLATFORMS:
        raise click.UsageError(f"a log of {platform} cannot be followed; use `-- COMMAND`")
    examined = EXAMINABLE[platform]
    with Progress() as progress:
        if log:
            if len((found := read_input(rom)).rom) > XO_CHIP.capacity:
                raise InputError(f"{found.name}: a ROM has at most {XO_CHIP.capacity:,} bytes")
            report = follow(found.rom, _read_log(log, progress), log)
        else:
            report = examine(emulator, examined, timeout, progress.show)
    if progress.interrupted:
        raise click.exceptions.Exit(EXIT_INTERRUPTED)
    matches = _matches(report, examined)
    if as_json:
        quirks = {name: report.quirks.get(name) for name in QUIRKS}
        names = [one.name for one in matches]
        click.echo(json.dumps(vars(report) | {"quirks": quirks, "platforms": names}))
    else:
        click.echo(printable("\n\n".join(_paragraphs(report, matches, "step" if log else "probe"))))
    raise click.exceptions.Exit(1 if report.bugs else 0)


def _read_log(path: str, progress: Progress) -> Iterator[str]:
    with click.open_file(path, "rb") as file:
        stream = io.BufferedReader(cast(io.RawIOBase, file))
        is_wide = stream.peek(2).startswith(codecs.BOM_UTF16_LE)  # As PowerShell's > writes it.
        text = io.TextIOWrapper(stream, "utf-16" if is_wide else "utf-8-sig", "replace")
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), "")):
            if number % 4096 == 0 and progress.is_due:
                progress.show(f"line {number:,}")
            yield line


def _matches(report: Report, examined: Platform) -> list[Platform]:
    """The platforms that agree in the quirks that games are catalogued by, the nearest first."""
    major = {name: value for name, value in report.quirks.items() if QUIRKS[name].known_as}
    named = MAINLINE_PLATFORMS | {examined.name: examined}
    able = [one for one in named.values() if one.extensions >= examined.extensions]
    able.sort(key=lambda one: len(differing_quirks(report.quirks, one)))
    matches = [platform for platform in able if not differing_quirks(major, platform)]
    if not matches:
        nearest = min(able, key=lambda one: len(differing_quirks(major, one)))
        changes = [QUIRKS[q].effect(getattr(nearest, q)) for q in differing_quirks(major, nearest)]
        report.warnings.append(
            "no usual platform has this mixture of quirks, so games written for any of them may go "
            f"wrong. The nearest is {nearest.name}, where {'; and '.join(changes)}"
        )
    return matches if major else []


def _paragraphs(report: Report, matches: list[Platform], unit: str) -> Iterator[str]:
    missing = [bug for bug in report.bugs if bug["kind"] == "missing"]
    for bug in [bug for bug in report.bugs if bug not in missing] + missing[:1]:
        yield "Write next: " * (bug in missing) + bug["message"].replace("\n", "\n  ")
    if missing[1:]:
        yield f"After that, write or repair: {' '.join(bug['opcode'] for bug in missing[1:])}"
    if report.unexamined:
        yield f"Not examined in full until those work: {' '.join(report.unexamined)}"
    found = {name: report.quirks[name] for name in QUIRKS if name in report.quirks}
    if found:
        lines = [f"{name:27}{QUIRKS[name].effect(value)}" for name, value in found.items()]
        yield "\n  ".join(["Quirks, which are choices and no bugs:", *lines])
    if matches:
        names = []
        for platform in matches:
            others = ", ".join(differing_quirks(found, platform))
            names.append(platform.name + f" (apart from {others})" * bool(others))
        yield f"They match {', '.join(names)}."
    yield from (f"Warning: {warning}." for warning in report.warnings)
    bugs = count_of(len(report.bugs), "bug") if report.bugs else "No bugs"
    yield f"{bugs} found in {count_of(report.checked, unit)}."
