"""From a command's FILE to its bytes: a file, `-` or a bundled game's name."""

import os
from pathlib import Path
from typing import NamedTuple

from chip8.loading.bundled import bundled_games
from chip8.loading.kinds import CARTRIDGE_SUFFIX, ROM_SUFFIXES, SOURCE_SUFFIXES, kind_by_content
from chip8.storage.files import read_bytes
from octo.errors import InputError
from octo.filetypes import is_gif

STANDARD_INPUT = "<stdin>"


class RawInput(NamedTuple):
    """A FILE that has been found and read, but not assembled."""

    name: str
    path: Path | None
    data: bytes
    kind: str  # source, rom or cartridge.


def read_raw(file: str) -> RawInput:
    if file == "-":
        data = read_bytes(file)
        return RawInput(STANDARD_INPUT, None, data, kind_by_content(data))
    path = _find(file)
    data, suffix = read_bytes(path), path.suffix.lower()
    if suffix == CARTRIDGE_SUFFIX or is_gif(data):
        kind = "cartridge"
    elif suffix in SOURCE_SUFFIXES:
        kind = "source"
    else:
        kind = "rom" if suffix in ROM_SUFFIXES else kind_by_content(data)
    return RawInput(str(path), path, data, kind)


def _find(file: str) -> Path:
    """The file of that name, else the bundled game."""
    path = Path(file)
    if os.path.lexists(file) and not os.path.isdir(file):  # noqa: PTH112 (this never raises)
        return path
    games = bundled_games()
    if game := games.get(file.lower().replace("-", "_")):
        return game
    if os.path.isdir(file):  # noqa: PTH112
        raise InputError(f"{file}: this is a folder; name a source, ROM or cartridge in it")

    from octo.suggestions import closest

    try:
        neighbours = [neighbour.name for neighbour in path.parent.iterdir()]
    except OSError as error:
        raise InputError(f"{file}: cannot read it: {error.strerror}") from None
    similar = closest(path.name, neighbours)
    meant = str(path.with_name(similar)) if similar and path.name else closest(path.stem, games)
    if meant:
        raise InputError(f"{file}: there is no such file; did you mean '{meant}'?")
    hint = "" if path.suffix or path.name != file else " or bundled game (see `chip8 games`)"
    raise InputError(f"{file}: there is no such file{hint}")
