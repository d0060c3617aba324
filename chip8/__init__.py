"""A CHIP-8, SUPER-CHIP and XO-CHIP machine."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chip8.machine.faults import MachineError
    from chip8.machine.machine import Machine
    from chip8.machine.platforms import Platform

__version__ = "0.3.0"
__all__ = ["Machine", "MachineError", "Platform"]

_HOMES = {"Machine": "machine", "MachineError": "faults", "Platform": "platforms"}


def __getattr__(name: str) -> object:
    """Import on first use, so that `chip8 asm` never pays for NumPy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'chip8' has no attribute {name!r}")
    return getattr(import_module(f"chip8.machine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
