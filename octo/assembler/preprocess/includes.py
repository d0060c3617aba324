"""Finds and reads the file that an `:include` names."""

import os
from pathlib import Path

from octo.assembler.limits import MAX_INCLUDES
from octo.assembler.preprocess.project import Project
from octo.assembler.source import FatalError, SourceError, Span
from octo.program import KIT
from octo.text import did_you_mean


def read_included(project: Project, quoted: Span, folder: Path | None) -> tuple[Path, bytes]:
    """Text that is in no folder may include only the kit, so it can read none of a user's files."""
    if len(project.includes) == MAX_INCLUDES:
        raise FatalError(f"there are more includes than the limit of {MAX_INCLUDES:,}", quoted)
    name = quoted.text[1:-1].replace("\\", "/")
    in_kit = [part for part in KIT.glob("*.8o") if name == f"kit/{part.name}"]
    places = [*(_places(name, folder) if folder else ()), *in_kit]
    if not places:
        message = "only a file on disk can include others, not a cartridge, a pipe or a ZIP"
        raise SourceError(message, quoted)
    path = next(filter(os.path.exists, places), places[0])
    project.includes.append((quoted, path))
    try:
        data = project.read(path)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not a valid name"
        if isinstance(error, FileNotFoundError):
            reason = f"there is no such file{_hint(name, path)}"
        raise SourceError(f"cannot include {quoted.text}: {reason}", quoted) from None
    project.count(len(data), quoted)
    return path, data


def source_name(path: Path) -> str:
    """The path without `..`, unless a symbolic link makes that a different file."""
    tidy = os.path.normpath(path)
    return tidy if os.path.realpath(tidy) == os.path.realpath(path) else str(path)


def _places(name: str, folder: Path) -> list[Path]:
    """Beside the including file, or else in the nearest of npm's `node_modules` folders."""
    above = [Path(*[".."] * steps) for steps in range(len(folder.resolve().parts))]
    return [folder / name, *(folder / up / "node_modules" / name for up in above)]


def _hint(name: str, path: Path) -> str:
    if name.startswith("@"):
        package = "/".join(name.split("/")[:2])
        return f" here or in node_modules; has 'npm install {package}' been run?"
    folder = KIT if name.startswith("kit/") else path.parent
    try:
        return did_you_mean(path.name, [neighbour.name for neighbour in folder.iterdir()])
    except OSError:
        return ""
