"""Thumbnails for the library, made by running each game in a process of its own.

A thread would have to share the interpreter with the drawing, and scrolling would stutter.
"""

import multiprocessing
import os
import signal
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from multiprocessing.connection import Connection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chip8.loading.game import Game, load
from chip8.loading.settings import Overrides
from chip8.loading.settings.about import About
from chip8.machine.faults import MachineError
from chip8.machine.platforms import Platform
from chip8.machine.robot import Demo
from chip8.player.game.pacing import instructions_in
from chip8.player.output.colors import picture_of, recolored
from chip8.player.view.scene import Picture
from chip8.storage.preferences import read_choices
from octo.errors import AssemblyError, InputError

_FRAMES_PER_LOOK = 30
_LOOKS_WITHOUT_KEYS, _LOOKS = 10, 80
_MILLISECONDS_PER_LOOK = 10
_ENOUGH_DETAIL = 60  # Edges in a picture. With fewer, a key may be needed to get the game going.
_MOST_JOBS = 4  # With more under way, what scrolls into view would wait its turn.


class Preview(NamedTuple):
    about: About
    platform: Platform | None = None
    picture: Picture | None = None
    problem: str = ""  # Why it cannot run.
    is_guessed: bool = False
    checksum: tuple[int, int] | None = None  # The ROM's size and CRC-32.


def preview_of(file: str) -> Preview:
    try:
        game = load(file, Overrides(remembered=read_choices))
        game.machine()  # Refuses a ROM that does not fit.
    except InputError as error:
        return Preview(About.from_name(file), problem=error_in_words(error, file))
    except OSError as error:
        return Preview(About.from_name(file), problem=f"Cannot read it: {error.strerror}")
    about = replace(game.settings.about, instructions="")
    settings, checksum = game.settings, (len(game.input.rom), zlib.crc32(game.input.rom))
    return Preview(about, settings.platform, *_best_picture(game), settings.guessed, checksum)


def _best_picture(game: Game) -> tuple[Picture | None, str]:
    """The most detailed picture of the first seconds, or the fault that came before any key."""
    demo = Demo(game.input.rom, game.settings.platform, _LOOKS_WITHOUT_KEYS * _FRAMES_PER_LOOK)
    best = demo.machine.shown
    for look in range(1, _LOOKS + 1):
        demo.play(_FRAMES_PER_LOOK, instructions_in(_MILLISECONDS_PER_LOOK))
        if demo.fault and look <= _LOOKS_WITHOUT_KEYS:
            return None, fault_in_words(demo.fault)
        screen = demo.machine.shown
        if _detail(screen) > _detail(best):
            best = screen  # It may still be drawing.
        elif look >= _LOOKS_WITHOUT_KEYS and _detail(best) >= _ENOUGH_DETAIL:
            break
    return picture_of(best, recolored(game.settings, "game")), ""


def _detail(screen: NDArray[np.uint8]) -> int:
    return sum(int(np.count_nonzero(np.diff(screen, axis=axis))) for axis in (0, 1))


def fault_in_words(fault: MachineError) -> str:
    if fault.suggestion:
        return f"It may be a game for {Platform.named(fault.suggestion).title}: {fault.cause}."
    return f"It stopped at 0x{fault.address:03X}: {fault.cause}."


def error_in_words(error: InputError, file: str) -> str:
    """One sentence, without the file's name, for a place where that shows already."""
    if isinstance(error, AssemblyError):
        first = error.diagnostics[0]
        return f"Line {first.line}: {first.message}" if first.line else first.message
    text = str(error).removeprefix(f"{file}: ")
    return text[:1].upper() + text[1:]


def _serve(window: Connection) -> None:
    """The worker answers each file with its preview, until the window hangs up or is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The window answers Ctrl-C.
    with suppress(Exception):  # After any other failure, the window says so and starts a new one.
        while True:
            window.send(preview_of(window.recv()))


def _new_worker() -> Connection:
    # Or Python would start by importing from the current folder, which may be a download.
    os.environ["PYTHONSAFEPATH"] = "1"
    context = multiprocessing.get_context("spawn")  # SDL does not survive a fork.
    ours, theirs = context.Pipe()
    context.Process(target=_serve, args=[theirs], daemon=True).start()
    theirs.close()
    return ours


class Previewer:
    def __init__(self) -> None:
        self.previews: dict[str, Preview] = {}
        self._fresh: set[str] = set()  # The files asked for since the last `stop`.
        self._jobs: list[str] = []  # Those that are not yet answered.
        self._worker: Connection | None = None

    def work_on(self, files: Iterable[str]) -> bool:
        """Call it in every frame, with the most urgent first. Returns whether a preview arrived."""
        worker = self._worker = self._worker or _new_worker()
        jobs, has_news = self._jobs, False
        try:
            while jobs and worker.poll():
                self.previews[jobs[0]], has_news = worker.recv(), True
                del jobs[0]
            wanted = (file for file in files if file not in self._fresh)
            for file in islice(wanted, _MOST_JOBS - len(jobs)):
                self._fresh.add(file)
                jobs.append(file)
                with suppress(OSError):  # If it has died, its last answers are still to be read.
                    worker.send(file)
        except (EOFError, OSError):  # The worker has died, so the other files get a new one.
            failed = Preview(About.from_name(jobs[0]), problem="It could not be tried.")
            self.previews[jobs[0]], has_news = failed, True
            self._worker, self._jobs, self._fresh = None, [], self._fresh - set(jobs[1:])
        return has_news

    def stop(self) -> None:
        """Files and settings may change before the next `work_on`, so it previews all afresh."""
        if self._worker:
            self._worker.close()
        self._worker, self._jobs, self._fresh = None, [], set()
