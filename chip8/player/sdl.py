"""What the player needs of SDL beyond pygame's public interface.

This is why pygame's version has an upper bound. The public joystick module does not know which
button is which, and the public mixer takes whole sounds, with a gap whenever one comes late.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path

from pygame._sdl2 import controller

__all__ = ["controller", "feed_mixer", "forget_feed", "quietly"]

_STANDARD_ERROR = 2


def feed_mixer(fill: Callable[[memoryview], None]) -> None:
    """Let `fill` write over the open mixer's output. Closing pygame's own AudioDevice deadlocks.

    Raises ImportError if pygame was built without sound.
    """
    import_module("pygame._sdl2.mixer").set_post_mix(lambda _, memory: fill(memory))


def forget_feed() -> None:
    """Once the mixer is closed. If the hook were freed later, it would unhook its successor."""
    vars(import_module("pygame._sdl2.mixer"))["_postmix"] = None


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
