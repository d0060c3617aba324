"""Screenshots and GIFs, numbered in the current folder so that none replaces another."""

import re
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chip8.export.capture import GifWriter, picture
from chip8.loading.settings import Settings
from chip8.machine.machine import Machine
from chip8.storage.files import replacing


class Captures:
    """Each method may raise InputError. A GIF is then over, and has left no file."""

    def __init__(self) -> None:
        self._gif: GifWriter | None = None
        self._unfinished = ExitStack()
        self._saved_as = Path()

    @property
    def is_recording(self) -> bool:
        return self._gif is not None

    def save_screenshot(self, screen: NDArray[np.uint8], settings: Settings) -> Path:
        with replacing(_plain_name(settings, ".png"), self._number) as file:
            picture(screen, settings).save(file, "PNG")
        return self._saved_as

    def start_gif(self, settings: Settings) -> None:
        with ExitStack() as stack:
            file = stack.enter_context(replacing(_plain_name(settings, ".gif"), self._number))
            self._gif, self._unfinished = GifWriter(file, settings), stack.pop_all()

    def add_to_gif(self, machine: Machine) -> None:
        """Add the frame that has just ended to the GIF, if there is one."""
        gif, self._gif = self._gif, None
        if gif:
            with self._unfinished as stack:
                gif.add(machine)
                self._gif, self._unfinished = gif, stack.pop_all()

    def end_gif(self) -> Path:
        gif, self._gif = self._gif, None
        if gif:
            with self._unfinished:
                gif.close()
        return self._saved_as

    def _number(self, path: Path) -> Path:
        """Create the first free name of a finished file, so that no other window can take it."""
        for number in count(1):
            self._saved_as = path.with_stem(f"{path.stem}{number:03}")
            with suppress(FileExistsError):
                self._saved_as.touch(exist_ok=False)
                break
        return self._saved_as


def _plain_name(settings: Settings, suffix: str) -> Path:
    stem = re.sub(r"\W+", "_", settings.title.lower())[:40].strip("_") or "chip8"
    return Path(f"{stem}-{suffix}")
