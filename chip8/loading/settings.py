"""Merges all that is known about a program into the settings that it runs with."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from chip8.loading import database
from chip8.loading.colors import OCTO_COLORS, OCTO_PALETTE, PALETTE_NAMES, Color, color_text
from chip8.loading.guess import guess_platform
from chip8.loading.inputs import Input
from chip8.loading.layers import Layer
from chip8.loading.option_files import file_beside, layer_from_options, read_options
from chip8.loading.trial import with_trial
from chip8.machine.platforms import OCTO_TICK_RATE, PLATFORMS, Platform
from chip8.storage.database import stored_roms
from octo.errors import InputError

_COMMAND_LINE = "command line"
_LOAD_AUDIO = b"\xf0\x02"


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """What the command line asks for."""

    platform: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)  # Of `Platform`: --ipf and --quirk.
    options_file: Path | None = None
    seed: int | None = None


@dataclass(frozen=True, kw_only=True)
class Settings:
    platform: Platform  # With the speed, the quirks and the font.
    title: str = ""
    description: str = ""
    palette: tuple[Color, ...] = OCTO_PALETTE  # The colour of each index in `Machine.screen`.
    buzz: Color = (0xFF, 0xAA, 0x00)  # Around the screen, while the speaker is on.
    quiet: Color = (0x00, 0x00, 0x00)
    rotation: int = 0  # Clockwise.
    keys: Mapping[str, int] = field(default_factory=dict)  # From up, down, left, right, a and b.

    origins: Mapping[str, str]  # For each setting or platform field that is not a default.
    notice: str | None = None  # One line for the user, when the platform is a guess.
    files: tuple[Path, ...] = ()  # The option files that were read.

    @property
    def colors(self) -> dict[str, Color]:
        """The palette and the two surrounding colours, by name."""
        palette = dict(zip(PALETTE_NAMES, self.palette, strict=False))
        return palette | {"buzz": self.buzz, "quiet": self.quiet}

    @property
    def turns(self) -> int:
        """The rotation as NumPy's `rot90` takes it: in quarter turns, anticlockwise."""
        return -self.rotation // 90

    def to_octo_options(self) -> dict[str, object]:
        colors = {name: color_text(self.colors[ours]) for ours, name in OCTO_COLORS.items()}
        return self.platform.to_octo_options() | colors | {"screenRotation": self.rotation}


def resolve(input: Input, overrides: Overrides) -> Settings:
    beside = file_beside(input.path) if input.path else None
    layers = list(_stated_layers(input, overrides, beside))
    from_database, remedy = _ask_database(input.rom) if input.program is None else (None, "")
    if from_database:
        is_settled = any(layer.platform for layer in layers)  # Then a trial could change nothing.
        layers += [from_database] if is_settled else with_trial(from_database, input.rom)
    notice = None
    if not any(layer.platform for layer in layers):
        if input.program:
            layers.append(Layer("Octo's default", "xochip", as_in_octo=True))
        else:
            guesses = with_trial(guess_platform(input), input.rom)
            layers += guesses
            name = next(layer.platform for layer in guesses if layer.platform)
            notice = f"{input.name}: guessed the platform {name}; {remedy}"

    platform, origins = _merge_platform(layers, input.rom)
    presentation: dict[str, Any] = {"title": Path(input.name).stem}
    for layer in reversed(layers):
        presentation |= layer.presentation
        origins |= dict.fromkeys(layer.presentation, layer.origin)
    defaults = zip(PALETTE_NAMES, OCTO_PALETTE, strict=False)
    presentation["palette"] = tuple(presentation.pop(name, color) for name, color in defaults)
    presentation = {name: value for name, value in presentation.items() if not name.isdigit()}
    files = tuple(path for path in (overrides.options_file, beside) if path)
    return Settings(platform=platform, origins=origins, notice=notice, files=files, **presentation)


def _stated_layers(input: Input, overrides: Overrides, beside: Path | None) -> Iterator[Layer]:
    """Strongest first."""
    yield Layer(_COMMAND_LINE, overrides.platform, overrides.fields)
    if path := overrides.options_file:
        layer = read_options(path, f"--options {path}")
        if not (layer.platform or layer.fields or layer.presentation):
            raise InputError(f"{path}: none of Octo's options, such as tickrate, is in this file")
        yield layer
    if input.options is not None:
        yield layer_from_options(input.options, "cartridge", input.name)
    if beside:
        try:
            yield read_options(beside, beside.name)
        except InputError as error:
            reason = f"it was read because it lies beside {input.name}"
            raise InputError(f"{error} ({reason}; rename it if it holds no settings)") from None


def _ask_database(rom: bytes) -> tuple[Layer | None, str]:
    """Its entry, and what the user can do if that names no platform."""
    try:
        roms = stored_roms()
        if roms is None:
            return None, "run `chip8 database update`, or give --platform and --ipf"
        remedy = "the database has none for it, so try --platform and --ipf"
        return database.look_up(roms, rom), remedy
    except InputError as error:
        return None, f"run `chip8 database update` to mend {error}"


def _merge_platform(layers: list[Layer], rom: bytes) -> tuple[Platform, dict[str, str]]:
    rank, name = next((rank, layer.platform) for rank, layer in enumerate(layers) if layer.platform)
    base = PLATFORMS[name]
    fields: dict[str, Any] = {}
    origins = {"platform": layers[rank].origin}

    def adopt(changes: Mapping[str, Any], origin: str) -> None:
        fields.update(changes)
        origins.update(dict.fromkeys(changes, origin))

    if layers[rank].as_in_octo:
        adopt({"ipf": OCTO_TICK_RATE}, "Octo's default")
    if layers[rank].origin != _COMMAND_LINE:  # A platform named there is taken at its word.
        if base.capacity < len(rom) <= base.memory_size - base.origin:
            adopt({"max_rom_size": len(rom)}, "the ROM's size")
        if not base.plain_buzzer and _LOAD_AUDIO not in rom:
            adopt({"plain_buzzer": True}, "no `audio` instruction")  # Else it would be silent.
    # A platform brings its own quirks, so of weaker layers only the speed survives.
    for layer in reversed(layers[rank + 1 :]):
        adopt({name: value for name, value in layer.fields.items() if name == "ipf"}, layer.origin)
    for layer in reversed(layers[: rank + 1]):
        adopt(layer.fields, layer.origin)
    return replace(base, **fields), origins
