"""What the library lists: at home, in a folder or in a ZIP."""

import os
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from chip8.loading.files.archives import programs_in
from chip8.loading.files.finding import bundled_games
from chip8.storage.preferences import read_preferences
from octo.errors import InputError

_MOST_RECENT_FOLDERS = 3


class Shelf(NamedTuple):
    title: str
    files: list[str]
    holds_folders: bool = False


def home_shelves() -> list[Shelf]:
    try:
        recent = list(read_preferences().recent)
    except InputError:
        recent = []  # The window has said so.
    used = list(dict.fromkeys(str(Path(file).parent) for file in recent))[:_MOST_RECENT_FOLDERS]
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (this never raises)
    drives = [f"{letter}:\\" for letter in ascii_uppercase[2:]] if os.name == "nt" else []
    places = [*used, os.path.realpath(os.curdir), str(home), str(home / "Downloads"), *drives]
    return [
        Shelf("Folders", list(filter(os.path.exists, dict.fromkeys(places))), holds_folders=True),
        Shelf("Recent", recent),
        Shelf("Our games", list(map(str, bundled_games().values()))),
    ]


def folder_shelves(folder: Path) -> list[Shelf]:
    """Raises InputError if it cannot be read."""
    games = programs_in(str(folder))
    _, names, _ = next(os.walk(folder), ("", [], []))
    folders = [str(folder / name) for name in sorted(names, key=str.casefold) if name[0] != "."]
    return [Shelf("Folders", folders, holds_folders=True), Shelf("Games", games)]
