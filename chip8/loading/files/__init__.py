"""From any kind of file to the ROM in it.

`finding` fetches the bytes, `kinds` says what they are, and the readers here take the ROM out.
"""

import base64
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chip8.loading.files.finding import RawInput, read_raw
from chip8.loading.files.kinds import PAGE_DATA
from chip8.machine.platforms import PLATFORMS, Platform
from octo.errors import InputError
from octo.filetypes import foreign_format, opening_text
from octo.opcodes import ORIGIN, VARIANT_AT
from octo.program import Program
from octo.text import decode_or_none

_VIP_INTERPRETER = b"\x91\xbb\xff\x01"  # How the two pages below a VIP's program begin.


@dataclass(frozen=True)
class Input:
    raw: RawInput
    rom: bytes
    origin: int | None = None  # Where the file says that it loads, if it does.
    program: Program | None = None  # None for a plain ROM.
    options: Mapping[str, object] | None = field(default=None, repr=False)  # Carried inside it.
    notes: tuple[str, ...] = ()  # Doubts about a tape or a listing, for the user.

    @property
    def name(self) -> str:
        """For messages."""
        return self.raw.name

    @property
    def path(self) -> Path | None:
        """None for standard input."""
        return self.raw.path

    @property
    def files(self) -> list[Path]:
        """Every file that the ROM was made from."""
        included = self.program.files if self.program else ()
        return list(dict.fromkeys([*([self.path] if self.path else []), *included]))

    def assembled(self) -> Program:
        """For a command that is of no use without a source."""
        if not self.program:
            raise InputError(f"{self.name}: this holds no source; `chip8 disasm` makes some")
        return self.program


def read_input(file: str, **how: Any) -> Input:
    return input_from(read_raw(file), **how)


def input_from(
    raw: RawInput, *, platform: str | None = None, options_file: Path | None = None, **how: Any
) -> Input:
    """`how` is passed to the assembler. A source is assembled for the platform that is named."""
    if raw.kind in ("source", "cartridge"):
        return _assembled(raw, platform, options_file, how)
    if not raw.data:
        raise InputError(f"{raw.name}: the file is empty")
    input = _taken_out(raw, platform)
    if not input.rom:
        raise InputError(f"{raw.name}: the program in this file is empty")
    return input


def _assembled(
    raw: RawInput, platform: str | None, options_file: Path | None, how: dict[str, Any]
) -> Input:
    from octo.assembler import assemble, assemble_content, assemble_project

    source, options = None, None
    if raw.kind == "cartridge":
        from octo.cartridge import read_cartridge

        source, options = read_cartridge(raw.data, raw.name)
    how = {"check_target": False, **assembler_options(raw, platform, options_file, options), **how}
    if source is not None:
        program = assemble(source, filename=raw.name, **how)
    elif raw.archive:
        from chip8.loading.files.zipped_source import ZippedProject

        program = assemble_project(ZippedProject(raw, **how))
    else:
        program = assemble_content(raw.data, raw.name, None if raw.inner_name else raw.path, **how)
    return Input(raw, program.rom, program.origin, program, options or program.options or None)


def assembler_options(
    raw: RawInput, name: str | None, options_file: Path | None, carried: Mapping[str, object] | None
) -> dict[str, Any]:
    """What lets the assembler check `:config`, and find the platform that the settings name."""

    def check_option(name: str, value: object) -> None:
        from chip8.loading.settings.options import check_option

        check_option(name, value)

    def target_for(config: Mapping[str, object]) -> Platform | None:
        return named_platform(raw, name, options_file, carried or config)

    return {"check_option": check_option, "target_for": target_for}


