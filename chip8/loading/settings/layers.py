"""Each origin of settings, such as a flag, a file or the database, gives one layer.

Here the layers, strongest first, are merged into one `Platform`.
The guess fills in what they leave open.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from chip8.loading.files import Input
from chip8.loading.guess import guess_platform, machine_not_run
from chip8.loading.guess.quirks import infer_quirks, needs_octos_quirks
from chip8.machine.platforms import ADJUSTABLE_ON_A_VIP, OCTO_TICK_RATE, PLATFORMS, Platform
from octo.errors import InputError

COMMAND_LINE = "command line"
DATABASE = "database"

GUESSED_XO_CHIP_IPF = 1000

_LOAD_AUDIO = b"\xf0\x02"
PLAYING_ON = {"full_stack_drops_oldest": True, "running_off_halts": True}


@dataclass(frozen=True)
class Layer:
    origin: str
    platform: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)  # Of `Platform`.
    # Fields of `Settings` and of `About`, and colours and controls by their names.
    presentation: Mapping[str, Any] = field(default_factory=dict)
    as_in_octo: bool = False  # Then the speed, if nobody gives one, is Octo's.
    options: Mapping[str, object] = field(default_factory=dict)  # As they came in.
    path: Path | None = None  # The file that they came from.
    is_inferred: bool = False  # From the program itself. Then the origin is the evidence.


class Choice(NamedTuple):
    layers: list[Layer]  # Strongest first. At least one has a platform.
    notice: str | None = None
    is_guess: bool = False  # Then the database might know better.
    not_run: str | None = None  # The machine that the program is really for, if we lack it.


def choose_platform(input: Input, layers: Sequence[Layer]) -> Choice:
    """The layers, with what the program itself says where they leave room for doubt."""
    layers = list(layers)
    if input.program:
        layers.append(Layer("Octo's default", "xochip", as_in_octo=True))
    rank = next((rank for rank, layer in enumerate(layers) if layer.platform), None)
    if rank is None:
        return _guessed(input, layers)
    layer, notice = layers[rank], None
    if layer.as_in_octo or layer.origin == DATABASE:
        layers[rank : rank + 1], notice = _checked(input, layer)
    return Choice(layers, notice)


def _guessed(input: Input, layers: list[Layer]) -> Choice:
    guess = guess_platform(input)
    name = guess.platform.name
    guesses = [Layer(guess.reason, name, is_inferred=True)]
    if not_run := machine_not_run(input, guess.code):
        return Choice([*layers, *guesses], not_run=not_run)
    if guess.platform.counts_cycles or guess.platform.has("eti660"):  # Nothing is left to guess.
        return Choice([*layers, *guesses], f"runs on {name} ({guess.reason})")
    if not guess.platform.has("xochip"):
        quirks = [
            Layer(evidence, fields={quirk: value}, is_inferred=True)
            for quirk, value, evidence in infer_quirks(guess.code)
        ]
        guesses = _with_trial([*quirks, *guesses], input.rom)
    name = next(layer.platform for layer in guesses if layer.platform)
    if PLATFORMS[name].has("xochip"):
        guesses.append(Layer("a guessed XO-CHIP ROM", fields={"ipf": GUESSED_XO_CHIP_IPF}))
    return Choice([*layers, *guesses], f"guessed the platform {name}", is_guess=True)


def _checked(input: Input, layer: Layer) -> tuple[list[Layer], str | None]:
    """A platform that lacks an instruction which the program reaches gives way to the guess."""
    assert layer.platform
    guess, implied = guess_platform(input), PLATFORMS[layer.platform]
    if not (lacked := guess.lacked_by(implied)):
        return _with_trial([layer], input.rom), None
    # What is known of the quirks still holds.
    known = {name: getattr(implied, name) for name in ("shifts_in_place", "load_store_advance")}
    kept = replace(layer, platform=None, fields=known | dict(layer.fields))
    taken = Layer(lacked, guess.platform.name, as_in_octo=layer.as_in_octo, is_inferred=True)
    notice = f"runs on {taken.platform} in place of {implied.name} ({layer.origin}): {lacked}"
    return [kept, taken], notice


def _with_trial(layers: list[Layer], rom: bytes) -> list[Layer]:
    """The last of the layers names the platform."""
    if layers[-1].platform != "schip":
        return layers
    fields = {name: value for layer in layers for name, value in layer.fields.items()}
    if needs_octos_quirks(rom, replace(PLATFORMS["schip"], **fields)):
        return [Layer("a trial run", "xochip", is_inferred=True), *layers]
    return layers


class Merged(NamedTuple):
    platform: Platform
    origins: dict[str, str]  # Of the platform, and of each field that was changed.
    warning: str | None


def merge_platform(layers: Sequence[Layer], input: Input) -> Merged:
    rank, name = next((rank, layer.platform) for rank, layer in enumerate(layers) if layer.platform)
    base = PLATFORMS[name]
    fields: dict[str, Any] = {}
    origins = {"platform": layers[rank].origin}
    refused = []
    for layer in _weakest_first(layers, rank, base, input):
        for key, value in layer.fields.items():
            if key in ADJUSTABLE_ON_A_VIP or not base.counts_cycles:
                fields[key], origins[key] = value, layer.origin
            elif layer.origin == COMMAND_LINE:
                refused.append("--ipf" if key == "ipf" else f"--quirk {key}")
    warning = None
    if refused:
        warning = (
            f"warning: {name} runs as a COSMAC VIP does, cycle by cycle, and its speed and quirks "
            f"cannot change; ignored {' and '.join(refused)}"
        )
    return Merged(with_fields(base, fields, input.name), origins, warning)


def with_fields(platform: Platform, fields: Mapping[str, Any], file: str) -> Platform:
    try:
        return replace(platform, **fields)
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None


def _weakest_first(
    layers: Sequence[Layer], rank: int, base: Platform, input: Input
) -> Iterator[Layer]:
    if layers[rank].as_in_octo:
        yield Layer("Octo's default", fields={"ipf": OCTO_TICK_RATE})
    if layers[rank].origin != COMMAND_LINE:  # A platform named there is taken at its word.
        yield from _allowances(base, input)
    # A platform brings its own quirks, so of weaker layers only the speed survives.
    for layer in reversed(layers[rank + 1 :]):
        if "ipf" in layer.fields:
            yield Layer(layer.origin, fields={"ipf": layer.fields["ipf"]})
    yield from reversed(layers[: rank + 1])


def _allowances(base: Platform, input: Input) -> Iterator[Layer]:
    """What keeps real programs playable."""
    if base.capacity < len(input.rom) <= base.memory_size - base.origin:
        yield Layer("the ROM's size", fields={"max_rom_size": len(input.rom)})
    if not base.plain_buzzer and _LOAD_AUDIO not in input.rom:  # It would be silent.
        yield Layer("no `audio` instruction", fields={"plain_buzzer": True})
    if not input.program:  # An author wants the fault, but a player cannot mend it.
        yield Layer("a plain ROM plays on", fields=PLAYING_ON)
