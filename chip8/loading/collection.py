"""The programs in a folder or a ZIP, as names that `load` takes."""

import os
from pathlib import Path

from chip8.loading.archives import Archive
from chip8.loading.kinds import PROGRAM_SUFFIXES, opening_text
from chip8.storage.files import read_bytes
from octo.errors import InputError
from octo.opcodes import MAX_ROM_SIZE


def is_collection(file: str) -> bool:
    """A folder, or a ZIP of several programs."""
    try:
        return Path(file).is_dir() or (_is_zip(Path(file)) and len(programs_in(file)) > 1)
    except (InputError, OSError):
        return False  # Loading it will say what is wrong.


def programs_in(file: str, *, deep: bool = False) -> list[str]:
    """A ZIP's programs, or a folder's programs and ZIPs; with `deep`, its subfolders' too."""
    path = Path(file)
    if _is_zip(path):
        return [f"{file}/{member}" for member in Archive(path, file).programs()]
    if not os.access(path, os.R_OK) or not path.is_dir():
        raise InputError(f"{file}: this is not a folder that can be read")
    found = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if deep and not name.startswith(".")]
        found += [str(Path(folder, name)) for name in names if _is_program(Path(folder, name))]
    return sorted(found, key=str.casefold)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _is_program(path: Path) -> bool:
    if path.name.startswith(".") or not os.path.isfile(path):  # noqa: PTH113 (this never raises)
        return False
    if path.suffix:
        return path.suffix.lower() in (*PROGRAM_SUFFIXES, ".zip")
    try:  # The oldest packs have PONG beside README.
        data = read_bytes(path, MAX_ROM_SIZE)
    except InputError:
        return False
    return bool(data) and not opening_text(data)
