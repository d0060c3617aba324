"""`chip8 asm`: any FILE to a ROM, to a source in one piece, or to one of the exports."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import click

from chip8.cli.arguments import (
    file_argument,
    file_option,
    output_option,
    platform_option,
    source_options,
)
from chip8.cli.asm.product import (
    Product,
    bare_rom,
    outside_files,
    print_json,
    print_success,
    room_left,
)
from chip8.cli.output import (
    TEXT,
    force_option,
    free_name,
    opened_output,
    refuse_other_format,
    refuse_to_overwrite,
    refuse_to_replace_source,
    say,
    write_output,
)
from chip8.loading.files import Input, input_from, named_platform
from chip8.loading.files.finding import RawInput, bundled_games, read_raw
from chip8.loading.files.kinds import CARRIER_SUFFIXES, ROM_SUFFIXES, SOURCE_SUFFIXES
from chip8.storage.files import read_bytes
from octo.errors import AssemblyError, Diagnostic, InputError
from octo.program import Program

_FORMATS = (
    "a ROM, a source (.8o), a cartridge (.gif), a web page (.html), a tape (.wav) or "
    "Intel HEX (.hex)"
)
_EXPORT_SUFFIXES = (*SOURCE_SUFFIXES, *CARRIER_SUFFIXES, ".hex")


@click.command("asm")
@file_argument
@output_option(
    help=f"By its extension, {_FORMATS}; - for standard output.  [default: FILE with .ch8]"
)
@platform_option(metavar="NAME", help="Build for vip, schip or another, and check the fit.")
@source_options
@click.option("--no-preprocess", is_flag=True, help="Leave :include, :segment and :if as names.")
@file_option("--symbols", help="Also write the program's names as CSV.")
@file_option("--options", "options_file", type=Path, help="Settings for an export.")
@force_option
@click.option("--json", "as_json", is_flag=True, help="Print errors, warnings and size as JSON.")
def command(
    file: str,
    output: str | None,
    platform: str | None,
    defines: tuple[str, ...],
    no_preprocess: bool,
    symbols: str | None,
    options_file: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Assemble a source, or export any program.

    \b
      chip8 asm game.8o                  writes game.ch8
      chip8 asm game.8o --platform vip   checks that a COSMAC VIP can run it
      chip8 asm game.8o -o index.html    writes a web page that plays it
      chip8 asm game.8o -o game.gif      writes a cartridge for Octo
      chip8 asm game.gif -o game.8o      extracts a cartridge's source
    """
    if file == "-" and not output:
        output = os.devnull if as_json else "-"
    if (output == "-") + (symbols == "-") + as_json > 1:
        raise click.UsageError("only one of -o, --symbols and --json can have standard output")
    suffix = Path(output or "").suffix.lower()
    try:
        refuse_other_format(output or "", ROM_SUFFIXES + _EXPORT_SUFFIXES, f"asm writes {_FORMATS}")
        if options_file and suffix not in _EXPORT_SUFFIXES:
            raise click.UsageError("--options is for an export, such as -o NAME.gif or NAME.html")
        raw = read_raw(file)
        if output and not force:
            refuse_to_replace_source(output)
        only_extracts = suffix in SOURCE_SUFFIXES and not (symbols or platform or options_file)
        if raw.kind == "cartridge" and output and only_extracts:
            input, product = Input(raw, rom=b""), _cartridges_source(raw)
        else:
            input = input_from(
                raw,
                platform=platform,
                options_file=options_file,
                defines=defines,
                preprocess=not no_preprocess,
                check_target=True,
            )
            product = _product(input, output or "-", platform, options_file)
        written, inputs = output or _default_output(raw), [*input.files, *product.option_files]
        # Nested, so that if any of the files cannot be written, the output is not replaced.
        with opened_output(written, inputs, typed=bool(output)) as stream:
            if symbols:
                _write_symbols(input.assembled(), symbols, written, inputs)
            if product.options:
                _write_options(Path(written).with_suffix(".json"), product.options, inputs, force)
            stream.write(product.content)
    except InputError as error:
        if not as_json:
            raise
        about_file = [Diagnostic("error", str(error), file, 1, 1)]
        print_json(
            None, None, error.diagnostics if isinstance(error, AssemblyError) else about_file
        )
        raise click.exceptions.Exit(1) from None

    for note in input.notes:
        say(note)
    warnings = [*outside_files(input, product.option_files), *product.warnings]
    target = None
    if platform or input.program:
        target = named_platform(raw, platform, options_file, input.options, warnings.append)
    room = room_left(input, product, target) if input.rom else None
    diagnostics = input.program.warnings if input.program else ()
    if as_json:
        about_output = (Diagnostic("warning", warning, written, 1, 1) for warning in warnings)
        print_json(written, room, [*diagnostics, *about_output])
    else:
        print_success(written, room, diagnostics, warnings)
    if product.advice:
        say(product.advice)


def _product(input: Input, output: str, platform: str | None, options_file: Path | None) -> Product:
    if (suffix := Path(output).suffix.lower()) in _EXPORT_SUFFIXES:
        from chip8.cli.asm.exports import export  # A plain ROM need not wait for the settings.
        from chip8.loading.settings import Overrides

        return export(suffix, input, Overrides(platform=platform, options_file=options_file))
    # A ROM can come out of a tape, a page or an archive, but a bare one is a mistake.
    if input.raw.kind == "rom" and not input.raw.inner_name:
        raise InputError(
            f"{input.name}: this is not Octo source, but a ROM already; "
            "`chip8 disasm` turns it into source"
        )
    return bare_rom(input.rom, input.origin, output)


def _cartridges_source(raw: RawInput) -> Product:
    """It is not assembled, so that one with mistakes can be taken out and mended."""
    from octo.cartridge import read_cartridge

    source, options = read_cartridge(raw.data, raw.name)
    return Product(source.encode(errors="replace"), options=options)


def _default_output(raw: RawInput) -> str:
    """Beside FILE, and named after the program. Only a source's own ROM is ever replaced."""
    assert raw.path
    stem = raw.filename.stem
    if raw.archive:
        stem = re.sub(r'[\x00-\x1f:*?"<>|]', "_", stem)  # Windows forbids these in a name.
    name = stem + (raw.suffix if raw.kind == "rom" and raw.suffix in ROM_SUFFIXES else ".ch8")
    path = Path(name) if raw.path in bundled_games().values() else raw.path.with_name(name)
    return str(path if raw.kind == "source" and not raw.inner_name else free_name(path))


def _write_options(
    path: Path, options: Mapping[str, object], inputs: Sequence[Path], force: bool
) -> None:
    """Put a source's settings where they apply. Other settings that lie there are never lost."""
    if os.path.lexists(path):
        with suppress(ValueError, RecursionError):
            if json.loads(read_bytes(path)) == options:
                return
        refuse_to_overwrite(str(path), inputs)
        if not force:
            raise InputError(
                f"{path}: it holds other settings; choose another name, or give --force"
            )
        say(f"the earlier {path} is kept as {path.rename(free_name(path))}")
    write_output(str(path), json.dumps(options, indent=2) + "\n", inputs)
    say(f"{path}: its settings")


def _write_symbols(program: Program, path: str, output: str, inputs: Sequence[Path]) -> None:
    from octo.assembler.debug_info import symbols_csv

    if os.path.realpath(path) == os.path.realpath(output):
        raise click.UsageError("-o and --symbols name the same file")
    refuse_other_format(path, (".csv", *TEXT), "--symbols writes CSV")
    write_output(path, symbols_csv(program), inputs)
