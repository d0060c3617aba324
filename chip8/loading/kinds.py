"""Which kind of file a FILE is."""

import re

from octo.filetypes import is_binary, is_gif
from octo.text import decode_text

SOURCE_SUFFIXES = (".8o", ".o8")
ROM_SUFFIXES = (".ch8", ".c8", ".sc8", ".xo8", ".c8x", ".ch48", ".rom", ".bin")
CARTRIDGE_SUFFIX = ".gif"


def kind_by_content(data: bytes) -> str:
    if is_gif(data):
        return "cartridge"
    text = decode_text(data)
    if is_binary(text):
        return "rom"
    # A short ROM may hold no control code by chance, but it will not read as words.
    has_definition = re.search(r"(?<!\S):[a-z]*\s+\S", text)
    is_prose = text.isascii() and len(text.split()) > 1
    return "source" if has_definition or is_prose else "rom"
