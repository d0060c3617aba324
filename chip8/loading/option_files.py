"""Option files: Octo's JSON, which cartridges hold too, and c-octo's .octo.rc."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from chip8.loading.colors import OCTO_COLORS, as_color
from chip8.loading.layers import Layer, rotation_and_keys
from chip8.loading.quirks import quirk_fields
from chip8.machine.platforms import OCTO_QUIRKS, PLATFORMS, fields_from_octo_options
from chip8.storage.files import parse_json, read_bytes
from octo.errors import InputError
from octo.text import decode_text

VERSION = 1
MAX_OPTIONS_SIZE = 2**20

_RC_NAMES = {
    "core.tickrate": "tickrate",
    "core.rotation": "screenRotation",
    "core.font": "fontStyle",
    "color.plane0": "backgroundColor",
    "color.plane1": "fillColor",
    "color.plane2": "fillColor2",
    "color.plane3": "blendColor",
    "color.background": "quietColor",
    "color.sound": "buzzColor",
    "quirks.shift": "shiftQuirks",
    "quirks.loadstore": "loadStoreQuirks",
    "quirks.jump0": "jumpQuirks",
    "quirks.logic": "logicQuirks",
    "quirks.clip": "clipQuirks",
    "quirks.vblank": "vBlankQuirks",
}


def file_beside(path: Path) -> Path | None:
    """The options that lie beside a program: for game.ch8, game.json, game.octo.rc or .octo.rc."""
    wanted = [f"{path.stem}{ending}" for ending in (".json", ".JSON", ".octo.rc")] + [".octo.rc"]
    candidates = (path.with_name(name) for name in wanted if name != path.name)
    return next((file for file in candidates if file.is_file() and not _is_recording(file)), None)


def _is_recording(path: Path) -> bool:
    """A recording is often named after its game too."""
    with suppress(InputError):
        return '"chip8-recording"' in decode_text(read_bytes(path))
    return False


def read_options(path: Path, origin: str) -> Layer:
    text = decode_text(read_bytes(path, MAX_OPTIONS_SIZE))
    if not text.strip():
        return Layer(origin)
    if path.suffix.lower() != ".json" and not text.lstrip().startswith(("{", "[")):
        return layer_from_options(_parse_rc(text, path), origin, str(path))
    options = parse_json(text, str(path))
    if not isinstance(options, dict):
        return Layer(origin)
    if isinstance(options.get("options"), dict):
        # A cartridge's payload, or an entry of chip8Archive, whose `platform` selects nothing.
        options = options["options"]
    return layer_from_options(options, origin, str(path))


def layer_from_options(options: Mapping[str, object], origin: str, file: str) -> Layer:
    options = {name: value for name, value in options.items() if value not in (None, "")}
    try:
        platform, as_in_octo = _platform(options), "platform" not in options
        return Layer(origin, platform, _fields(options), _presentation(options), as_in_octo)
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None


def _platform(options: Mapping[str, object]) -> str | None:
    if "platform" not in options:
        # What Octo saves describes Octo's machine. Its oldest files have no quirk flags, but all
        # have the speed and this colour; a file with less only adjusts another origin's platform.
        has_flags = any(f"{quirk}Quirks" in options for quirk in OCTO_QUIRKS)
        return "xochip" if has_flags or {"tickrate", "quietColor"} <= options.keys() else None
    if (name := str(options["platform"]).strip().lower()) not in PLATFORMS:
        raise ValueError(f"platform must be one of {', '.join(PLATFORMS)}, not {name!r:.40}")
    return name


def _fields(options: Mapping[str, object]) -> dict[str, Any]:
    if isinstance(version := options.get("version"), int) and version > VERSION:
        raise ValueError(f"these options have version {version}; upgrade to open them")
    quirks = options.get("quirks", {})
    if not isinstance(quirks, Mapping):
        raise ValueError('quirks must look like {"sprites_wrap": false}')
    fields = fields_from_octo_options(options)
    for name, value in quirks.items():
        fields |= quirk_fields(name, value)
    return fields


def _presentation(options: Mapping[str, object]) -> dict[str, Any]:
    found: dict[str, Any] = {
        ours: as_color(options[name], name) for ours, name in OCTO_COLORS.items() if name in options
    }
    found |= {name: str(options[name]) for name in ("title", "description") if name in options}
    return found | rotation_and_keys(options)


def _parse_rc(text: str, path: Path) -> dict[str, object]:
    options: dict[str, object] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, equals, value = line.partition("=")
        if not equals:
            raise InputError(f"{path}:{number}: expected name=value, as in core.tickrate=500")
        if octo_name := _RC_NAMES.get(name.strip().lower()):
            setting = {octo_name: value.strip()}
            layer_from_options(setting, "", f"{path}:{number}")  # To name a mistake's line.
            options |= setting
    return options
