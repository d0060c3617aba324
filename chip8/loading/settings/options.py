"""Options: Octo's JSON, which cartridges and pages carry too, c-octo's .octo.rc and --quirk."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path
from typing import Any

from chip8.loading.files.finding import RawInput
from chip8.loading.settings.layers import Layer
from chip8.loading.settings.presentation import CONTROLS, OCTO_COLORS, TOUCH_MODES, presentation_of
from chip8.machine.fonts import FONT_STYLES
from chip8.machine.platforms import (
    CHOICES,
    PLATFORMS,
    XO_CHIP,
    Platform,
    describe_choices,
    fields_from_octo_options,
    font_fields,
)
from chip8.machine.quirks import Tool, as_flag, as_number, options_of
from chip8.storage.files import parse_json, read_bytes
from octo.errors import InputError
from octo.filetypes import opening_text
from octo.text import closest, did_you_mean

VERSION = 1
REMEMBERED = "your choice"  # The origin of what was chosen in the window.
MAX_OPTIONS_SIZE = 2**20

_INI_SECTION = r"\[[A-Za-z][\w. -]*\]"

_RC_NAMES = {
    "core.tickrate": "tickrate",
    "core.max_rom": "maxSize",
    "core.rotation": "screenRotation",
    "core.font": "fontStyle",
    "core.touch_mode": "touchInputMode",
    "color.plane0": "backgroundColor",
    "color.plane1": "fillColor",
    "color.plane2": "fillColor2",
    "color.plane3": "blendColor",
    "color.background": "quietColor",
    "color.sound": "buzzColor",
    **{name: quirk.known_as["octo"] for name, quirk in options_of("c-octo").items()},
}

# Octo's options and ours. Any other key may be private, so it is never kept or published.
OPTION_NAMES = (
    *options_of("octo"),
    *OCTO_COLORS.values(),
    *("tickrate", "maxSize", "screenRotation", "fontStyle", "touchInputMode"),
    *("enableXO", "displayScale", "audioVolume"),  # Only Octo reads these three.
    *("version", "id", "platform", "quirks", "keys", "palette", "keypadRect", "earlierVersions"),
    *("title", "author", "year", "description", "instructions"),
)

FIELDS = tuple(field.name for field in fields(Platform) if field.name != "name")
# What --quirk takes besides: Octo's names without the word "Quirks", and the database's.
_SHORT_NAMES: dict[str, tuple[Tool, str]] = {
    option.lower().removesuffix("quirks"): (tool, option)
    for tool in ("octo", "database")
    for option in options_of(tool)
}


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
        yield layer_from_options(remembered, REMEMBERED, f"your choices for {program.name}")
    if carried is not None:
        yield layer_from_options(carried, program.kind, program.name)
    try:
        for beside in program.option_files():
            # A recording is often named after its game too.
            if '"chip8-recording"' not in opening_text(beside.data):
                yield _read(beside, beside.filename.name)
                break
        if entry := _archive_entry(program):
            yield entry
    except InputError as error:
        reason = f"it was read because it lies beside {program.name}"
        raise InputError(f"{error} ({reason}; rename it if it holds no settings)") from None


def _archive_entry(program: RawInput) -> Layer | None:
    """chip8Archive describes roms/NAME.ch8 under NAME, in the programs.json beside that folder."""
    folder = program.folder if program.archive else program.folder.absolute()
    if folder.name != "roms" or not (index := program.beside("../programs.json")):
        return None
    entries = parse_json(index.text, index.name)
    entry = entries.get(program.filename.stem) if isinstance(entries, dict) else None
    if not isinstance(entry, dict) or not isinstance(entry.get("options"), dict):
        return None
    # Every entry is for Octo's machine, which any quirk flag selects. Some entries have none.
    options = {**words_of(entry), "shiftQuirks": False, **entry["options"]}
    layer = layer_from_options(options, "programs.json", index.name)
    return replace(layer, path=index.path)


def words_of(entry: Mapping[str, Any]) -> dict[str, Any]:
    """The title and so on, as options, from an entry of chip8Archive or of the database."""
    authors = entry.get("authors")
    return {
        "title": entry.get("title"),
        "author": ", ".join(map(str, authors)) if isinstance(authors, list) else authors,
        "year": str(entry.get("release", ""))[:4],
        "instructions": entry.get("desc") or entry.get("instructions"),
    }


def read_options(path: Path, origin: str) -> Layer:
    return _read(RawInput(str(path), path, read_bytes(path, MAX_OPTIONS_SIZE)), origin)


def _read(file: RawInput, origin: str) -> Layer:
    if len(file.data) > MAX_OPTIONS_SIZE:
        raise InputError(f"{file.name}: options may have {MAX_OPTIONS_SIZE:,} bytes at most")
    text = file.text.lstrip()
    opens_as_json = text.startswith(("{", "[")) and not re.match(_INI_SECTION, text)
    is_json = text and (opens_as_json or file.suffix == ".json")
    options = _json_options(file) if is_json else _rc_options(file)
    warnings = tuple(
        f"{file.name}: warning: there is no option {name!r:.40}; did you mean '{meant}'?"
        for name in islice(options, 100)
        if name not in OPTION_NAMES and (meant := closest(name, OPTION_NAMES))
    )
    layer = layer_from_options(options, origin, file.name)
    return replace(layer, path=file.path, warnings=warnings)


def _json_options(file: RawInput) -> dict[str, object]:
    content = parse_json(file.text, file.name)
    if not isinstance(content, dict):
        return {}
    # A cartridge's payload, or an entry of chip8Archive, whose `platform` selects nothing.
    inner = content.get("options")
    return inner if isinstance(inner, dict) else content


def layer_from_options(options: Mapping[str, object], origin: str, file: str) -> Layer:
    try:
        return _layer(options, origin)
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None


def _layer(options: Mapping[str, object], origin: str) -> Layer:
    options = {name: options[name] for name in OPTION_NAMES if options.get(name) not in (None, "")}
    platform, as_in_octo = _platform(options), "platform" not in options
    return Layer(origin, platform, _fields(options), presentation_of(options), as_in_octo, options)


def check_option(name: str, value: object) -> None:
    """Raise ValueError for an option in `:config`, which is checked as strictly as code."""
    if name not in OPTION_NAMES:
        raise ValueError(
            f"there is no option called {name!r:.40}{did_you_mean(name, OPTION_NAMES)}"
        )
    layer = _layer({name: value}, "")
    for control in value if name == "keys" and isinstance(value, Mapping) else ():
        if control not in CONTROLS and (hint := did_you_mean(control, CONTROLS)):
            raise ValueError(f"there is no control called {control!r:.40}{hint}")
    if name in ("touchInputMode", "maxSize") and not layer.presentation:
        allowed = "a number" if name == "maxSize" else f"one of {', '.join(TOUCH_MODES)}"
        raise ValueError(f"{name} must be {allowed}, not {value!r:.40}")


def _platform(options: Mapping[str, object]) -> str | None:
    if "platform" not in options:
        # A file that Octo saved means Octo's machine. Its oldest files have no quirk flags, but all
        # have the speed and this colour. A file with less names no platform.
        has_flags = any(name in options for name in options_of("octo"))
        return XO_CHIP.name if has_flags or {"tickrate", "quietColor"} <= options.keys() else None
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


def _rc_options(file: RawInput) -> dict[str, object]:
    """The options of an .octo.rc, in the words of Octo's JSON.

    As c-octo does, this skips every line that is not `name=value`, takes the number that a value
    starts with, and replaces one that is out of range.
    """
    options = {}
    for number, line in enumerate(file.text.split("\n"), 1):
        key, _, value = (part.strip().strip("\"'") for part in line.partition("="))
        if value and (name := _RC_NAMES.get(key.lower())):
            options[name] = _rc_value(name, value)
            layer_from_options({name: options[name]}, "", f"{file.name}:{number}")  # To check it.
    return options


def _rc_value(name: str, text: str) -> object:
    """What holds no number, such as `gold` or `true`, is left to be read as in the JSON."""
    if name == "fontStyle":
        style = text.split()[0].lower().replace("_", "")
        return style if style in FONT_STYLES else "octo"
    if name == "touchInputMode":
        return text.split()[0].replace("_", "")
    if "Color" in name:
        digits = re.match(r"(?:0[xX])?([0-9A-Fa-f]{1,8})\b", text)
        return f"#{int(digits[1], 16) & 0xFFFFFF:06X}" if digits else text
    if not (digits := re.match(r"[-+]?[0-9]{1,20}", text)):
        return text
    number = int(digits[0])
    if name == "screenRotation":
        return number if number in (90, 180, 270) else 0
    if name == "maxSize":
        return number if number in (3232, 3583, 3584) else 65024
    return min(max(number, 1), 50_000) if name == "tickrate" else bool(number)


def parse_quirk(text: str) -> dict[str, Any]:
    """The fields that `name`, `no-name` or `name=value` sets."""
    name, equals, value = text.strip().partition("=")
    if equals:
        return quirk_fields(name, value)
    is_off = name.lower().startswith(("no-", "no_"))
    return quirk_fields(name[3:], "no") if is_off else quirk_fields(name, "yes")


def quirk_fields(name: str, value: object) -> dict[str, Any]:
    name = name.strip().lower().replace("-", "_")
    if name == "display_wait" and value in ("yes", "no"):
        name = "vblank"
    if name == "font":
        return font_fields(value)
    if short := _SHORT_NAMES.get(name.replace("_", "").removesuffix("quirks")):
        tool, option = short
        quirk = options_of(tool)[option]
        return {quirk.name: quirk.value_for(tool, [option] if as_flag(value, name) else [])}
    return {name: _field_value(name, value)}


def _field_value(name: str, value: object) -> object:
    if name not in FIELDS:
        known = [*FIELDS, *_SHORT_NAMES, "font"]
        close = closest(name, known)
        hint = f"did you mean '{close}'?" if close else f"choose from {', '.join(known)}"
        raise ValueError(f"there is no quirk called {name!r:.40}; {hint}")
    choices = CHOICES.get(name)
    if choices is None or isinstance(getattr(XO_CHIP, name), bool):
        return as_flag(value, name)
    if isinstance(choices, range):
        return as_number(value, name, choices)
    for choice in choices:
        spellings = (str(choice), hex(choice)) if isinstance(choice, int) else (choice,)
        if str(value).strip().lower() in spellings:
            return choice
    raise ValueError(f"{name} must be {describe_choices(name)}, not {value!r:.40}")
