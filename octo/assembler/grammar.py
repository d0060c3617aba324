"""Lark's parser for grammar.lark.

Importing Lark and analysing the grammar take longer than assembling most programs, so setup.py
has Lark write its stand-alone parser, which needs neither. That module's name holds the grammar's
checksum: after an edit it is not found, and Lark itself does the work until the next install.
"""

import zlib
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lark import Lark

_GRAMMAR = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
_STANDALONE = f"standalone_{zlib.crc32(_GRAMMAR.encode()):08x}"


@cache
def load_grammar() -> tuple["Lark", ModuleType]:
    """The parser, which threads may share, and the module that holds its classes."""
    try:
        module = import_module(f"octo.assembler.{_STANDALONE}")
    except ModuleNotFoundError:
        return _analyse(), import_module("lark")
    return module.Lark_StandAlone(), module


@cache
def keywords() -> frozenset[str]:
    grammar, _ = load_grammar()
    return frozenset(terminal.pattern.value for terminal in grammar.terminals)


def write_standalone(folder: Path) -> None:
    from lark.tools.standalone import gen_standalone

    for stale in folder.glob("standalone_*.py"):
        stale.unlink()
    with (folder / f"{_STANDALONE}.py").open("w", encoding="utf-8") as file:
        # Left unevaluated, its annotations cost no time at each start.
        file.write("# mypy: ignore-errors\nfrom __future__ import annotations\n")
        gen_standalone(_analyse(), out=file, compress=True)  # type: ignore[no-untyped-call]


def _analyse() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, start="statement", parser="lalr", lexer="basic")
