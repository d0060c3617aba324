"""`chip8 typein`: a listing as a ROM."""

import re
from pathlib import Path

import click

from chip8.cli.arguments import files, output_option
from chip8.cli.asm.exports import EXPORTS, export
from chip8.cli.asm.product import bare_rom
from chip8.cli.output import refuse_other_format, say, write_output
from chip8.loading.files import Input
from chip8.loading.files.finding import STANDARD_INPUT, RawInput
from chip8.loading.files.kinds import ROM_SUFFIXES
from chip8.loading.settings import Overrides
from chip8.storage.files import read_bytes
from octo.errors import InputError
from octo.filetypes import foreign_format, is_binary
from octo.listing.typein import type_in
from octo.opcodes import ORIGIN
from octo.text import count_of, decode_or_none, normalize


def _address(text: str) -> int:
    if not re.fullmatch("(0[xX])?[0-9A-Fa-f]{1,4}", text):
        raise ValueError(f"{text!r} is not an address in hex, such as 600")
    return int(text, 16)


def _read_text(file: str, name: str) -> str:
    data = read_bytes(file)
    if data.startswith(b"%PDF"):
        raise InputError(f"{name}: this is a PDF; extract its text first, with pdftotext -layout")
    if what := foreign_format(data):
        raise InputError(f"{name}: this is not a listing, but {what}")
    text = decode_or_none(data)
    # A dump may have been saved with its colours.
    if text is None or is_binary(text.replace("\x1b[", "")):
        raise InputError(f"{name}: this is not text; is it a ROM already? If not, save it as UTF-8")
    return normalize(text)


@click.command("typein")
@click.argument("listing", shell_complete=files)
@output_option(required=True, help="Write the ROM, or a .wav or .hex, here.")
@click.option(
    "--origin",
    type=_address,
    metavar="ADDRESS",
    help="The address of the ROM's first byte, in hex, if the listing cannot tell.",
)
@click.option("--fill-gaps", is_flag=True, help="Put zeros where the addresses jump ahead.")
def command(listing: str, output: str, origin: int | None, fill_gaps: bool) -> None:
    """Turn a hex listing back into a ROM, checking each line.

    LISTING is a text file, or - for standard input: any layout of `chip8 listing`, a magazine's or
    hobbyist's listing, bare hex, 0xNN numbers, hexdump -C, xxd or Intel HEX.
    """
    remedy = f"typein writes a ROM, or one of {', '.join(EXPORTS)}"
    refuse_other_format(output, (*ROM_SUFFIXES, *EXPORTS), remedy)
    name, path = (STANDARD_INPUT, None) if listing == "-" else (listing, Path(listing))
    typed = type_in(_read_text(listing, name), name, origin=origin, fill_gaps=fill_gaps)
    rom, origin, checks, warnings, unchecked = typed
    for line, message, _ in warnings:
        say(f"{name}:{line}: warning: {message}")
    if (suffix := Path(output).suffix.lower()) in EXPORTS:  # As `chip8 asm` would write it.
        product = export(suffix, Input(RawInput(name, path, rom), rom, origin), Overrides())
    else:
        product = bare_rom(rom, origin, output)
    write_output(output, product.content, [*filter(None, [path]), *product.option_files])

    size = count_of(len(rom), "byte") + f" at {origin:04X}" * (origin != ORIGIN)
    verdict = f"checked against its {', '.join(checks)}" if checks else "it has no addresses"
    if unchecked:
        verdict += f". Nothing could show {', or '.join(unchecked)}"
    say(f"{name}: {size}; {verdict}")
    for warning in product.warnings:
        say(f"{output}: warning: {warning}")
    if product.advice:
        say(product.advice)
