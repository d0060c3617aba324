"""The rows of the settings that colour one game."""

from functools import partial

from chip8.loading.settings.presentation import OCTO_COLORS, as_color, color_text
from chip8.player.colors import PALETTES, recolored
from chip8.player.comforts import Comforts
from chip8.player.screens.dialogs import Option
from chip8.player.screens.row import SettingRow
from chip8.player.tuning import Tuning
from chip8.player.wording import palette_name
from chip8.storage.preferences import Changes

_NAMES = "black navy maroon green grey red orange gold lime cyan violet silver ivory white"
_COLORS = {name.title(): as_color(name, name) for name in _NAMES.split()}


class ColorRows:
    def __init__(self, comforts: Comforts, tuning: Tuning) -> None:
        self._comforts = comforts
        self._tuning = tuning
        self._own = tuning.game.settings
        self._shown = comforts.recolored(self._own)
        self._has_many = len(self._own.palette) > 4

    def rows(self) -> list[SettingRow]:
        if self._has_many:
            return [self._palette_row()]
        singles = self._color_row("Background", "background"), self._color_row("Pixels", "fill")
        return [self._palette_row(), *singles]

    def _palette_row(self) -> SettingRow:
        count, options = min(self._own.platform.color_count, 4), []
        for name in list(PALETTES)[1:]:
            look = recolored(self._own, name)
            named = {option: color_text(look.colors[ours]) for ours, option in OCTO_COLORS.items()}
            listed = list(map(color_text, look.palette)) if self._has_many else None
            choose = partial(self._choose, {**named, "palette": listed})
            is_current = look.colors == self._shown.colors
            options.append(Option(palette_name(name), choose, "", look.palette[:count], is_current))
        return SettingRow(
            label="Colours",
            value=next((option.label for option in options if option.is_current), ""),
            origin=self._origin("fill"),
            explanation="This game's colours. The tab for all games has a palette for the others.",
            options=options,
            reset=self._tuning.undoing("palette", *OCTO_COLORS.values()),
            swatches=self._shown.palette[:count],
        )

    def _color_row(self, label: str, ours: str) -> SettingRow:
        shown, option = self._shown.colors[ours], OCTO_COLORS[ours]
        options = []
        for name, color in _COLORS.items():
            choose = partial(self._choose, {option: color_text(color)})
            options.append(Option(name, choose, "", [color], color == shown))
        explanation = f"The colour of this game's {label.lower()}."
        reset = self._tuning.undoing(option)
        return SettingRow(label, "", self._origin(ours), explanation, options, reset, (shown,))

    def _origin(self, color: str) -> str:
        if self._shown.colors != self._own.colors:
            return "the palette for all games"
        return self._own.origins.get(color, "default")

    def _choose(self, changes: Changes) -> None:
        self._comforts.palette_is_forced = False
        self._tuning.choose(changes)
