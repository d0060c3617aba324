"""The preferences that hold for all games. The command line wins over what is remembered."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from chip8.loading.settings import Settings
from chip8.player.game.config import CHOSEN
from chip8.player.input.keymap import Keymap, read_keymap
from chip8.player.output.colors import PALETTES, recolored
from chip8.storage.preferences import Preferences, change_preferences, read_preferences
from octo.errors import InputError

_VOLUME_STEP = 10
_SWITCHES = {"buzzer": "Visual buzzer", "keypad": "Keypad"}


@dataclass(frozen=True, kw_only=True)
class WindowOptions:
    """The options of the command line. Where one is None, the remembered preference holds."""

    scale: int | None = None  # The width of a low-resolution pixel.
    fullscreen: bool = False
    palette: str | None = None
    steady: bool | None = None
    fade: bool | None = None
    keypad: bool = False
    volume: int | None = None
    mute: bool = False
    keymap: Keymap = field(default_factory=lambda: read_keymap(None))


class WindowPreferences:
    def __init__(self, options: WindowOptions, show_error: Callable[[InputError], None]) -> None:
        given = {name: getattr(options, name) for name in ("palette", "steady", "fade", "volume")}
        self.from_command_line = {name for name, value in given.items() if value is not None}
        self.is_muted = options.mute
        self.shows = {"buzzer": True, "keypad": options.keypad}
        # A forced palette wins even over the colours that were chosen for a game.
        self.palette_is_forced = "palette" in self.from_command_line
        try:
            remembered = read_preferences()
        except InputError as error:
            remembered = Preferences()
            show_error(error)
        if remembered.palette not in PALETTES:
            remembered = replace(remembered, palette="game")
        self.values = replace(remembered, **{name: given[name] for name in self.from_command_line})

    @property
    def loudness(self) -> float:
        return 0 if self.is_muted else self.values.volume / 100

    def recolored(self, settings: Settings) -> Settings:
        is_chosen = CHOSEN in map(settings.origins.get, settings.colors)
        keeps_own = is_chosen and not self.palette_is_forced
        return settings if keeps_own else recolored(settings, self.values.palette)

    def prefer(self, name: str, value: Any) -> None:
        """Raises InputError if it cannot be stored. It still holds for this window."""
        self.values = replace(self.values, **{name: value})
        self.from_command_line.discard(name)
        self.is_muted &= name != "volume"
        change_preferences({name: value})

    def run_command(self, command: str) -> str:
        """Returns what to tell the user."""
        match command:
            case "palette":
                names, self.palette_is_forced = list(PALETTES), True
                self.prefer("palette", names[(names.index(self.values.palette) + 1) % len(names)])
                return f"Palette: {self.values.palette}"
            case "fade":
                self.prefer("fade", not self.values.fade)
                return f"Phosphor fade {'on' if self.values.fade else 'off'}"
            case "quieter" | "louder":
                step = _VOLUME_STEP if command == "louder" else -_VOLUME_STEP
                self.prefer("volume", min(max(self.values.volume + step, 0), 100))
            case "mute":
                self.is_muted = not self.is_muted
            case _:
                self.shows[command] = not self.shows[command]
                return f"{_SWITCHES[command]} {'on' if self.shows[command] else 'off'}"
        return "Muted" if self.is_muted else f"Volume {self.values.volume}%"
