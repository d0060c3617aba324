"""A program together with a recorded play of it."""

from dataclasses import replace
from pathlib import Path

from chip8.loading.game import Game, load
from chip8.loading.merging import with_fields
from chip8.loading.settings import Overrides
from chip8.storage.recording import Recording, read_recording


class FixedSettingsError(ValueError):
    """Flags would change a machine that the recording holds whole."""


def load_replay(file: str, overrides: Overrides, path: Path) -> tuple[Game, Recording]:
    """The recording's settings hold, except where flags override them."""
    game = load(file, overrides)
    recording, same_rom = read_recording(path, game.input.rom, game.settings.earlier_versions)
    if overrides.platform or overrides.options_file:
        platform = game.settings.platform
    else:
        platform = with_fields(recording.platform, overrides.fields, str(path))
    seed = recording.seed if overrides.seed is None else overrides.seed
    if recording.start and (platform, seed) != (recording.platform, recording.seed):
        raise FixedSettingsError(f"{path} starts from a saved state, so its settings cannot change")
    warning = f"warning: {path} was recorded with another version of {game.input.name}"
    settings = replace(
        game.settings,
        platform=platform,
        notice=None if same_rom else warning,
        guessed=False,
        files=(*game.settings.files, path),
    )
    return Game(game.input, settings, seed), replace(recording.moved_to(platform), seed=seed)
