"""Looks wrong? The game under each of the settings that change its picture, side by side."""

import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chip8.loading.settings import Settings
from chip8.machine.comparison import Film, film
from chip8.machine.platforms import PLATFORMS, Platform
from chip8.machine.quirks import QUIRKS
from chip8.machine.robot import Demo
from chip8.player.game.config import GameConfig
from chip8.player.game.pacing import instructions_in
from chip8.player.output.colors import picture_of
from chip8.player.view.box import Box
from chip8.player.view.painter import ACCENT, DIM, ERROR, TEXT, Link, Painter
from chip8.player.view.stack import Screen
from chip8.player.window import GameWindow
from chip8.storage.preferences import Changes
from octo.errors import InputError

_MOST_VARIANTS = 6

_FRAMES_PER_LOOK, _LOOKS = 15, 120  # Half a minute.
_MILLISECONDS = 200  # For each trial. A heavy game gets less far.
# They alter every picture a little, and would hide the differences that matter.
_HELD_EQUAL = ("ipf", "frame_rate", "display_wait", "key_wait_beeps", "small_font", "large_font")
_USUAL_PLATFORMS = ("chip8", "schip", "xochip", "vip", "schip11", "chip48")

_LOOP_FRAMES = 8 * 60
_MILLISECONDS_PER_FRAME = 1.5  # For each demo.


class Variant(NamedTuple):
    label: str
    changes: Changes
    settings: Settings
    demo: Demo  # Not yet started.
    film: Film


def _demos_where_they_differ(variants: list[Variant]) -> list[Demo]:
    """Their demos, just before the moment at which they differ most."""

    def difference(pictures: tuple[NDArray[np.uint8], ...]) -> tuple[int, int]:
        distinct = len({picture.tobytes() for picture in pictures})
        return distinct, sum(int(np.count_nonzero(each != pictures[0])) for each in pictures)

    moments = list(map(difference, zip(*(each.film.pictures for each in variants), strict=False)))
    demos = [deepcopy(variant.demo) for variant in variants]
    for demo in demos:
        demo.play(moments.index(max(moments)) * _FRAMES_PER_LOOK, instructions_in(_MILLISECONDS))
    return demos


def _candidates(config: GameConfig, has_faulted: bool) -> Iterator[tuple[str, Changes]]:
    """The smallest changes come first, since only the first of any that look alike is offered."""
    now = config.game.settings.platform
    undone = dict.fromkeys(["platform", *(f"quirks.{name}" for name in QUIRKS)])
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
        yield PLATFORMS[name].title, undone | {"platform": name}


def _in_words(name: str, value: object) -> str:
    return f"{QUIRKS[name].label} {QUIRKS[name].value_labels[value].lower()}"


def _trial(config: GameConfig, label: str, changes: Changes) -> Variant | None:
    try:
        game = config.trying(changes)
    except InputError:
        return None
    demo = Demo(game.input.rom, _paced_like(game.settings.platform, config.game.settings.platform))
    pictures = film(deepcopy(demo), _LOOKS, _FRAMES_PER_LOOK, instructions_in(_MILLISECONDS))
    return Variant(label, changes, game.settings, demo, pictures)


def _paced_like(platform: Platform, model: Platform) -> Platform:
    if platform.counts_cycles:
        return platform
    held = {name: getattr(model, name) for name in _HELD_EQUAL}
    if model.large_font == "none":
        del held["large_font"]
    return replace(platform, **held)


class LooksScreen(Screen):
    def __init__(self, window: GameWindow, config: GameConfig, fault: Exception | None) -> None:
        super().__init__()
        self._window = window
        self._config = config
        self._variants: list[Variant] = []  # Those that look different, the present one first.
        self._demos: list[Demo] = []  # Once the search is over.
        self._frames = chain(self._search(has_faulted=bool(fault)), self._play())

    def update(self) -> bool:
        next(self._frames)
        return bool(self._demos)

    def _search(self, has_faulted: bool) -> Iterator[None]:
        """One trial in each frame, so that the window answers meanwhile."""
        found = self._variants
        for label, changes in _candidates(self._config, has_faulted):
            if len(found) < _MOST_VARIANTS and (variant := _trial(self._config, label, changes)):
                is_known = any(variant.film.looks_like(other.film) for other in found)
                if not (found and (is_known or variant.film.fault)):
                    found.append(variant)
                yield

    def _play(self) -> Iterator[None]:
        starts, self.focus.name = _demos_where_they_differ(self._variants), 0
        for frame in count():
            if frame % _LOOP_FRAMES == 0:
                self._demos = deepcopy(starts)
            platform = self._config.game.settings.platform
            for demo in self._demos:
                if not (platform.counts_cycles or demo.machine.platform.counts_cycles):
                    demo.machine.ipf = platform.ipf  # So that a change of speed can be judged here.
                demo.play(1, instructions_in(_MILLISECONDS_PER_FRAME))
            yield

    def draw(self, painter: Painter) -> None:
        links = self._window.queue.links("database", "settings")
        body = painter.page("Looks wrong?", Link("Back", self.close), links)
        painter.paragraph(self._advice(), body)
        row, platform = body.cut_bottom(painter.em(2.5)), self._config.game.settings.platform
        if not platform.counts_cycles:
            row.height = painter.button_height
            painter.buttons(row, self._window.queue.links("faster", "slower"))
            painter.line(f"{platform.ipf:,} instructions a frame", row.move(painter.gap, 0), DIM)
        for index, box in _tiles(painter, body.inflate(0, -painter.em()), len(self._demos)):
            variant, demo = self._variants[index], self._demos[index]
            painter.card(box, lit=painter.hotspot(index, box, partial(self._choose, variant)))
            inner = box.inflate(-painter.em(0.8), -painter.em(0.8))
            caption = inner.cut_bottom(painter.em(2.3), painter.em(0.3))
            settings = self._window.preferences.recolored(variant.settings)
            painter.picture(picture_of(demo.machine.shown, settings), inner)
            label = variant.label + (": it stops with a fault" if variant.film.fault else "")
            color = ERROR if variant.film.fault else TEXT if index else ACCENT
            painter.caption(label, caption.inflate(-painter.em(0.4), 0), color)

    def _advice(self) -> str:
        if not self._demos:
            return "Trying the game under other settings…"
        if len(self._demos) > 1:
            return "Pick the picture that looks right. It is remembered, and the game restarts."
        overrides = self._config.overrides
        if overrides.platform or overrides.fields or overrides.options_file:
            return "No other setting changes the picture, while the command line's options hold."
        return "No other setting changes the picture in half a minute of play."

    def _choose(self, variant: Variant) -> None:
        self._window.screens.clear()
        if variant.changes:
            self._config.choose(variant.changes)


def _tiles(painter: Painter, room: Box, tiles: int) -> Iterator[tuple[int, Box]]:
    """Nearly as many rows as columns, with more of whichever the window has room for."""
    if tiles:
        more, gap = math.ceil(math.sqrt(tiles)), painter.em(0.6)
        columns = more if room.width > room.height else math.ceil(tiles / more)
        tallest = (room.height + gap) // math.ceil(tiles / columns) - gap
        height = min(tallest, room.width // columns // 2 + painter.em(3))
        yield from room.cut_grid(range(tiles), columns, height, gap)
