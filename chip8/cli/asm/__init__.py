"""`chip8 asm`: any FILE to a ROM, to a source in one piece, or to one of the exports."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chip8.cli.arguments import files, files_and_games, source_options
from chip8.cli.asm.product import (
    Product,
    bare_rom,
    outside_files,
    print_json_failure,
    print_json_success,
    print_success,
    room_left,
)
from chip8.cli.output import (
    TEXT,
    force_option,
    opened_output,
    refuse_other_format,
    refuse_to_replace_source,
    say,
    write_new,
    write_output,
)
from chip8.loading.files import Input, input_from, named_platform
from chip8.loading.files.finding import RawInput, bundled_games, read_raw
from chip8.loading.files.kinds import ROM_SUFFIXES, SOURCE_SUFFIXES
from chip8.storage.files import numbered, read_bytes
from octo.errors import InputError
from octo.program import Program

if TYPE_CHECKING:
    from chip8.machine.platforms import Platform

_FORMATS = (
    "a ROM, a source (.8o), a cartridge (.gif), a web page (.html), a tape (.wav) or "
    "Intel HEX (.hex)"
)


def _platform(_: click.Context, __: click.Parameter, name: str | None) -> "Platform | None":
    if name is None:
        return None

    from chip8.machine.platforms import PLATFORMS

    if name.lower() not in PLATFORMS:
        raise click.BadParameter(f"{name!r} is not one of {', '.join(PLATFORMS)}")
    return PLATFORMS[name.lower()]


@click.command("asm")
@click.argument("file", shell_complete=files_and_games)
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    shell_complete=files,
    help=f"By its extension, {_FORMATS}; - for standard output.  [default: FILE with .ch8]",
)
@click.option(
    "--platform",
    metavar="NAME",
    callback=_platform,
    help="Build for this platform, such as vip or schip, and reject what it lacks.",
)
@source_options
@click.option("--no-preprocess", is_flag=True, help="Leave :include, :segment and :if as names.")
@click.option(
    "--symbols", metavar="FILE", shell_complete=files, help="Also write the program's names as CSV."
)
@click.option(
    "--options",
    "options_file",
    type=Path,
    metavar="FILE",
    shell_complete=files,
    help="Settings for an export.",
)
@force_option
@click.option("--json", "as_json", is_flag=True, help="Print errors, warnings and size as JSON.")
def command(
    file: str,
    output: str | None,
    platform: "Platform | None",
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
    report = print_json_success if as_json else print_success
    try:
        is_export = _is_export(output or "", suffix)
        if options_file and not is_export:
            raise click.UsageError("--options is for an export, such as -o NAME.gif or NAME.html")
        raw = read_raw(file)
        if output and not force:
            refuse_to_replace_source(output)
        only_extracts = suffix in SOURCE_SUFFIXES and not (symbols or platform or options_file)
        if raw.kind == "cartridge" and output and only_extracts:
            warnings = _extract(raw, output)  # Even one with mistakes, so that they can be mended.
            report(output, None, (), warnings)
            return
        name = platform.name if platform else None
        input = input_from(
            raw,
            platform=name,
            options_file=options_file,
            defines=defines,
            preprocess=not no_preprocess,
            check_target=True,
        )
        if is_export:
            product = _export(suffix, input, name, options_file)
        else:
            product = bare_rom(_rom_of(input), input.origin, output or "-")
        written = _write(product, input, output, symbols)
        warnings = [*outside_files(input, product.option_files), *product.warnings]
        warnings += _write_options(written, product.options)
    except InputError as error:
        if not as_json:
            raise
        print_json_failure(error, file)
        raise click.exceptions.Exit(1) from None

    diagnostics = input.program.warnings if input.program else ()
    for note in input.notes:
        say(note)
    target = named_platform(raw, name, options_file, input.options) if input.program else platform
    room = room_left(input, product, target)
    report(written, room, diagnostics, warnings)
    if product.advice:
        say(product.advice)


def _is_export(output: str, suffix: str) -> bool:
    if suffix in ("", *ROM_SUFFIXES, *SOURCE_SUFFIXES):
        return suffix in SOURCE_SUFFIXES

    from chip8.cli.asm.exports import EXPORTS

    refuse_other_format(output, EXPORTS, f"asm writes {_FORMATS}")
    return suffix in EXPORTS


def _export(suffix: str, input: Input, platform: str | None, options_file: Path | None) -> Product:
    from chip8.cli.asm.exports import export, whole_source
    from chip8.loading.settings import Overrides

    overrides = Overrides(platform=platform, options_file=options_file)
    if suffix in SOURCE_SUFFIXES:
        return whole_source(_program_of(input).standalone_source, input, overrides)
    return export(suffix, input, overrides)


def _program_of(input: Input) -> Program:
    if not input.program:
        raise InputError(f"{input.name}: this holds no source; `chip8 disasm` makes some")
    return input.program


def _rom_of(input: Input) -> bytes:
    """A ROM can come out of a tape, a page or an archive, but a bare one is a mistake."""
    if input.raw.kind == "rom" and not input.raw.inner_name:
        raise InputError(
            f"{input.name}: this is not Octo source, but a ROM already; "
            "`chip8 disasm` turns it into source"
        )
    return input.rom


def _default_output(raw: RawInput) -> Path:
    """Beside FILE, and named after the program, which may be one of many in an archive."""
    assert raw.path
    is_bundled = raw.path.is_absolute() and raw.path in bundled_games().values()
    stem = re.sub(r'[\x00-\x1f:*?"<>|]', "_", raw.filename.stem)  # Windows forbids these in a name.
    stem = stem if raw.archive else raw.filename.stem
    name = stem + (raw.suffix if raw.kind == "rom" and raw.suffix in ROM_SUFFIXES else ".ch8")
    return Path(name) if is_bundled else raw.path.with_name(name)


def _extract(raw: RawInput, output: str) -> list[str]:
    from octo.cartridge import read_cartridge

    source, options = read_cartridge(raw.data, raw.name)
    write_output(output, source, [raw.path] if raw.path else [])
    return _write_options(output, options)


def _write(product: Product, input: Input, typed: str | None, symbols: str | None) -> str:
    """Returns the output's name. Unless it was typed, only a source's own ROM is replaced."""
    raw, inputs = input.raw, [*input.files, *product.option_files]
    output = typed or str(_default_output(raw))
    if not typed and (raw.kind != "source" or raw.inner_name):
        output = str(next(path for path in numbered(Path(output)) if not os.path.lexists(path)))
    # Nested, so that if either file cannot be written, neither is replaced.
    with opened_output(output, inputs, typed=bool(typed)) as file:
        if symbols:
            _write_symbols(_program_of(input), symbols, output, inputs)
        file.write(product.content)
    return output


def _write_options(source: str, options: Mapping[str, object]) -> list[str]:
    """Put a source's settings beside it. Returns a warning if other settings are there already."""
    if not options:
        return []
    path = Path(source).with_suffix(".json")
    content = json.dumps(options, indent=2).encode() + b"\n"
    if path.is_file() and read_bytes(path) == content:
        return []
    if (written := write_new(path, content)) != str(path):
        return [f"{path} exists, so the settings are in {written}; rename that for them to apply"]
    say(f"{path}: its settings")
    return []


def _write_symbols(program: Program, path: str, output: str, inputs: Sequence[Path]) -> None:
    from octo.assembler.debug_info import symbols_csv

    if os.path.realpath(path) == os.path.realpath(output):
        raise click.UsageError("-o and --symbols name the same file")
    refuse_other_format(path, (".csv", *TEXT), "--symbols writes CSV")
    write_output(path, symbols_csv(program), inputs)
