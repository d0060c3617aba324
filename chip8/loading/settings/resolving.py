"""Gathers the layers for a program, guesses what they leave open, and makes `Settings` of them."""

from dataclasses import fields, replace
from typing import Any, NamedTuple

from chip8.loading.files import Input
from chip8.loading.guess import Guess, calls_a_6800, guess_platform
from chip8.loading.guess.quirks import infer_quirks, survives_trial
from chip8.loading.settings import Overrides, Settings
from chip8.loading.settings.about import About, own_words, text_beside
from chip8.loading.settings.database import look_up
from chip8.loading.settings.layers import (
    COMMAND_LINE,
    DATABASE,
    Layer,
    merge_options,
    merge_platform,
)
from chip8.loading.settings.options import stated_layers
from chip8.loading.settings.presentation import KEY, PALETTE_NAMES
from chip8.machine.platforms import DREAM_6800, PLATFORMS, XO_CHIP, Platform

GUESSED_XO_CHIP_IPF = 1000


class Choice(NamedTuple):
    layers: list[Layer]  # Strongest first. At least one has a platform.
    notice: str | None = None
    is_guess: bool = False  # Then the database might know better.


def resolve(input: Input, overrides: Overrides) -> Settings:
    remembered = overrides.remembered(input.rom) if overrides.remembered else None
    has_source = input.program is not None
    entry, remedy = (None, "") if has_source else look_up(input.rom)
    known = [
        Layer(COMMAND_LINE, overrides.platform, overrides.fields),
        *stated_layers(input.raw, input.options, overrides.options_file, remembered),
        *text_beside(input),
        *filter(None, [entry]),
        *own_words(input),
    ]
    if has_source:
        known.append(Layer("Octo's default", XO_CHIP.name, as_in_octo=True))
    if any(layer.platform for layer in known):
        choice = _checked(input, known)
    else:
        choice = _guessed(input, known, overrides.larger_guess)
    platform, origins = merge_platform(choice.layers, input.rom, input.name, has_source)

    presentation: dict[str, Any] = {}
    for layer in reversed(choice.layers):
        presentation |= layer.presentation
        origins |= dict.fromkeys(layer.presentation, layer.origin)

    evidence = frozenset(layer.origin for layer in choice.layers if layer.is_inferred)
    refusal = _refusal(input, platform, is_inferred=origins["platform"] in evidence)
    notice = f"{choice.notice}; {remedy}" if choice.is_guess else choice.notice
    notes = [*input.notes, *(warning for layer in known for warning in layer.warnings)]
    if notice and not refusal:
        notes.append(f"{input.name}: {notice}")
    ignored = [name for name in overrides.fields if name not in origins]
    if flags := " and ".join("--ipf" if name == "ipf" else f"--quirk {name}" for name in ignored):
        notes.append(
            f"warning: {platform.name} runs as a COSMAC VIP does, cycle by cycle, and its speed "
            f"and quirks cannot change; ignored {flags}"
        )
    return Settings(
        platform=platform,
        options=merge_options(choice.layers),
        origins=origins,
        guessed=choice.is_guess,
        evidence=evidence,
        notice="\n".join(notes) or None,
        refusal=refusal,
        files=tuple(layer.path for layer in known if layer.path),
        **_gathered(presentation, platform),
    )


def _refusal(input: Input, platform: Platform, is_inferred: bool) -> str | None:
    if is_inferred and platform.extensions <= DREAM_6800.extensions and calls_a_6800(input.rom):
        return "it calls machine code for a DREAM 6800, and no platform here runs 6800 code"
    if input.origin and input.origin != platform.origin:
        return (
            f"the file says that it loads at 0x{input.origin:03X}, "
            f"but {platform.name} starts at 0x{platform.origin:03X}"
        )
    return None


def _gathered(presentation: dict[str, Any], platform: Platform) -> dict[str, Any]:
    """The layers' loose colours, words and keys, as fields of `Settings`."""
    colors = {name: presentation.pop(name) for name in PALETTE_NAMES if name in presentation}
    defaults = zip(PALETTE_NAMES, platform.palette, strict=False)
    words = {word.name: presentation.pop(word.name, "") for word in fields(About)}
    names = [name for name in presentation if name.startswith(KEY)]
    keys = {name.removeprefix(KEY): presentation.pop(name) for name in names}
    controls = {name: key for name, key in keys.items() if key < 16 * platform.keypads}
    palette = tuple(colors.get(name, default) for name, default in defaults)
    return presentation | {"controls": controls, "palette": palette, "about": About(**words)}


def _guessed(input: Input, layers: list[Layer], larger: Guess | None) -> Choice:
    first = guess_platform(input.rom, input.raw.suffix, input.origin)
    guess = larger or first
    name = guess.platform.name
    guesses = [Layer(guess.reason, name, is_inferred=True)]
    if guess.is_certain:
        return Choice([*layers, *guesses], f"runs on {name} ({guess.reason})")
    if not first.platform.extensions >= XO_CHIP.extensions:  # There the signs mislead.
        guesses = _with_trial([*_inferred(guess), *guesses], guess.platform, input.rom, guess)
    name = next(layer.platform for layer in guesses if layer.platform)
    if PLATFORMS[name].extensions >= XO_CHIP.extensions:
        guesses.append(Layer("a guessed XO-CHIP ROM", fields={"ipf": GUESSED_XO_CHIP_IPF}))
    notice = f"moved to {name} ({guess.reason})" if larger else f"guessed the platform {name}"
    return Choice([*layers, *guesses], notice, is_guess=True)


def _inferred(guess: Guess) -> list[Layer]:
    return [
        Layer(sign.evidence, fields={quirk: sign.value}, is_inferred=True)
        for quirk, sign in infer_quirks(guess.code).items()
    ]


def _checked(input: Input, layers: list[Layer]) -> Choice:
    """Take the guess if a platform that is only implied lacks an instruction in use."""
    rank, name = next((rank, layer.platform) for rank, layer in enumerate(layers) if layer.platform)
    stronger, layer, weaker = layers[:rank], layers[rank], layers[rank + 1 :]
    if not (layer.as_in_octo or layer.origin in (DATABASE, "c8b")):
        return Choice(layers)
    implied, guess = PLATFORMS[name], guess_platform(input.rom, input.raw.suffix, input.origin)
    if not (lacked := guess.lacked_by(implied)):
        return Choice([*stronger, *_with_trial([layer], implied, input.rom, guess), *weaker])
    # What is known of the quirks still holds.
    known = {quirk: getattr(implied, quirk) for quirk in ("shifts_in_place", "load_store_advance")}
    kept = replace(layer, platform=None, fields=known | dict(layer.fields))
    taken = Layer(lacked, guess.platform.name, as_in_octo=layer.as_in_octo, is_inferred=True)
    notice = f"runs on {taken.platform} in place of {name} ({layer.origin}): {lacked}"
    return Choice([*stronger, kept, taken, *weaker], notice)


def _with_trial(layers: list[Layer], platform: Platform, rom: bytes, guess: Guess) -> list[Layer]:
    """Move to the platform's fallback if the game crashes with these layers, and not there.

    The quirks that its code shows move with it, unless it crashes with them too.
    """

    def survives(base: Platform, changes: list[Layer]) -> bool:
        fields = {name: value for layer in changes for name, value in layer.fields.items()}
        return survives_trial(rom, replace(base, **fields))

    if (fallback := platform.model.fallback) and not survives(platform, layers):
        for kept in (_inferred(guess), []):
            if survives(PLATFORMS[fallback], kept):
                return [*kept, Layer("a trial run", fallback, is_inferred=True), *layers]
    return layers
