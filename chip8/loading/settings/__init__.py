"""The settings that a program runs with.

`options`, `database` and `about` each read one origin of settings into a layer. `resolving` gathers
the layers and adds the guess.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chip8.loading.settings.about import About
from chip8.loading.settings.options import VERSION
from chip8.loading.settings.presentation import OCTO_COLORS, PALETTE_NAMES, Color, color_text
from chip8.machine.platforms import OCTO_PALETTE, Platform

if TYPE_CHECKING:
    from chip8.loading.guess import Guess


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """What the user asks for."""

    platform: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)  # Of `Platform`: --ipf and --quirk.
    options_file: Path | None = None
    seed: int | None = None
    defines: Sequence[str] = ()  # The names that a source's `:if` finds set.
    larger_guess: "Guess | None" = None  # In place of one that has proved too small.
    # From a ROM to the options that were chosen for it in the window.
    remembered: Callable[[bytes], Mapping[str, object]] | None = None


@dataclass(frozen=True, kw_only=True)
class Settings:
    platform: Platform  # With the speed, the quirks and the font.
    about: About = field(default_factory=About)
    palette: tuple[Color, ...] = OCTO_PALETTE  # The colour of each index in `Machine.screen`.
    buzz: Color = (0xFF, 0xAA, 0x00)  # Around the screen, while the speaker is on.
    quiet: Color = (0x00, 0x00, 0x00)
    rotation: int = 0  # Clockwise.
    controls: Mapping[str, int] = field(default_factory=dict)  # From up, a, player2Up and so on.
    # The x, y, width and height, in low-resolution pixels, of the keypad on the screen.
    keypad_rect: tuple[int, int, int, int] | None = None
    touch_mode: str = "none"
    max_size: int | None = None  # The limit that the author set Octo's assembler.
    id: str = ""  # Names the game, in all its versions, for its saves.
    earlier_versions: tuple[str, ...] = ()  # SHA-1s of ROMs whose saves are this game's too.

    options: Mapping[str, object] = field(default_factory=dict)  # The known ones that came in.
    origins: Mapping[str, str]  # For each setting or platform field that is not a default.
    guessed: bool = False
    evidence: frozenset[str] = frozenset()  # The origins that are signs in the program itself.
    notice: str | None = None  # For the user: that the platform is a guess, and the like.
    refusal: str | None = None  # Why it cannot run.
    files: tuple[Path, ...] = ()  # The option files that were read.

    @property
    def title(self) -> str:
        return self.about.title

    @property
    def word_origins(self) -> str:
        """Where the title, the instructions and so on are from, for whoever publishes them."""
        groups: dict[str, list[str]] = {}
        for name, text in asdict(self.about).items():
            if text:
                groups.setdefault(self.origins[name], []).append(name)
        parts = (f"{', '.join(names)} from {origin}" for origin, names in groups.items())
        return f"published with it: {'; '.join(parts)}"

    @property
    def colors(self) -> dict[str, Color]:
        """The palette and the two surrounding colours, by name."""
        palette = dict(zip(PALETTE_NAMES, self.palette, strict=False))
        return palette | {"buzz": self.buzz, "quiet": self.quiet}

    @property
    def turns(self) -> int:
        """The rotation as NumPy's `rot90` takes it: in quarter turns, anticlockwise."""
        return -self.rotation // 90

    def to_options(self) -> dict[str, object]:
        """The nearest that Octo's options come, and our own, which give the same settings again."""
        quirks = asdict(self.platform)
        words = {**asdict(self.about), "id": self.id}
        return {
            **self.options,
            **self.platform.to_octo_options(),
            **{name: color_text(self.colors[ours]) for ours, name in OCTO_COLORS.items()},
            "screenRotation": self.rotation,
            "touchInputMode": self.touch_mode,
            "maxSize": self.max_size or self.platform.capacity,
            "version": VERSION,
            "platform": quirks.pop("name"),
            "quirks": quirks,
            "palette": list(map(color_text, self.palette)),
            "keys": dict(self.controls),
            **{name: text for name, text in words.items() if text},
        }
