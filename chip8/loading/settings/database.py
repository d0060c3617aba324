"""The community's ROM database, github.com/chip-8/chip-8-database, which is keyed by SHA-1."""

import hashlib
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from chip8.loading.settings.layers import DATABASE, Layer
from chip8.loading.settings.options import quirk_fields, words_of
from chip8.loading.settings.presentation import presentation_of
from chip8.machine.platforms import MAX_IPF, PLATFORMS, Platform, font_fields
from chip8.machine.quirks import as_number, options_of
from chip8.storage.database import store_roms, stored_path, stored_roms
from chip8.storage.files import MAX_FILE_SIZE, parse_json, read_bytes
from octo.errors import InputError
from octo.filetypes import decode_text

URL = "https://raw.githubusercontent.com/chip-8/chip-8-database/master/database/programs.json"
TIMEOUT_SECONDS = 30

_PLATFORMS = {each.model.database_id: each for each in PLATFORMS.values() if each.model.database_id}


def download(url: str = URL, skip: Callable[[str], None] = lambda _: None) -> int:
    """Replace the stored copy with a programs.json from the web. Returns the number of ROMs."""
    from http.client import HTTPException
    from ssl import PROTOCOL_TLS_CLIENT
    from urllib.request import urlopen

    from truststore import SSLContext  # On macOS, python.org's Python has no certificates.

    context = SSLContext(PROTOCOL_TLS_CLIENT)
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS, context=context) as reply:
            data = reply.read(MAX_FILE_SIZE + 1)
            promised = int(reply.headers.get("Content-Length", 0))
    except (OSError, HTTPException, ValueError) as error:
        reason = error if hasattr(error, "code") else getattr(error, "reason", error)
        raise InputError(f"{url}: the download failed: {reason}") from None
    if len(data) > MAX_FILE_SIZE:
        raise InputError(f"{url}: the reply is larger than the limit of {MAX_FILE_SIZE:,} bytes")
    if len(data) < promised:
        raise InputError(f"{url}: the download was cut short at {len(data):,} bytes")
    return _store(data, url, skip)


def import_clone(folder: Path, skip: Callable[[str], None] = lambda _: None) -> int:
    """Replace the stored copy with that of a clone. Returns the number of ROMs."""
    for path in (folder / "database" / "programs.json", folder / "programs.json", folder):
        if path.is_file():
            return _store(read_bytes(path), str(path), skip)
    raise InputError(f"{folder}: there is no database/programs.json here; is it the right clone?")


def has_database() -> bool:
    return stored_path().exists()


def look_up(rom: bytes) -> tuple[Layer | None, str]:
    """The ROM's entry, and what to do if that names no platform. A damaged database has none."""
    digest = hashlib.sha1(rom).hexdigest()
    try:
        if (roms := stored_roms()) is None:
            return None, "run `chip8 database update`, or give --platform and --ipf"
        layer = _layer(roms[digest], f"{stored_path()}: {digest}") if digest in roms else None
    except InputError as error:
        return None, f"run `chip8 database update` to mend {error}"
    return layer, "the database has none for it, so try --platform and --ipf"


def _store(data: bytes, name: str, skip: Callable[[str], None]) -> int:
    """Keep every entry that we can use, and tell `skip` why each other one is left out."""
    programs, roms = parse_json(decode_text(data, name), name), {}
    for number, program in enumerate(programs if isinstance(programs, list) else (), 1):
        try:
            entries = {sha1.lower(): _about(program) | rom for sha1, rom in program["roms"].items()}
        except (TypeError, KeyError, AttributeError):
            skip(f"{name}: program {number} lacks a title or its ROMs")
            continue
        for digest, entry in entries.items():
            try:
                _layer(entry, f"{name}: {digest}")
                roms[digest] = entry
            except InputError as error:
                skip(str(error))
    if not any(re.fullmatch("[0-9a-f]{40}", digest) for digest in roms):
        raise InputError(f"{name}: this is not the database's list of programs and their ROMs")
    store_roms(roms)
    return len(roms)


def _about(program: Mapping[str, Any]) -> dict[str, Any]:
    """The words that a program shares with all its ROMs."""
    about = {name: program[name] for name in ("authors", "release") if name in program}
    return about | {"title": program["title"], "instructions": program.get("description")}


def _layer(entry: Any, place: str) -> Layer:
    try:
        quirky = entry.get("quirkyPlatforms", {})
        known = [name for name in (*quirky, *entry.get("platforms", ())) if name in _PLATFORMS]
        fields = _quirk_fields(_PLATFORMS[known[0]], quirky.get(known[0], {})) if known else {}
        if "tickrate" in entry:
            fields["ipf"] = as_number(entry["tickrate"], "tickrate", range(1, MAX_IPF + 1))
        if "startAddress" in entry:
            fields |= quirk_fields("origin", entry["startAddress"])
        with suppress(KeyError, ValueError):  # The database knows fonts that Octo does not.
            fields |= font_fields(entry["fontStyle"])
        platform = _PLATFORMS[known[0]].name if known else None
        return Layer(DATABASE, platform, fields, _presentation(entry))
    except (TypeError, ValueError, AttributeError, LookupError) as error:
        raise InputError(f"{place}: the entry cannot be used: {error}") from None


def _quirk_fields(platform: Platform, options: Mapping[str, object]) -> dict[str, Any]:
    """A ROM's options change its platform's own, and two of them may concern one quirk."""
    own = {
        name: getattr(platform, quirk.name) == quirk.yes_means.get(name, True)
        for name, quirk in options_of("database").items()
    }
    options_on = [name for name, is_on in (own | dict(options)).items() if is_on]
    return {
        quirk.name: quirk.value_for("database", options_on)
        for name, quirk in options_of("database").items()
        if name in options
    }


def _presentation(entry: Mapping[str, Any]) -> dict[str, Any]:
    colors = entry.get("colors", {})
    options = {
        **entry,
        **words_of(entry),
        "description": None,
        "palette": colors.get("pixels"),
        "buzzColor": colors.get("buzzer"),
        "quietColor": colors.get("silence"),
    }
    return presentation_of({name: value for name, value in options.items() if value})
