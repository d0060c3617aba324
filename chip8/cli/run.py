"""`chip8 run`: a machine without a window."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import click

from chip8.cli import EXIT_INTERRUPTED
from chip8.cli.arguments import file_option
from chip8.cli.info import setting_text
from chip8.cli.options import rehearse, restart_if_guess_too_small, scripted_run
from chip8.cli.output import TEXT, free_name, opened_output, refuse_other_format, say
from chip8.cli.runs import Progress, explain_end, screen_text
from chip8.debug.trace import trace_frame
from chip8.export.capture import MAX_WAV_SECONDS, GifWriter, WavWriter, picture
from chip8.loading.game import Game
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.quirks import QUIRKS, as_number
from chip8.storage.recording import Recording

_INSTRUCTIONS_PER_UPDATE = 2**18  # Between looks at the clock and at Ctrl-C.
_SUFFIXES = {"trace": TEXT, "screenshot": (".png",), "gif": (".gif",), "wav": (".wav",)}


def _parse_poke(text: str) -> tuple[int, int]:
    address, _, value = text.partition("=")
    try:
        return as_number(address, "ADDRESS", range(2**24)), as_number(value, "VALUE", range(256))
    except ValueError as error:
        raise ValueError(f"{error}; give ADDRESS=VALUE, as in 0x1FF=1") from None


@click.command("run")
@scripted_run
@click.option(
    "--poke",
    "pokes",
    type=_parse_poke,
    multiple=True,
    metavar="ADDRESS=VALUE",
    help="Set a byte of memory before the run, as in 0x1FF=1. Repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the final state, not the screen.")
@file_option("--trace", help="Write a line for each instruction.")
@file_option("--screenshot", help="Write the last frame as a PNG.")
@file_option("--gif", help="Record the screen.")
@file_option("--wav", help="Record the sound.")
def command(
    game: Game,
    recording: Recording,
    pokes: Sequence[tuple[int, int]],
    as_json: bool,
    **outputs: str | None,
) -> None:
    """Run FILE without a window, and print the screen."""
    paths = {kind: path for kind, path in outputs.items() if path}
    _check_outputs(paths, as_json, recording)
    # These two are written during the run, and standard output cannot take them back.
    can_restart = "-" not in (paths.get("trace"), paths.get("gif"))
    if not can_restart:
        rehearse(game, recording)
    machine = recording.machine()
    for address, value in pokes:
        if address >= len(machine.memory):
            raise click.UsageError(f"--poke: memory ends at 0x{len(machine.memory) - 1:X}")
        machine.memory[address] = value
    if pokes:  # A fault is explained by running again from the recording's start.
        recording = replace(recording, start=machine.snapshot())
    if "trace" in paths:
        say(_settings_line(machine, recording.seed))
    progress = Progress(recording.frames)
    fault = None

    def final_path(path: Path) -> Path:
        """Keep an unfinished run's output, but never in place of an existing file."""
        if (fault or progress.interrupted) and path.exists():
            partial = free_name(path.with_stem(f"{path.stem}.partial"))
            say(f"{path.name} is as it was; this unfinished run is in {partial.name}")
            return partial
        return path

    with ExitStack() as stack:
        opened = {
            kind: stack.enter_context(opened_output(path, game.files, final_path))
            for kind, path in paths.items()
        }
        writers: list[GifWriter | WavWriter] = []
        if "gif" in opened:
            writers.append(GifWriter(opened["gif"], game.settings))
        if "wav" in opened:
            if paths["wav"] == "-" or not opened["wav"].seekable():
                raise click.UsageError("--wav needs a file, since a WAV starts with its length")
            writers.append(WavWriter(opened["wav"]))
        for writer in writers:
            stack.callback(writer.close)
        try:
            with progress:
                _run(machine, recording, progress, opened.get("trace"), [w.add for w in writers])
        except MachineError as error:
            if can_restart:
                restart_if_guess_too_small(game, error)
            fault = error
        if "screenshot" in opened:
            picture(machine.shown, game.settings).save(opened["screenshot"], "PNG")

    if as_json:
        click.echo(json.dumps(_state(machine, game, fault)))
    elif "-" not in paths.values():
        click.echo(screen_text(machine.shown, game.settings))
    explain_end(game, recording, machine, fault)
    if progress.interrupted:
        say(f"interrupted after {machine.frames:,} frames")
        raise click.exceptions.Exit(EXIT_INTERRUPTED)


def _settings_line(machine: Machine, seed: int) -> str:
    """Whoever compares traces must know these, and the database may have changed any of them."""
    platform = machine.platform
    names = [name for name, quirk in QUIRKS.items() if platform.has(quirk.needs)]
    quirks = (f"{name}={setting_text(name, getattr(platform, name))}" for name in names)
    return f"tracing with platform={platform.name} seed={seed} {' '.join(quirks)}"


def _check_outputs(paths: dict[str, str], as_json: bool, recording: Recording) -> None:
    places = [path if path == "-" else os.path.realpath(path) for path in paths.values()]
    if len(set(places)) < len(places) or (as_json and "-" in places):
        raise click.UsageError("two outputs would go to the same place")
    for kind, path in paths.items():
        refuse_other_format(path, _SUFFIXES[kind], f"--{kind} writes a {_SUFFIXES[kind][0]}")
    if "wav" in paths and recording.frames > MAX_WAV_SECONDS * recording.platform.frame_rate:
        raise click.UsageError(f"a WAV file holds at most {MAX_WAV_SECONDS // 3600} hours")


def _run(
    machine: Machine,
    recording: Recording,
    progress: Progress,
    trace: BinaryIO | None,
    watchers: list[Callable[[Machine], None]],
) -> None:
    done = 0
    while done < recording.frames:
        batch = 1 if trace or watchers else _INSTRUCTIONS_PER_UPDATE // machine.ipf + 1
        count = min(batch, recording.frames - done)
        if trace:
            recording.script.apply(machine)
            trace.writelines(map(str.encode, trace_frame(machine)))
        else:
            recording.script.run(machine, count)
        for watch in watchers:
            watch(machine)
        done += count
        progress.update(done)


def _state(machine: Machine, game: Game, fault: MachineError | None) -> dict[str, object]:
    digits = 1 if machine.picture is None else 2
    return {
        "pc": machine.pc,
        "i": machine.i,
        "v": list(machine.v),
        "delay": machine.delay,
        "sound": machine.sound,
        "stack": machine.stack,
        "frames": machine.frames,
        "instructions": machine.instructions,
        "halted": machine.halted,
        "waiting": machine.waiting,
        "seed": game.seed,
        "fault": fault and str(fault),
        "screen": [
            "".join(f"{pixel:0{digits}x}" for pixel in row) for row in machine.screen.tolist()
        ],
    }
