"""Assembles Octo source: reads the files, runs the statements, and checks the result.

    text -> preprocess/ -> words -> parser, by grammar.lark -> statements/ -> Program

assembly.py holds the main loop, and is the place to start reading. errors/ explains what is wrong.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypedDict, Unpack

from octo.assembler.assembly import Assembly
from octo.assembler.debug_info import build_program
from octo.assembler.errors import Finding, diagnose, diagnose_all
from octo.assembler.errors.checks import check_target, find_warnings
from octo.assembler.limits import MAX_DIAGNOSTICS, MAX_SOURCE_SIZE
from octo.assembler.preprocess import preprocess_project
from octo.assembler.preprocess.project import DIRECTIVES, Project, Target
from octo.assembler.source import FatalError, Source, Span
from octo.assembler.words import Passage
from octo.errors import AssemblyError, Diagnostic
from octo.filetypes import foreign_text, is_binary
from octo.opcodes import ORIGIN
from octo.program import Program
from octo.text import decode_or_none, normalize

__all__ = ["assemble", "assemble_file"]

_ANY_DIRECTIVE = rf':(?i:{DIRECTIVES})(?![^\s#"])'
_BINARY = "binary data; if it is a ROM, give it the extension .ch8, or else save it as UTF-8"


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
    text = decode_or_none(data)
    if text is None:
        raise AssemblyError([_not_a_source(str(path), _BINARY)], [path])
    project = Project(Source(str(path), normalize(text)), path, len(data))
    return assemble_project(project, **options)


def assemble_project(project: Project, **options: Unpack[Options]) -> Program:
    errors, remarks = read_project(project, **options)
    if not errors:
        assembly = Assembly(project.words, project.origin, project.plane_count)
        errors = find_errors(assembly, project)
    if errors:
        source = project.main_file
        if what := _BINARY if is_binary(source.text) else foreign_text(source.text):
            errors = [_not_a_source(source.name, what)]
        raise AssemblyError(errors[:MAX_DIAGNOSTICS], project.files)
    return build_program(
        assembly, project, remarks + diagnose_all("warning", find_warnings(assembly))
    )


def read_project(
    project: Project, **options: Unpack[Options]
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """Fill the project with words. Returns the preprocessor's errors, and its other remarks."""
    project.aim_at(options.get("target"), options.get("origin"), options.get("plane_count"))
    source, defines = project.main_file, options.get("defines", ())
    try:
        project.count(0, Span(source, 0, 0))
        if options.get("preprocess", True) and re.search(_ANY_DIRECTIVE, source.text):
            names = {defines} if isinstance(defines, str) else set(defines)
            mistakes, remarks = preprocess_project(project, names)
            if not (mistakes and _is_plain_octo(source)):
                return diagnose_all("error", (Finding(each, None) for each in mistakes)), remarks
            project.restart()
        project.add_passage("code", source.whole)
    except FatalError as mistake:
        return [diagnose("error", mistake)], []
    return [], []


def find_errors(assembly: Assembly, project: Project) -> list[Diagnostic]:
    """Run the assembly to its end."""
    if (first := assembly.run()) or assembly.has_unresolved:
        from octo.assembler.errors.recovery import Recovery  # Large, and rarely needed.

        errors = Recovery(assembly, project.main_file).find_errors(first)
        # Octo's error stays first, and the rest follow the order of the source.
        ranks = {name: rank for rank, name in enumerate(project.sources)}
        return errors[:1] + sorted(errors[1:], key=lambda error: (ranks[error.file], error.line))
    return diagnose_all("error", check_target(assembly, project.target)) if project.target else []


def _is_plain_octo(source: Source) -> bool:
    """Whether Octo accepts the source, in which case `:end` and the like are its own names."""
    with suppress(FatalError):
        assembly = Assembly(Passage(source.whole).split(), ORIGIN, 2)
        return not (assembly.run() or assembly.has_unresolved)
    return False


def _not_a_source(name: str, what: str) -> Diagnostic:
    """One error in place of many, for a file that never was Octo source."""
    return Diagnostic("error", f"this is not Octo source, but {what}", name, 1, 1)
