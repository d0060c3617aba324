"""The Octo language: assembler, disassembler, cartridges, listings and the language server."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from octo.assembler import assemble, assemble_file
    from octo.disassembler import disassemble
    from octo.errors import AssemblyError
    from octo.program import Program

__all__ = ["AssemblyError", "Program", "assemble", "assemble_file", "disassemble"]

_HOMES = {
    "AssemblyError": "octo.errors",
    "Program": "octo.program",
    "assemble": "octo.assembler",
    "assemble_file": "octo.assembler",
    "disassemble": "octo.disassembler",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that running a ROM never pays for the assembler."""
    if name not in _HOMES:
        raise AttributeError(f"module 'octo' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
