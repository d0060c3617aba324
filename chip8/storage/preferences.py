"""What the window remembers: preferences for all games, and the choices made for each ROM.

Both are JSON, version 1. The choices are an option file's options.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chip8.storage.documents import DamagedError, Document, changing, read_document, write_document
from chip8.storage.files import data_folder
from chip8.storage.saves import folder_of, version_of

VERSION = 1
MOST_RECENT = 12

# By name, or as `quirks.ipf` and `keys.up` within a group. None takes a choice back.
Changes = Mapping[str, Any]

_GROUPS = ("quirks", "keys")


@dataclass(frozen=True, kw_only=True)
class Preferences:
    volume: int = 70
    palette: str = "game"
    steady: bool = True  # Hide flicker by looking ahead.
    fade: bool = False
    lines: str = "none"  # Between the pixels: "grid" or "scan".
    window_size: tuple[int, ...] = ()  # Once the user has changed it.
    recent: tuple[str, ...] = ()  # Games, the latest first.
    favourites: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()  # Those that were added to the library.


def _is_list_of_paths(value: object) -> bool:
    return type(value) is list and all(type(path) is str and "\0" not in path for path in value)


_IS_VALID: dict[str, Callable[[Any], bool]] = {
    "volume": lambda value: type(value) is int and 0 <= value <= 100,
    "palette": lambda value: type(value) is str,
    **dict.fromkeys(("steady", "fade"), lambda value: type(value) is bool),
    "lines": lambda value: value in ("none", "grid", "scan"),
    "window_size": lambda value: type(value) is list and list(map(type, value)) == [int, int],
    **dict.fromkeys(("recent", "favourites", "folders"), _is_list_of_paths),
}


def read_preferences() -> Preferences:
    path, found = _preferences_path(), {}
    for name, value in read_document(path, VERSION).items():
        if name in _IS_VALID:
            if not _IS_VALID[name](value):
                raise DamagedError(path, f"{name} cannot be {value!r:.40}")
            found[name] = tuple(value) if type(value) is list else value
    return Preferences(**found)  # type: ignore[arg-type]


def change_preferences(changes: Changes) -> None:
    path = _preferences_path()
    with changing(path, read_preferences):
        write_document(path, VERSION, amended(read_document(path, VERSION), changes))


def change_list(name: str, file: str, *, is_listed: bool = True) -> None:
    """Put a file at the front of `recent`, `favourites` or `folders`, or take it out."""
    path = _preferences_path()
    with changing(path, read_preferences):
        others = [other for other in getattr(read_preferences(), name) if other != file]
        files = ([file] * is_listed + others)[: MOST_RECENT if name == "recent" else None]
        write_document(path, VERSION, read_document(path, VERSION) | {name: files})


def read_choices(rom: bytes) -> Document:
    path = choices_path(rom)
    choices = read_document(path, VERSION)
    if not all(isinstance(choices.get(group, {}), dict) for group in _GROUPS):
        raise DamagedError(path, "its quirks and keys must be objects")
    return choices


def change_choices(rom: bytes, changes: Changes) -> None:
    path = choices_path(rom)
    with changing(path, lambda: read_choices(rom)):
        write_document(path, VERSION, amended(read_choices(rom), changes))


def choices_path(rom: bytes) -> Path:
    return folder_of(version_of(rom)) / "choices.json"


def amended(document: Document, changes: Changes) -> Document:
    result = dict(document)
    for name, value in changes.items():
        group, _, member = name.partition(".")
        result[group] = amended(result.get(group, {}), {member: value}) if member else value
    return {name: value for name, value in result.items() if value not in (None, {})}


def _preferences_path() -> Path:
    return data_folder() / "preferences.json"
