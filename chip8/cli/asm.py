"""`chip8 asm`: a source or cartridge to a ROM, a cartridge, or a source in one piece."""

import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chip8.cli.output import messages_in_color, opened_output, say, write_output
from chip8.loading.bundled import bundled_games
from chip8.loading.finding import RawInput, read_raw
from chip8.loading.inputs import Input, input_from
from chip8.loading.kinds import CARTRIDGE_SUFFIX, SOURCE_SUFFIXES
from octo.diagnostics import AssemblyError, Diagnostic
from octo.errors import InputError
from octo.opcodes import ORIGIN
from octo.text import count_of

if TYPE_CHECKING:
    from chip8.machine.platforms import Platform

JSON_VERSION = 1


def _platform(_: click.Context, __: click.Parameter, name: str | None) -> "Platform | None":
    if name is None:
        return None

    from chip8.machine.platforms import PLATFORMS

    if name.lower() not in PLATFORMS:
        raise click.BadParameter(f"{name!r} is not one of {', '.join(PLATFORMS)}")
    return PLATFORMS[name.lower()]


def _names(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if "=" in name:
            raise click.BadParameter(f"{name!r} has a value, but a name is only set or not set")
    return names


@click.command("asm")
@click.argument("file")
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    help="A ROM, a cartridge (.gif), a source (.8o), or - for standard output.  "
    "[default: FILE with .ch8]",
)
@click.option(
    "--platform",
    metavar="NAME",
    callback=_platform,
    help="Reject what this platform lacks: vip, chip8, chip48, schip10, schip11, schip or xochip.",
)
@click.option(
    "-D", "defines", metavar="NAME", multiple=True, callback=_names, help="Set NAME for :if."
)
@click.option("--no-preprocess", is_flag=True, help="Leave :include, :segment and :if as names.")
@click.option("--symbols", metavar="FILE", help="Also write the program's names as CSV.")
@click.option(
    "--options", "options_file", type=Path, metavar="FILE", help="Settings for a cartridge."
)
@click.option("--json", "as_json", is_flag=True, help="Print errors, warnings and size as JSON.")
def command(
    file: str,
    output: str | None,
    platform: "Platform | None",
    defines: tuple[str, ...],
    no_preprocess: bool,
    symbols: str | None,
    options_file: Path | None,
    as_json: bool,
) -> None:
    """Assemble an Octo source or cartridge.

    \b
      chip8 asm game.8o                  writes game.ch8
      chip8 asm game.8o --platform vip   checks that a COSMAC VIP can run it
      chip8 asm game.8o -o game.gif      writes a cartridge for Octo
      chip8 asm game.gif -o game.8o      extracts a cartridge's source
    """
    if file == "-" and not output:
        output = os.devnull if as_json else "-"
    if (output == "-") + (symbols == "-") + as_json > 1:
        raise click.UsageError("only one of -o, --symbols and --json can have standard output")
    try:
        raw = read_raw(file)
        if raw.kind not in ("source", "cartridge"):
            raise InputError(_not_a_source(raw))
        output = output or _default_output(raw)
        suffix = Path(output).suffix.lower()
        if options_file and suffix != CARTRIDGE_SUFFIX:
            raise click.UsageError("--options is for writing a cartridge, with -o NAME.gif")
        if raw.kind == "cartridge" and suffix in SOURCE_SUFFIXES and not symbols:
            _extract(raw, output)  # Even one with mistakes, so that they can be mended.
            _report_success(as_json, output, "the cartridge's source")
            return
        with _without_garbage_collection():
            input = input_from(raw, defines=defines, preprocess=not no_preprocess, target=platform)
        _write(input, output, symbols, platform, options_file)
    except InputError as error:
        if not as_json:
            raise
        _print_json(None, _diagnostics_of(error, file))
        raise click.exceptions.Exit(1) from None

    assert input.program
    size = len(input.rom)
    free, where = _free_space(size, platform)
    summary = f"{count_of(size, 'byte')}, {free:,} free {where}"
    _report_success(as_json, output, summary, input.program.warnings, size=size, free=free)


def _free_space(size: int, platform: "Platform | None") -> tuple[int, str]:
    """With no platform named, a ROM is measured against the smaller memory that holds it."""
    if platform:
        return platform.capacity - size, f"on {platform.name}"
    memory = 0x1000 if ORIGIN + size <= 0x1000 else 0x10000
    return memory - ORIGIN - size, f"of {memory // 1024}K"


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Loading the parser and splitting words make many objects and no garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Or the first collection, and the one at exit, would visit them all.
        gc.enable()


def _not_a_source(raw: RawInput) -> str:
    from octo.filetypes import foreign_format

    if not raw.data:
        return f"{raw.name}: the file is empty"
    what = foreign_format(raw.data) or "a ROM already; `chip8 disasm` turns it into source"
    return f"{raw.name}: this is not Octo source, but {what}"


def _default_output(raw: RawInput) -> str:
    assert raw.path
    is_bundled = raw.path.is_absolute() and raw.path in bundled_games().values()
    return str((Path(raw.path.name) if is_bundled else raw.path).with_suffix(".ch8"))


def _extract(raw: RawInput, output: str) -> None:
    from octo.cartridge import read_cartridge

    write_output(output, read_cartridge(raw.data, raw.name).source, [raw.path] if raw.path else [])


def _write(
    input: Input,
    output: str,
    symbols: str | None,
    platform: "Platform | None",
    options_file: Path | None,
) -> None:
    assert input.program
    content: bytes | str = input.rom
    inputs, suffix = input.files, Path(output).suffix.lower()
    if suffix in SOURCE_SUFFIXES:
        content = input.program.standalone_source
    elif suffix == CARTRIDGE_SUFFIX:
        from chip8.loading.settings import Overrides, resolve
        from octo.cartridge import Cartridge, write_cartridge

        name = platform.name if platform else None
        settings = resolve(input, Overrides(platform=name, options_file=options_file))
        cartridge = Cartridge(input.program.standalone_source, settings.to_octo_options())
        content, inputs = write_cartridge(cartridge, Path(output).stem), [*inputs, *settings.files]
    if symbols is None:
        write_output(output, content, inputs)
        return

    from octo.symbols import symbols_csv

    if os.path.realpath(symbols) == os.path.realpath(output):
        raise click.UsageError("-o and --symbols name the same file")
    # Nested, so that if either file cannot be written, neither is replaced.
    with opened_output(output, inputs) as file:
        write_output(symbols, symbols_csv(input.program), inputs)
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)


def _report_success(
    as_json: bool, output: str, summary: str, warnings: Sequence[Diagnostic] = (), **sizes: int
) -> None:
    if as_json:
        _print_json(output, [warning.to_json() for warning in warnings], **sizes)
        return
    for warning in warnings:
        click.echo(warning.render(color=messages_in_color()), err=True, nl=False)
    say(summary if output == "-" else f"{output}: {summary}")


def _diagnostics_of(error: InputError, file: str) -> list[dict[str, object]]:
    if isinstance(error, AssemblyError):
        return [diagnostic.to_json() for diagnostic in error.diagnostics]
    return [Diagnostic("error", str(error), file, 1, 1).to_json()]


def _print_json(
    output: str | None,
    diagnostics: list[dict[str, object]],
    size: int | None = None,
    free: int | None = None,
) -> None:
    import json

    report = {"version": JSON_VERSION, "ok": output is not None, "output": output}
    click.echo(json.dumps(report | {"size": size, "free": free, "diagnostics": diagnostics}))
