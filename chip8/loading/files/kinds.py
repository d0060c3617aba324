"""Which kind of file a FILE is. Content decides where it can, since names are often wrong."""

import re
from typing import Literal

from chip8.machine.platforms import PLATFORMS
from octo.filetypes import decode_text, opening_text

Kind = Literal["source", "rom", "cartridge", "page", "hex", "listing", "tape", "c8b"]

SOURCE_SUFFIXES = (".8o", ".o8")
ROM_SUFFIXES = (
    *(".ch8", ".c8", ".hc8", ".c8h", ".ch48", ".rom", ".bin"),
    *(each.model.suffix for each in PLATFORMS.values() if each.model.suffix),
)
HEX_SUFFIXES = (".hex", ".ihx")
WRAPPED_SUFFIXES = (*HEX_SUFFIXES, ".c8b")  # Each of these always holds a ROM.
TAPE_SUFFIX = ".wav"
CARRIER_SUFFIXES = (".gif", TAPE_SUFFIX, ".html", ".htm")  # Most hold no program.
PROGRAM_SUFFIXES = (*ROM_SUFFIXES, *WRAPPED_SUFFIXES, *SOURCE_SUFFIXES, *CARRIER_SUFFIXES, ".gz")

PAGE_DATA = "<script>data="  # Begins the second line of an exported page.


def kind_of(data: bytes, suffix: str) -> Kind:
    if suffix == ".gif" or data.startswith((b"GIF87a", b"GIF89a")):
        return "cartridge"
    if suffix == TAPE_SUFFIX or (data.startswith(b"RIFF") and data.startswith(b"WAVE", 8)):
        return "tape"
    if data.startswith(b"CBF\0") or (suffix == ".c8b" and data.startswith(b"CBF")):
        return "c8b"
    if suffix in (*SOURCE_SUFFIXES, ".mml"):
        return "source"
    opening = opening_text(data)
    if re.match(rf"\s*(<.*\n)?{PAGE_DATA}", opening):
        return "page"
    if re.match(r"\s*:[0-9A-Fa-f]{10,}\s*$", opening, re.MULTILINE):
        return "hex"
    if suffix in ROM_SUFFIXES or not opening:
        return "rom"

    from octo.listing.checks import is_listing

    text = decode_text(data, "the file")  # It is text, since it has an opening.
    if suffix in HEX_SUFFIXES or is_listing(text):
        return "listing"
    # A short ROM may hold no control code by chance, but it will not read as words.
    has_definition = re.search(r"(?<!\S):[a-z]*\s+\S", text)
    is_prose = opening.isascii() and len(opening.split()) > 1
    return "source" if has_definition or is_prose else "rom"
