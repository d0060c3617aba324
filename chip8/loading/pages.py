"""Exported web pages, Octo's and ours. The second line holds options, ROM and any source."""

import base64
import json
from collections.abc import Mapping
from typing import NamedTuple

from chip8.loading.kinds import PAGE_DATA
from octo.errors import InputError
from octo.text import decode_text


class Page(NamedTuple):
    source: str | None
    options: Mapping[str, object]
    rom: bytes


def read_page(data: bytes, name: str) -> Page:
    text = decode_text(data)
    try:
        content, _ = json.JSONDecoder().raw_decode(text, text.index(PAGE_DATA) + len(PAGE_DATA))
        source, options, rom = content.get("program"), content.get("options", {}), content["rom"]
        # JavaScript writes the holes that :org leaves as null.
        rom = base64.b64decode(rom) if isinstance(rom, str) else bytes(byte or 0 for byte in rom)
        return Page(source if isinstance(source, str) else None, {**options}, rom)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError(f"{name}:2: the program in this web page is damaged") from None
