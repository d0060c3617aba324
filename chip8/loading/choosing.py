"""Chooses the platform when nobody has named one, and checks one that is only implied."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from chip8.loading.guess import guess_platform, machine_not_run
from chip8.loading.inference import infer_quirks
from chip8.loading.inputs import Input
from chip8.loading.layers import DATABASE, Layer
from chip8.loading.trial import needs_octos_quirks
from chip8.machine.platforms import PLATFORMS

GUESSED_XO_CHIP_IPF = 1000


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
        guesses = _with_trial([*infer_quirks(guess.code), *guesses], input.rom)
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
