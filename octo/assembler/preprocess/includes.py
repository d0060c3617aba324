"""Finds and reads the file that an `:include` names."""

import os
from pathlib import Path

from octo.assembler.limits import MAX_INCLUDES
from octo.assembler.preprocess.project import Project
from octo.assembler.source import FatalError, SourceError, Span
from octo.text import did_you_mean

PICTURES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff", ".tga")
BINARIES = (".bin", ".ch8", ".sc8", ".xo8", ".c8", ".rom", ".raw", ".dat")


def read_included(project: Project, quoted: Span, folder: Path) -> tuple[Path, bytes]:
    if len(project.includes) == MAX_INCLUDES:
        raise FatalError(f"there are more includes than the limit of {MAX_INCLUDES:,}", quoted)
    name = quoted.text[1:-1].replace("\\", "/")
    path = _find(name, folder)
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


def _find(name: str, folder: Path) -> Path:
    """Beside the including file, or else in the nearest of npm's `node_modules` folders."""
    above = [Path(*[".."] * steps) for steps in range(len(folder.resolve().parts))]
    places = [folder / name, *(folder / up / "node_modules" / name for up in above)]
    return next(filter(os.path.exists, places), places[0])


def _hint(name: str, path: Path) -> str:
    if name.startswith("@"):
        package = "/".join(name.split("/")[:2])
        return f" here or in node_modules; has 'npm install {package}' been run?"
    try:
        return did_you_mean(path.name, [neighbour.name for neighbour in path.parent.iterdir()])
    except OSError:
        return ""
