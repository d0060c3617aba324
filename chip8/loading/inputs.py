"""The one reader of a command's FILE: a source, a ROM, a cartridge, `-` or a game's name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chip8.loading.finding import STANDARD_INPUT, RawInput, read_raw
from octo.errors import InputError
from octo.filetypes import foreign_format, is_binary
from octo.opcodes import MAX_ROM_SIZE
from octo.program import Program
from octo.text import decode_text

__all__ = ["STANDARD_INPUT", "Input", "input_from", "read_input"]


@dataclass(frozen=True, kw_only=True)
class Input:
    name: str  # For messages.
    path: Path | None  # None for standard input.
    rom: bytes
    program: Program | None = None  # None for a plain ROM.
    options: Mapping[str, object] | None = field(default=None, repr=False)

    @property
    def files(self) -> list[Path]:
        """Every file that the ROM was made from."""
        included = self.program.files if self.program else ()
        return list(dict.fromkeys([*([self.path] if self.path else []), *included]))


def read_input(file: str) -> Input:
    return input_from(read_raw(file))


def input_from(raw: RawInput, **how: Any) -> Input:
    """`how` is passed to the assembler."""
    if raw.kind == "rom":
        return Input(name=raw.name, path=raw.path, rom=_checked_rom(raw))

    from octo.assembler import assemble, assemble_content

    options = None
    if raw.kind == "cartridge":
        from octo.cartridge import read_cartridge

        source, options = read_cartridge(raw.data, raw.name)
        program = assemble(source, filename=raw.name, **how)
    elif raw.path is None:
        program = assemble(decode_text(raw.data), filename=raw.name, **how)
    else:
        program = assemble_content(raw.data, raw.path, **how)
    return Input(
        name=raw.name,
        path=raw.path,
        rom=program.rom,
        program=program,
        options=options,
    )


def _checked_rom(raw: RawInput) -> bytes:
    if not raw.data:
        raise InputError(f"{raw.name}: the file is empty")
    if what := foreign_format(raw.data):
        raise InputError(f"{raw.name}: this is not a ROM, but {what}")
    if re.search(rb"(?<!\S): main\s", raw.data) and not is_binary(decode_text(raw.data)):
        raise InputError(f"{raw.name}: this is not a ROM, but Octo source; rename it to end in .8o")
    if re.fullmatch(rb"(?:[0-9A-Fa-f]{2,4}:?\s+){4,}[0-9A-Fa-f]*", raw.data[:4096].lstrip()):
        raise InputError(f"{raw.name}: this is not a ROM, but hex text; `chip8 typein` converts it")
    if len(raw.data) > MAX_ROM_SIZE:
        raise InputError(
            f"{raw.name}: at {len(raw.data):,} bytes this is too big to be a ROM; "
            f"the largest platform, xochip, holds {MAX_ROM_SIZE:,}"
        )
    return raw.data
