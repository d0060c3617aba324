"""Picks the compiled core if it was built from today's sources, else the same sources as they are.

The compiled modules live under their own name, chip8.machine.compiled, so that they can never
shadow an edited source. Setting CHIP8_INTERPRETED=1 passes them over.
"""

import os
import warnings
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from chip8.machine.checksum import core_checksum, hot_modules

_HOT_MODULES = hot_modules(Path(__file__).parent)


def _obstacle() -> str | None:
    """Why the compiled core cannot be used, if so."""
    if os.environ.get("CHIP8_INTERPRETED", "0") not in ("", "0"):
        return "CHIP8_INTERPRETED is set"
    try:
        modules = [import_module(f"chip8.machine.compiled.{name}") for name in _HOT_MODULES]
    except (ImportError, ValueError):  # Cython raises the latter for modules of mixed builds.
        return "reinstall with a C compiler for full speed"
    if {module.SOURCE_CHECKSUM for module in modules} != {core_checksum(Path(__file__).parent)}:
        remedy = "the sources have changed since the core was compiled; reinstall with a C compiler"
        warnings.warn(f"running interpreted: {remedy}", RuntimeWarning, stacklevel=2)
        return remedy
    return None


_OBSTACLE = _obstacle()
COMPILED = _OBSTACLE is None


@cache
def hot_module(name: str) -> ModuleType:
    """A module of chip8.machine.core, in its compiled form if that can be used."""
    return import_module(f"chip8.machine.{'compiled' if COMPILED else 'core'}.{name}")


def describe_core() -> str:
    return "compiled core" if COMPILED else f"interpreted core: {_OBSTACLE}"
