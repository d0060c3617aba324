"""Finds the few settings under which a game looks different, by playing it under many."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chip8.loading.settings import Settings
from chip8.machine.platforms import PLATFORMS, Platform
from chip8.player.demo import Demo
from chip8.player.tuning import Tuning
from chip8.player.wording import QUIRK_WORDS, platform_name
from chip8.storage.preferences import Changes
from octo.errors import InputError

MOST = 6

_FRAMES_PER_LOOK, _LOOKS = 15, 120  # Half a minute.
_MILLISECONDS = 200  # For each trial. A heavy game gets less far.
# They alter every picture a little, and would hide the differences that matter.
_HELD_EQUAL = ("ipf", "frame_rate", "display_wait", "key_wait_beeps", "small_font", "large_font")
_USUAL_PLATFORMS = ("chip8", "schip", "xochip", "vip", "schip11", "chip48")


class Variant(NamedTuple):
    label: str
    changes: Changes
    settings: Settings
    demo: Demo  # Not yet started.
    pictures: list[NDArray[np.uint8]]
    faults: bool


def find_variants(tuning: Tuning, *, has_faulted: bool) -> Iterator[Variant | None]:
    """The present settings first. None comes after each trial that shows nothing new."""
    found: list[Variant] = []
    for label, changes in _candidates(tuning, has_faulted):
        variant = _trial(tuning, label, changes)
        is_new = variant and not any(_look_alike(variant, other) for other in found)
        if variant and is_new and not (found and variant.faults):
            found.append(variant)
            yield variant
        else:
            yield None
        if len(found) == MOST:
            return


def most_telling_start(variants: list[Variant]) -> list[Demo]:
    """Their demos, just before the moment at which they differ most."""

    def difference(pictures: tuple[NDArray[np.uint8], ...]) -> tuple[int, int]:
        distinct = len({picture.tobytes() for picture in pictures})
        return distinct, sum(int(np.count_nonzero(each != pictures[0])) for each in pictures)

    moments = list(map(difference, zip(*(each.pictures for each in variants), strict=False)))
    demos = [deepcopy(variant.demo) for variant in variants]
    for demo in demos:
        demo.play(moments.index(max(moments)) * _FRAMES_PER_LOOK, _MILLISECONDS)
    return demos


def _candidates(tuning: Tuning, has_faulted: bool) -> Iterator[tuple[str, Changes]]:
    """Those that change least come first, and so stand for all that look the same."""
    now = tuning.game.settings.platform
    undone = dict.fromkeys(["platform", *(f"quirks.{name}" for name in QUIRK_WORDS)])
    yield "As it is now", {}
    yield "Without your choices", undone
    if not now.counts_cycles:
        stays = now.load_store_advance == "0"
        shift: dict[str, object] = {"shifts_in_place": not now.shifts_in_place}
        memory: dict[str, object] = {"load_store_advance": "x+1" if stays else "0"}
        others = ("sprites_wrap", "jump_adds_vx", "logic_clears_vf")
        flips: list[dict[str, object]] = [{name: not getattr(now, name)} for name in others]
        for quirks in (shift, memory, shift | memory, *flips):
            first, *rest = (_in_words(name, value) for name, value in quirks.items())
            changes = {f"quirks.{name}": value for name, value in quirks.items()}
            yield ", ".join([first, *map(str.lower, rest)]), changes
    # The others would always look different, if only in their timing or their size.
    for name in dict.fromkeys([*_USUAL_PLATFORMS, *(PLATFORMS if has_faulted else ())]):
        yield platform_name(name), undone | {"platform": name}


def _in_words(name: str, value: object) -> str:
    return f"{QUIRK_WORDS[name].label} {QUIRK_WORDS[name].values[value].lower()}"


def _trial(tuning: Tuning, label: str, changes: Changes) -> Variant | None:
    try:
        game = tuning.trying(changes)
    except InputError:
        return None
    demo = Demo(game.input.rom, _paced_like(game.settings.platform, tuning.game.settings.platform))
    unstarted, pictures = deepcopy(demo), []
    for _ in range(_LOOKS):
        demo.play(_FRAMES_PER_LOOK, _MILLISECONDS / _LOOKS)
        pictures.append(_at_one_size(demo.machine.screen))
    return Variant(label, changes, game.settings, unstarted, pictures, demo.fault is not None)


def _paced_like(platform: Platform, model: Platform) -> Platform:
    if platform.counts_cycles:
        return platform
    held = {name: getattr(model, name) for name in _HELD_EQUAL}
    if model.large_font == "none":
        del held["large_font"]
    return replace(platform, **held)


def _at_one_size(screen: NDArray[np.uint8]) -> NDArray[np.uint8]:
    rows, columns = (
        np.arange(size) * own // size for size, own in zip((64, 128), screen.shape, strict=True)
    )
    return np.asarray(screen.take(rows, 0).take(columns, 1), np.uint8)


def _look_alike(one: Variant, other: Variant) -> bool:
    return one.faults == other.faults and np.array_equal(one.pictures, other.pictures)
