"""Keeps the system's libraries from writing to the terminal while SDL tries their drivers."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_STANDARD_ERROR = 2


@contextmanager
def quietly() -> Iterator[None]:
    """ALSA alone prints eight lines when there is no sound card."""
    if sys.platform != "linux":  # On Windows, dup2 would close the handle that Click keeps.
        yield
        return
    try:
        original = os.dup(_STANDARD_ERROR)
    except OSError:  # There is no terminal to protect.
        yield
        return
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(original, _STANDARD_ERROR)
        os.close(original)
