"""Our only reach past pygame's public interface, which is why its version has an upper bound.

The public joystick module does not know which button is which, and the public mixer takes whole
sounds, with a gap whenever one comes late.
"""

from collections.abc import Callable
from importlib import import_module

from pygame._sdl2 import controller

__all__ = ["controller", "feed_mixer", "forget_feed"]


def feed_mixer(fill: Callable[[memoryview], None]) -> None:
    """Let `fill` write over the open mixer's output. Closing pygame's own AudioDevice deadlocks.

    Raises ImportError if pygame was built without sound.
    """
    import_module("pygame._sdl2.mixer").set_post_mix(lambda _, memory: fill(memory))


def forget_feed() -> None:
    """Once the mixer is closed. If the hook were freed later, it would unhook its successor."""
    vars(import_module("pygame._sdl2.mixer"))["_postmix"] = None
