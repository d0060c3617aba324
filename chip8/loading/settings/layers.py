"""Each origin of settings, such as a flag, a file or the database, gives one layer.

Here the layers, strongest first, are merged into one `Platform`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from chip8.machine.platforms import ADJUSTABLE_ON_A_VIP, OCTO_TICK_RATE, PLATFORMS, Platform
from chip8.machine.quirks import options_of
from octo.errors import InputError

COMMAND_LINE = "command line"
DATABASE = "database"

_LOAD_AUDIO = b"\xf0\x02"
PLAYING_ON = {"full_stack_drops_oldest": True, "running_off_halts": True}


@dataclass(frozen=True)
class Layer:
    origin: str  # As `chip8 info` shows it.
    platform: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)  # Of `Platform`.
    # Fields of `Settings` and of `About`, and colours and controls by their names.
    presentation: Mapping[str, Any] = field(default_factory=dict)
    as_in_octo: bool = False  # Its platform is only implied, and the default speed is Octo's.
    options: Mapping[str, object] = field(default_factory=dict)  # As they came in.
    path: Path | None = None  # The file that they came from.
    warnings: tuple[str, ...] = ()
    is_inferred: bool = False  # From the program itself. Then `origin` gives the evidence.


def merge_platform(
    layers: Sequence[Layer], rom: bytes, file: str, has_source: bool
) -> tuple[Platform, dict[str, str]]:
    """The platform, and the origin of its name and of each changed field."""
    rank, name = next((rank, layer.platform) for rank, layer in enumerate(layers) if layer.platform)
    base = PLATFORMS[name]
    fields: dict[str, Any] = {}
    origins = {"platform": layers[rank].origin}
    for layer in _weakest_first(layers, rank, base, rom, has_source):
        for key, value in layer.fields.items():
            if key in ADJUSTABLE_ON_A_VIP or not base.counts_cycles:
                fields[key], origins[key] = value, layer.origin
    return with_fields(base, fields, file), origins


def merge_options(layers: Sequence[Layer]) -> dict[str, object]:
    """The options that came in, as one file would have to state them."""
    merged: dict[str, Any] = {}
    for layer in reversed(layers):
        if layer.platform and not layer.is_inferred:  # It brings its own quirks and font.
            for name in ("platform", "quirks", "fontStyle", *options_of("octo")):
                merged.pop(name, None)
        if layer.platform and layer.origin == COMMAND_LINE:
            merged["platform"] = layer.platform
        for name, value in layer.options.items():
            is_table = isinstance(value, dict) and isinstance(merged.get(name), dict)
            merged[name] = merged[name] | value if is_table else value
    return merged


def with_fields(platform: Platform, fields: Mapping[str, Any], file: str) -> Platform:
    try:
        return replace(platform, **fields)
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None


def _weakest_first(
    layers: Sequence[Layer], rank: int, base: Platform, rom: bytes, has_source: bool
) -> Iterator[Layer]:
    if layers[rank].as_in_octo:
        yield Layer("Octo's default", fields={"ipf": OCTO_TICK_RATE})
    if layers[rank].origin != COMMAND_LINE:  # A platform that is named there stays strict.
        yield from _allowances(base, rom, has_source)
    # A platform brings its own quirks, so of weaker layers only the speed survives.
    for layer in reversed(layers[rank + 1 :]):
        if "ipf" in layer.fields:
            yield Layer(layer.origin, fields={"ipf": layer.fields["ipf"]})
    yield from reversed(layers[: rank + 1])


def _allowances(base: Platform, rom: bytes, has_source: bool) -> Iterator[Layer]:
    """Settings that let a published program play on, where the strict platform would stop it."""
    if base.capacity < len(rom) <= base.memory_size - base.origin:
        yield Layer("the ROM's size", fields={"max_rom_size": len(rom)})
    if not base.plain_buzzer and _LOAD_AUDIO not in rom:  # It would be silent.
        yield Layer("no `audio` instruction", fields={"plain_buzzer": True})
    if not has_source:  # An author wants to see a fault, but a player cannot fix it.
        yield Layer("a plain ROM plays on", fields=PLAYING_ON)