def named_platform(
    raw: RawInput,
    name: str | None,
    options_file: Path | None,
    carried: Mapping[str, object] | None,
    warn: Callable[[str], None] = lambda _: None,
) -> Platform | None:
    """The one that a flag or any options name. One that Octo's options only imply is none.

    Faulty options stop an assembly only if they could change its bytes, by another load address.
    """
    if name:
        return PLATFORMS[name]
    texts = "".join(decode_or_none(file.data) or "" for file in raw.option_files()).lower()
    if not (options_file or "platform" in (carried or {}) or '"platform"' in texts):
        return None  # Most sources end here, and need not wait for the imports below.

    from chip8.loading.settings.layers import merge_platform
    from chip8.loading.settings.options import stated_layers

    layers = []
    try:
        for layer in stated_layers(raw, carried, options_file):
            layers.append(layer)
            if layer.platform:
                platform, _ = merge_platform(layers, b"", raw.name, has_source=True)
                return None if layer.as_in_octo else platform
    except InputError as error:
        if any(variant in f"{carried} {texts}" for variant in VARIANT_AT.values()):
            raise
        warn(f"{error}; the program was not checked against any platform")
    return None


def _taken_out(raw: RawInput, platform: str | None) -> Input:
    """Each kind imports its own reader, so that no run pays for the others."""
    match raw.kind:
        case "page":
            return _page(raw)
        case "c8b":
            from chip8.loading.files.c8b import read_c8b

            rom, options, notes = read_c8b(raw.data, raw.name, platform)
            return Input(raw, rom, options=options, notes=notes)
        case "tape":
            from chip8.cassette.reading import read_tape

            rom, origin, notes = read_tape(raw.data, raw.name)
            return Input(raw, rom, origin, notes=notes)
        case "hex":
            from octo.intelhex import read_intel_hex

            return _loaded_at(raw, *read_intel_hex(raw.text, raw.name))
        case "listing":
            from octo.listing.typein import type_in

            typed = type_in(raw.text, raw.name)
            notes = tuple(f"{raw.name}:{it.line}: warning: {it.message}" for it in typed.warnings)
            return _loaded_at(raw, typed.origin, typed.rom, notes)
    if what := foreign_format(raw.data) or _kind_of_text(opening_text(raw.data), raw):
        raise InputError(f"{raw.name}: this is not a ROM, but {what}")
    return _loaded_at(raw, 0, raw.data)


def _kind_of_text(opening: str, raw: RawInput) -> str | None:
    if opening and re.search(r"(?<!\S): main\s", raw.text):
        return "Octo source; rename it to end in .8o"
    if re.match(r"\s*(?:[0-9A-Fa-f]{2,4}:?\s+){4,}[0-9A-Fa-f]*$", opening):
        return "hex text; `chip8 typein` converts it"
    if "\n" in opening and len(re.findall(r"(?<!\S)[A-Za-z]{2,}(?!\S)", opening)) > 1:
        return "text; if it is source, it is not Octo's, so build it with its own assembler"
    return None


def _loaded_at(raw: RawInput, origin: int, rom: bytes, notes: tuple[str, ...] = ()) -> Input:
    """An origin of 0 says nothing, unless the bytes are a dump of a VIP's whole memory."""
    if origin == 0 and rom.startswith(_VIP_INTERPRETER):
        origin, rom = ORIGIN, rom[ORIGIN:]
    return Input(raw, rom, origin or None, notes=notes)


def _page(raw: RawInput) -> Input:
    """The ROM is what the page plays. Its source is used only if it gives the same bytes."""
    from octo.assembler import assemble

    try:
        data, _ = json.JSONDecoder().raw_decode(raw.text.partition(PAGE_DATA)[2])
        source, options, rom = data.get("program"), {**data.get("options", {})}, data.get("rom")
        if rom is None and isinstance(source, str):  # Octo's pages before October 2019.
            program = assemble(source, filename=raw.name)
            return Input(raw, program.rom, program=program, options=options)
        # JavaScript writes the holes that :org leaves as null.
        rom = base64.b64decode(rom) if isinstance(rom, str) else bytes(byte or 0 for byte in rom)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError(f"{raw.name}:2: the program in this web page is damaged") from None
    with suppress(InputError):
        if isinstance(source, str) and (program := assemble(source, filename=raw.name)).rom == rom:
            return Input(raw, rom, program=program, options=options)
    return Input(raw, rom, options=options)
