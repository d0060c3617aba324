"""Screenshots and GIFs, numbered in the current folder so that none replaces another."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chip8.export.capture import GifWriter, picture
from chip8.loading.settings import Settings
from chip8.machine.machine import Machine
from chip8.storage.files import creating


class Captures:
    """Each method may raise InputError. A GIF is then over, and has left no file."""

    def __init__(self) -> None:
        self.gif_path: Path | None = None  # While one is in the making.
        self._unfinished = ExitStack()

    def save_screenshot(self, screen: NDArray[np.uint8], settings: Settings) -> Path:
        with creating(_names(settings.title, ".png")) as (path, file):
            picture(screen, settings).save(file, "PNG")
        return path

    def start_gif(self, settings: Settings) -> Path:
        with ExitStack() as stack:
            path, file = stack.enter_context(creating(_names(settings.title, ".gif")))
            self._writer = GifWriter(file, settings)
            self.gif_path, self._unfinished = path, stack.pop_all()
        return path

    def add_to_gif(self, machine: Machine) -> None:
        """Add the frame that has just ended to the GIF, if there is one."""
        path, self.gif_path = self.gif_path, None
        if path:
            with self._unfinished as stack:
                self._writer.add(machine)
                self.gif_path, self._unfinished = path, stack.pop_all()

    def end_gif(self) -> Path | None:
        path, self.gif_path = self.gif_path, None
        if path:
            with self._unfinished:
                self._writer.close()
        return path


def _names(title: str, suffix: str) -> Iterator[Path]:
    stem = re.sub(r"\W+", "_", title.lower())[:40].strip("_") or "chip8"
    return (Path(f"{stem}-{number:03}{suffix}") for number in count(1))
