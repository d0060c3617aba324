"""The one reader of a command's FILE: a source, a ROM, a cartridge, `-` or a game's name."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from chip8.loading.bundled import bundled_games
from chip8.storage.files import read_bytes
from octo.errors import InputError
from octo.filetypes import foreign_format, is_binary, is_gif
from octo.opcodes import MAX_ROM_SIZE
from octo.program import Program
from octo.text import decode_text

SOURCE_SUFFIXES = (".8o", ".o8")
ROM_SUFFIXES = (".ch8", ".c8", ".sc8", ".xo8", ".c8x", ".ch48", ".rom", ".bin")
CARTRIDGE_SUFFIX = ".gif"
STANDARD_INPUT = "<stdin>"


@dataclass(frozen=True, kw_only=True)
class Input:
    name: str  # For messages.
    path: Path | None  # None for standard input.
    rom: bytes
    program: Program | None = None  # None for a plain ROM.
    cartridge_options: Mapping[str, object] | None = field(default=None, repr=False)

    @property
    def files(self) -> list[Path]:
        """Every file that the ROM was made from."""
        included = self.program.files if self.program else ()
        return list(dict.fromkeys([*([self.path] if self.path else []), *included]))


class RawInput(NamedTuple):
    """A FILE that has been found and read, but not assembled."""

    name: str
    path: Path | None
    data: bytes
    kind: str  # source, rom or cartridge.


def read_input(file: str) -> Input:
    """Read FILE, and assemble it unless it is a ROM."""
    raw = read_raw(file)
    if raw.kind == "rom":
        return Input(name=raw.name, path=raw.path, rom=_checked_rom(raw))
    return assemble_input(raw)


def read_raw(file: str) -> RawInput:
    if file == "-":
        data = read_bytes(file)
        return RawInput(STANDARD_INPUT, None, data, _kind_by_content(data))
    path = _find(file)
    data, suffix = read_bytes(path), path.suffix.lower()
    if suffix == CARTRIDGE_SUFFIX or is_gif(data):
        kind = "cartridge"
    elif suffix in SOURCE_SUFFIXES:
        kind = "source"
    else:
        kind = "rom" if suffix in ROM_SUFFIXES else _kind_by_content(data)
    return RawInput(str(path), path, data, kind)


def assemble_input(raw: RawInput, **options: Any) -> Input:
    """Assemble a source or a cartridge, with `octo.assemble`'s options."""
    from octo.assembler import assemble, assemble_content

    cartridge_options = None
    if raw.kind == "cartridge":
        from octo.cartridge import read_cartridge

        source, cartridge_options = read_cartridge(raw.data, raw.name)
        program = assemble(source, filename=raw.name, **options)
    elif raw.path is None:
        program = assemble(decode_text(raw.data), filename=raw.name, **options)
    else:
        program = assemble_content(raw.data, raw.path, **options)
    return Input(
        name=raw.name,
        path=raw.path,
        rom=program.rom,
        program=program,
        cartridge_options=cartridge_options,
    )


def _find(file: str) -> Path:
    """The file of that name, else the bundled game."""
    path = Path(file)
    if os.path.lexists(file) and not os.path.isdir(file):  # noqa: PTH112 (this never raises)
        return path
    games = bundled_games()
    if game := games.get(file.lower().replace("-", "_")):
        return game
    if os.path.isdir(file):  # noqa: PTH112
        raise InputError(f"{file}: this is a folder; name a source, ROM or cartridge in it")

    from octo.suggestions import closest

    try:
        neighbours = [neighbour.name for neighbour in path.parent.iterdir()]
    except OSError as error:
        raise InputError(f"{file}: cannot read it: {error.strerror}") from None
    similar = closest(path.name, neighbours)
    meant = str(path.with_name(similar)) if similar and path.name else closest(path.stem, games)
    if meant:
        raise InputError(f"{file}: there is no such file; did you mean '{meant}'?")
    hint = "" if path.suffix or path.name != file else " or bundled game (see `chip8 games`)"
    raise InputError(f"{file}: there is no such file{hint}")


def _kind_by_content(data: bytes) -> str:
    if is_gif(data):
        return "cartridge"
    text = decode_text(data)
    if is_binary(text):
        return "rom"
    # A short ROM may hold no control code by chance, but it will not read as words.
    has_definition = re.search(r"(?<!\S):[a-z]*\s+\S", text)
    is_prose = text.isascii() and len(text.split()) > 1
    return "source" if has_definition or is_prose else "rom"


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
