"""Thumbnails for the library, made by running each game in a process of its own.

A thread would have to share the interpreter with the drawing, and scrolling would stutter.
"""

import multiprocessing
import os
import signal
import zlib
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import replace
from itertools import islice, takewhile
from multiprocessing.connection import wait
from threading import Thread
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


def _new_worker() -> ProcessPoolExecutor:
    # Or Python would start by importing from the current folder, which may be a download.
    os.environ["PYTHONSAFEPATH"] = "1"
    context = multiprocessing.get_context("spawn")  # SDL does not survive a fork.
    return ProcessPoolExecutor(1, context, _prepare_worker)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The window answers Ctrl-C.
    if window := multiprocessing.parent_process():
        # An executor's worker would wait for ever after the window's process was killed.
        Thread(target=lambda: (wait([window.sentinel]), os._exit(0)), daemon=True).start()


class Previewer:
    def __init__(self) -> None:
        self.previews: dict[str, Preview] = {}
        self._fresh: set[str] = set()  # The files previewed since the last `stop`.
        self._jobs: dict[str, Future[Preview]] = {}
        self._worker: ProcessPoolExecutor | None = None

    def work_on(self, files: Iterable[str]) -> bool:
        """Call it in every frame, with the most urgent first. Returns whether a preview arrived."""
        finished = list(takewhile(lambda file: self._jobs[file].done(), self._jobs))
        for file in finished:
            self._fresh.add(file)
            try:
                self.previews[file] = self._jobs.pop(file).result()
            except Exception:  # The worker has died or failed, so the next file gets a new one.
                problem = "It could not be tried."
                self.previews[file] = Preview(About.from_name(file), problem=problem)
                self._stop_worker()
                break
        wanted = (file for file in files if file not in self._fresh and file not in self._jobs)
        try:
            for file in islice(wanted, _MOST_JOBS - len(self._jobs)):
                self._worker = self._worker or _new_worker()
                self._jobs[file] = self._worker.submit(preview_of, file)
        except BrokenExecutor:
            self._stop_worker()
        return bool(finished)

    def stop(self) -> None:
        """Files and settings may change before the next `work_on`, so it previews all afresh."""
        self._stop_worker()
        self._fresh.clear()

    def _stop_worker(self) -> None:
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)
        self._worker, self._jobs = None, {}
