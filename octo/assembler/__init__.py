"""Assembles Octo source: reads the files, runs the statements, and checks the result.

    text -> preprocess/ -> words -> parser, by grammar.lark -> statements/ -> Program

assembly.py holds the main loop, and is the place to start reading. errors/ explains what is wrong.
"""

import os
from itertools import chain
from pathlib import Path
from typing import Unpack

from octo.assembler.assembly import Assembly
from octo.assembler.debug_info import build_program
from octo.assembler.errors import diagnose_all
from octo.assembler.errors.checks import check_language, check_target, find_warnings, not_a_source
from octo.assembler.limits import MAX_DIAGNOSTICS, MAX_SOURCE_SIZE
from octo.assembler.preprocess import read_project
from octo.assembler.preprocess.project import Options, Project
from octo.assembler.source import Source
from octo.assembler.stream import Finding
from octo.errors import AssemblyError, Diagnostic
from octo.program import Program
from octo.text import decode_or_none, normalize

__all__ = ["assemble", "assemble_file"]


def assemble(text: str, *, filename: str = "<source>", **options: Unpack[Options]) -> Program:
    """Assemble a text, or raise `AssemblyError`. No file is read: `:include` is an error."""
    if not isinstance(text, str):
        raise TypeError(
            f"the source must be a str, not {type(text).__name__}; "
            "decode it first, or give its path to assemble_file"
        )
    return assemble_project(Project(Source(filename, normalize(text)), None, options))


def assemble_file(path: str | os.PathLike[str], **options: Unpack[Options]) -> Program:
    """Assemble a source file and those that it includes."""
    with Path(path).open("rb") as file:
        data = file.read(MAX_SOURCE_SIZE + 1)
    return assemble_content(data, str(Path(path)), Path(path), **options)


def assemble_content(
    data: bytes, name: str, path: Path | None, **options: Unpack[Options]
) -> Program:
    """`assemble_file` for what has been read already. Without a path, it may include no file."""
    text = decode_or_none(data)
    if text is None:
        raise AssemblyError([not_a_source(name)], [path] if path else [])
    return assemble_project(Project(Source(name, normalize(text), data=data), path, options))


def assemble_project(project: Project) -> Program:
    read_project(project)
    errors = diagnose_all("error", map(Finding, project.mistakes))
    if not errors:
        assembly = Assembly(project.words, project.origin, project.plane_count)
        assembly.names.may_overflow = project.given.get("may_overflow", False)
        errors = find_errors(assembly, project)
    if errors:
        raise AssemblyError(check_language(project.main_file) or errors, project.files)
    return build_program(assembly, project, find_warnings(assembly, project))


def find_errors(assembly: Assembly, project: Project) -> list[Diagnostic]:
    """Run the assembly to its end."""
    if (first := assembly.run()) or assembly.has_unresolved:
        from octo.assembler.errors.recovery import Recovery  # Large, and rarely needed.

        errors = Recovery(assembly, project.main_file).find_errors(first)
        # Octo's error stays first, and the rest follow the order of the source.
        ranks = {name: rank for rank, name in enumerate(project.sources)}
        errors[1:] = sorted(errors[1:], key=lambda error: (ranks[error.file], error.line))
        return errors[:MAX_DIAGNOSTICS]
    target = project.target if project.given.get("check_target", True) else None
    misfits = check_target(assembly, target) if target else ()
    return diagnose_all("error", chain(assembly.control.wrapped_jumps, misfits))
