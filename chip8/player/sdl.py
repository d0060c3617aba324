"""What the player needs of SDL beyond pygame's public interface.

This is why pygame's version has an upper bound. The public joystick module does not know which
button is which, and the public mixer takes whole sounds, with a gap whenever one comes late.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path

import numpy as np
import pygame
from pygame._sdl2 import controller

from chip8.player.output.audio import CHUNK, RATE, SoundQueue

__all__ = ["SoundDevice", "controller", "quietly"]

_STANDARD_ERROR = 2


class SoundDevice:
    """Plays a queue until it is closed. Without a device it does nothing, and is not `present`."""

    def __init__(self, queue: SoundQueue) -> None:
        self._queue = queue
        self.present = False
        with suppress(ImportError, NotImplementedError, pygame.error), quietly():
            pygame.mixer.init(RATE, -16, 1, CHUNK, allowedchanges=0)
            # We write over the mixer's output, since closing pygame's own AudioDevice deadlocks.
            self._mixer = import_module("pygame._sdl2.mixer")
            self._mixer.set_post_mix(self._fill)
            self.present = True

    def close(self) -> None:
        if self.present:
            pygame.mixer.quit()
            # If the hook were freed later, it would unhook its successor.
            vars(self._mixer)["_postmix"] = None

    def _fill(self, _: object, memory: memoryview) -> None:
        output = np.frombuffer(memory, np.int16)
        output[:] = self._queue.take(len(output)) * 32767


@contextmanager
def quietly() -> Iterator[None]:
    """Silence standard error while SDL tries drivers: ALSA complains if there is no sound card."""
    with ExitStack() as stack:
        if sys.platform == "linux":  # On Windows, dup2 would close the handle that Click keeps.
            with suppress(OSError), Path(os.devnull).open("wb") as nowhere:  # It may be closed.
                original = os.dup(_STANDARD_ERROR)
                stack.callback(os.close, original)
                stack.callback(os.dup2, original, _STANDARD_ERROR)
                os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
