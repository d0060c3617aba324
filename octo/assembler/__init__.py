"""Assembles Octo source.

    text -> preprocessor -> words -> parser, by grammar.lark -> statement handlers -> Program

assembly.py holds the main loop, and is the place to start reading.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict, Unpack

from octo.assembler.checks import Target
from octo.assembler.limits import MAX_SOURCE_SIZE
from octo.assembler.project import Project
from octo.assembler.source import Source
from octo.assembler.stages import assemble_project
from octo.program import Program
from octo.text import decode_text, normalize

__all__ = ["assemble", "assemble_file"]


class Options(TypedDict, total=False):
    defines: Iterable[str]  # The names that `:if` finds set.
    preprocess: bool  # If false, `:include`, `:if` and the rest are ordinary names.
    target: Target | None  # Such as a `chip8.Platform`. Instructions and sizes it lacks are errors.
    origin: int | None  # Where the ROM loads: by default the target's, `:origin`'s, or 0x200.
    plane_count: int | None  # How many planes `plane` may select: by default the target's, or 2.


def assemble(text: str, *, filename: str = "<source>", **options: Unpack[Options]) -> Program:
    """Assemble a text, or raise `AssemblyError`. No file is read: `:include` is an error."""
    if not isinstance(text, str):
        raise TypeError(
            f"the source must be a str, not {type(text).__name__}; "
            "decode it first, or give its path to assemble_file"
        )
    return assemble_project(Project(Source(filename, normalize(text)), None), **options)


def assemble_file(path: str | os.PathLike[str], **options: Unpack[Options]) -> Program:
    """Assemble a source file and those that it includes."""
    with Path(path).open("rb") as file:
        return assemble_content(file.read(MAX_SOURCE_SIZE + 1), Path(path), **options)


def assemble_content(data: bytes, path: Path, **options: Unpack[Options]) -> Program:
    """`assemble_file` for a file that has been read already, and may be a pipe."""
    project = Project(Source(str(path), decode_text(data)), path, len(data))
    return assemble_project(project, **options)
