"""Thumbnails for the library, made by running each game in a process of its own.

A thread would have to share the interpreter with the drawing, and scrolling would stutter.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chip8.loading.files.archives import is_collection, programs_in
from chip8.loading.game import Game, load
from chip8.loading.settings import Overrides
from chip8.loading.settings.about import About
from chip8.player.colors import Still, still_of
from chip8.player.demo import Demo
from chip8.player.wording import brief, fault_in_words
from chip8.storage.preferences import read_choices
from octo.errors import InputError

_FRAMES_PER_LOOK = 30
_LOOKS_WITHOUT_KEYS, _LOOKS = 10, 80
_MILLISECONDS_PER_LOOK = 10
_ENOUGH_DETAIL = 60  # Edges in a picture. With fewer, a key may be needed to get the game going.
_MOST_ASKED = 4  # With more under way, what scrolls into view would wait its turn.


class Preview(NamedTuple):
    about: About
    platform: str = ""
    still: Still | None = None
    problem: str = ""  # Why it cannot run.
    is_guessed: bool = False
    programs: int = 0  # In a ZIP of several.


def preview_of(file: str) -> Preview:
    try:
        if is_collection(file):
            return Preview(About.from_name(file), programs=len(programs_in(file)))
        game = load(file, Overrides(remembered=read_choices))
        game.machine()  # Refuses a ROM that does not fit.
    except InputError as error:
        return Preview(About.from_name(file), problem=brief(error, file))
    except OSError as error:
        return Preview(About.from_name(file), problem=f"Cannot read it: {error.strerror}")
    about = replace(game.settings.about, instructions="")
    return Preview(about, game.settings.platform.name, *_best_picture(game), game.settings.guessed)


def _best_picture(game: Game) -> tuple[Still | None, str]:
    """The most detailed of the first seconds, or the fault that came by itself in them."""
    demo = Demo(game.input.rom, game.settings.platform, _LOOKS_WITHOUT_KEYS * _FRAMES_PER_LOOK)
    best = demo.machine.screen
    for look in range(1, _LOOKS + 1):
        demo.play(_FRAMES_PER_LOOK, _MILLISECONDS_PER_LOOK)
        if demo.fault and look <= _LOOKS_WITHOUT_KEYS:
            return None, fault_in_words(demo.fault)
        screen = demo.machine.screen
        if _detail(screen) > _detail(best):
            best = screen  # It may still be drawing.
        elif look >= _LOOKS_WITHOUT_KEYS and _detail(best) >= _ENOUGH_DETAIL:
            break
    return still_of(best, game.settings), ""


def _detail(screen: NDArray[np.uint8]) -> int:
    return int(np.count_nonzero(screen[1:] != screen[:-1]) + np.count_nonzero(np.diff(screen)))


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the window to answer.
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(preview_of(connection.recv()))


class Previewer:
    def __init__(self) -> None:
        self.previews: dict[str, Preview] = {}
        self._fresh: set[str] = set()  # Made or asked for since the last `rest`.
        self._asked: deque[str] = deque()
        self._worker: tuple[multiprocessing.process.BaseProcess, Connection] | None = None

    def work_on(self, files: Iterable[str]) -> bool:
        """Call it in every frame, with the most urgent first. Has any preview arrived?"""
        count = len(self._asked)
        try:
            while self._worker and self._asked and self._worker[1].poll():
                self.previews[self._asked[0]] = self._worker[1].recv()
                self._asked.popleft()
            has_news = len(self._asked) < count
            for file in files:
                if len(self._asked) == _MOST_ASKED:
                    break
                if file not in self._fresh:
                    self._ask(file)
        except (EOFError, OSError):  # The process is gone, and the next file gets a new one.
            failed = self._asked.popleft()
            self.previews[failed] = Preview(
                About.from_name(failed), problem="It could not be tried."
            )
            self._stop()
            return True
        return has_news

    def rest(self) -> None:
        """Stop work. Files and settings may change meanwhile, so all will be tried again."""
        self._stop()
        self._fresh.clear()

    def _ask(self, file: str) -> None:
        self._fresh.add(file)
        self._asked.append(file)
        if not self._worker:
            # Or Python would start by importing from the current folder, which may be a download.
            os.environ["PYTHONSAFEPATH"] = "1"
            context = multiprocessing.get_context("spawn")  # SDL does not survive a fork.
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=[theirs], daemon=True)
            with theirs:
                process.start()
            self._worker = process, ours
        self._worker[1].send(file)

    def _stop(self) -> None:
        if self._worker:
            process, connection = self._worker
            process.kill()
            process.join()
            connection.close()
        self._fresh.difference_update(self._asked)
        self._asked.clear()
        self._worker = None
