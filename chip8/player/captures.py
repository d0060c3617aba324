"""Screenshots and GIFs, numbered in the current folder so that none replaces another."""

import os
import re
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chip8.capture import GifWriter, picture
from chip8.loading.settings import Settings
from chip8.machine.machine import Machine
from chip8.storage.files import replacing


def save_screenshot(screen: NDArray[np.uint8], settings: Settings) -> Path:
    path = _free_path(settings.title, ".png")
    with replacing(path) as file:
        picture(screen, settings).save(file, "PNG")
    return path


class Gif:
    """A GIF in the making. After an InputError it is over, and has left no file."""

    def __init__(self, settings: Settings) -> None:
        self.path = _free_path(settings.title, ".gif")
        with ExitStack() as stack:
            self._writer = GifWriter(stack.enter_context(replacing(self.path)), settings)
            self._unfinished = stack.pop_all()

    def add(self, machine: Machine) -> None:
        with self._unfinished as stack:
            self._writer.add(machine)
            self._unfinished = stack.pop_all()

    def finish(self) -> None:
        with self._unfinished:
            self._writer.close()


def _free_path(title: str, suffix: str) -> Path:
    stem = re.sub(r"\W+", "_", title.lower())[:40].strip("_") or "chip8"
    names = (f"{stem}-{number:03}{suffix}" for number in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))
