"""Options: Octo's JSON, which cartridges and web pages carry too, and c-octo's .octo.rc."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from chip8.loading.finding import RawInput
from chip8.loading.layers import Layer
from chip8.loading.octo_rc import rc_options
from chip8.loading.presentation import presentation_of
from chip8.loading.quirks import quirk_fields
from chip8.machine.platforms import OCTO_QUIRKS, PLATFORMS, fields_from_octo_options
from chip8.storage.files import parse_json, read_bytes
from octo.errors import InputError
from octo.text import decode_text

VERSION = 1
MAX_OPTIONS_SIZE = 2**20

_INI_SECTION = r"\[[A-Za-z][\w. -]*\]"


def stated_layers(
    program: RawInput,
    carried: Mapping[str, object] | None,
    options_file: Path | None,
    remembered: Mapping[str, object] | None = None,
) -> Iterator[Layer]:
    """Strongest first: --options, the player's, those inside the program, and those beside it."""
    if options_file:
        layer = read_options(options_file, f"--options {options_file}")
        if not (layer.platform or layer.fields or layer.presentation):
            raise InputError(
                f"{options_file}: none of Octo's options, such as tickrate, is in this file"
            )
        yield layer
    if remembered:
        yield layer_from_options(remembered, "your choice", f"your choices for {program.name}")
    if carried is not None:
        yield layer_from_options(carried, program.kind, program.name)
    try:
        if beside := next(filter(_is_no_recording, program.option_files()), None):
            yield _read(beside, beside.filename.name)
    except InputError as error:
        reason = f"it was read because it lies beside {program.name}"
        raise InputError(f"{error} ({reason}; rename it if it holds no settings)") from None


def _is_no_recording(file: RawInput) -> bool:
    """A recording is often named after its game too."""
    return '"chip8-recording"' not in decode_text(file.data[:MAX_OPTIONS_SIZE])


def read_options(path: Path, origin: str) -> Layer:
    return _read(RawInput(str(path), path, read_bytes(path, MAX_OPTIONS_SIZE)), origin)


def _read(file: RawInput, origin: str) -> Layer:
    if len(file.data) > MAX_OPTIONS_SIZE:
        raise InputError(f"{file.name}: options may have {MAX_OPTIONS_SIZE:,} bytes at most")
    text = decode_text(file.data)
    opens_as_json = text.lstrip()[:1] in ("{", "[") and not re.match(_INI_SECTION, text.lstrip())
    if text.strip() and (opens_as_json or file.filename.suffix.lower() == ".json"):
        options = _json_options(parse_json(text, file.name))
    else:
        options = {}
        for line, name, value in rc_options(text):
            layer_from_options({name: value}, origin, f"{file.name}:{line}")  # To name a bad line.
            options[name] = value
    return replace(layer_from_options(options, origin, file.name), path=file.path)


def _json_options(content: Any) -> dict[str, object]:
    if not isinstance(content, dict):
        return {}
    # A cartridge's payload, or an entry of chip8Archive, whose `platform` selects nothing.
    inner = content.get("options")
    return inner if isinstance(inner, dict) else content


def layer_from_options(options: Mapping[str, object], origin: str, file: str) -> Layer:
    options = {name: value for name, value in options.items() if value not in (None, "")}
    try:
        platform, fields = _platform(options), _fields(options)
        as_in_octo = "platform" not in options
        return Layer(origin, platform, fields, presentation_of(options), as_in_octo, options)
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
