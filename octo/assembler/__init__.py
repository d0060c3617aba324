"""Assembles Octo source: reads the files, runs the statements, and checks the result.

    text -> preprocess/ -> words -> parser, by grammar.lark -> statements/ -> Program

assembly.py holds the main loop, and is the place to start reading. errors/ explains what is wrong.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TypedDict, Unpack

from octo.assembler.assembly import Assembly
from octo.assembler.assets import TUNE
from octo.assembler.debug_info import build_program
from octo.assembler.errors import Finding, diagnose, diagnose_all
from octo.assembler.errors.checks import (
    BINARY,
    check_jumps,
    check_language,
    check_target,
    find_warnings,
    not_a_source,
)
from octo.assembler.limits import MAX_DIAGNOSTICS, MAX_SOURCE_SIZE
from octo.assembler.preprocess import preprocess_project
from octo.assembler.preprocess.project import DIRECTIVES, Project, Target
from octo.assembler.source import FatalError, Source, Span
from octo.assembler.words import Passage
from octo.errors import AssemblyError, Diagnostic
from octo.opcodes import ORIGIN
from octo.program import Program
from octo.text import decode_or_none, normalize

__all__ = ["assemble", "assemble_file"]

_ANY_DIRECTIVE = rf':(?i:{DIRECTIVES})(?![^\s#"])'


class Options(TypedDict, total=False):
    defines: Iterable[str]  # The names that `:if` finds set.
    preprocess: bool  # If false, `:include`, `:if` and the rest are ordinary names.
    target: Target | None  # Such as a `chip8.Platform`. Instructions and sizes it lacks are errors.
    origin: int | None  # Where the ROM loads: by default the target's, `:origin`'s, or 0x200.
    plane_count: int | None  # How many planes `plane` may select: by default the target's, or 2.
    check_target: bool  # If false, the target only gives the origin and the planes.
    may_overflow: bool  # Only to measure a program: addresses out of reach are no errors.
    # This package knows no settings, so `chip8` lends it these two.
    check_option: Callable[[str, object], None]  # Raises ValueError for a bad one in `:config`.
    target_for: Callable[[Mapping[str, object]], Target | None]  # Given the options in `:config`.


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
        return assemble_content(
            file.read(MAX_SOURCE_SIZE + 1), str(Path(path)), Path(path), **options
        )


def assemble_content(
    data: bytes, name: str, path: Path | None, **options: Unpack[Options]
) -> Program:
    """`assemble_file` for what has been read already. Without a path, it may include no file."""
    text = decode_or_none(data)
    if text is None:
        raise AssemblyError([not_a_source(name, BINARY)], [path] if path else [])
    return assemble_project(Project(Source(name, normalize(text), data=data), path), **options)


def assemble_project(project: Project, **options: Unpack[Options]) -> Program:
    errors, remarks = read_project(project, **options)
    if not errors:
        assembly = Assembly(project.words, project.origin, project.plane_count)
        assembly.names.may_overflow = options.get("may_overflow", False)
        target = project.target if options.get("check_target", True) else None
        errors = find_errors(assembly, project, target)
    if errors:
        errors = check_language(project.main_file) or errors[:MAX_DIAGNOSTICS]
        raise AssemblyError(errors, project.files)
    warnings = diagnose_all("warning", find_warnings(assembly, project))
    return build_program(assembly, project, remarks + warnings)


def read_project(
    project: Project, **options: Unpack[Options]
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """Fill the project with words. Returns the preprocessor's errors, and its other remarks."""
    project.aim_at(options.get("target"), options.get("origin"), options.get("plane_count"))
    project.check_option = options.get("check_option")
    errors, remarks = _read_words(
        project, options.get("defines", ()), options.get("preprocess", True)
    )
    if "target_for" in options and (target := options.pop("target_for")(project.options)):
        options["target"] = target
        if project.stated_origin not in (None, target.origin):
            project.restart()  # The second time, the `:origin` that disagrees is an error.
            return read_project(project, **options)
        project.aim_at(target, None, None)
    return errors, remarks


def _read_words(
    project: Project, defines: Iterable[str], preprocess: bool
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    source = project.main_file
    try:
        project.count(0, Span(source, 0, 0))
        is_tune = source.name.lower().endswith(TUNE)
        if is_tune or (preprocess and re.search(_ANY_DIRECTIVE, source.text)):
            names = {defines} if isinstance(defines, str) else set(defines)
            mistakes, remarks = preprocess_project(project, names)
            if not (mistakes and _is_plain_octo(source)):
                return diagnose_all("error", (Finding(each, None) for each in mistakes)), remarks
            project.restart()
        project.add_passage("code", source.whole)
    except FatalError as mistake:
        return [diagnose("error", mistake)], []
    return [], []


def find_errors(assembly: Assembly, project: Project, target: Target | None) -> list[Diagnostic]:
    """Run the assembly to its end."""
    if (first := assembly.run()) or assembly.has_unresolved:
        from octo.assembler.errors.recovery import Recovery  # Large, and rarely needed.

        errors = Recovery(assembly, project.main_file).find_errors(first)
        # Octo's error stays first, and the rest follow the order of the source.
        ranks = {name: rank for rank, name in enumerate(project.sources)}
        return errors[:1] + sorted(errors[1:], key=lambda error: (ranks[error.file], error.line))
    misfits = check_target(assembly, target) if target else ()
    return diagnose_all("error", chain(check_jumps(assembly), misfits))


def _is_plain_octo(source: Source) -> bool:
    """Whether Octo accepts the source, in which case `:end` and the like are its own names."""
    with suppress(FatalError):
        assembly = Assembly(Passage(source.whole).split(), ORIGIN, 2)
        return not (assembly.run() or assembly.has_unresolved)
    return False
