"""Assembles Octo source.

    text -> preprocessor -> words -> parser, by grammar.lark -> statement handlers -> Program

assembly.py holds the main loop, and is the place to start reading.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict, Unpack

from octo.assembler.assembly import Assembly
from octo.assembler.checks import Finding, Target, find_misfits, find_traps
from octo.assembler.debug_info import build_program
from octo.assembler.limits import MAX_DIAGNOSTICS, MAX_SOURCE_SIZE
from octo.assembler.project import DIRECTIVES, Project
from octo.assembler.source import FatalError, Source, Span
from octo.diagnostics import AssemblyError, Diagnostic
from octo.filetypes import foreign_text, is_binary
from octo.opcodes import ORIGIN
from octo.program import Program
from octo.text import decode_text, normalize

__all__ = ["assemble", "assemble_file"]

_ANY_DIRECTIVE = rf":(?i:{DIRECTIVES})(?![^\s#])"


class Options(TypedDict, total=False):
    defines: Iterable[str]  # The names that `:if` finds set.
    preprocess: bool  # If false, `:include`, `:if` and the rest are ordinary names.
    target: Target | None  # Such as a `chip8.Platform`. Instructions and sizes it lacks are errors.
    origin: int | None  # Where the ROM loads: by default at the target's origin, or else 0x200.


def assemble(text: str, *, filename: str = "<source>", **options: Unpack[Options]) -> Program:
    """Assemble a text, or raise `AssemblyError`. No file is read: `:include` is an error."""
    return _assemble(Project(Source(filename, normalize(text)), None), **options)


def assemble_file(path: str | os.PathLike[str], **options: Unpack[Options]) -> Program:
    """Assemble a source file and those that it includes."""
    with Path(path).open("rb") as file:
        return assemble_content(file.read(MAX_SOURCE_SIZE + 1), Path(path), **options)


def assemble_content(data: bytes, path: Path, **options: Unpack[Options]) -> Program:
    """`assemble_file` for a file that has been read already, and may be a pipe."""
    project = Project(Source(str(path), decode_text(data)), path)
    project.size = len(data) - len(project.main_file.text)  # The limit is on bytes, not letters.
    return _assemble(project, **options)


def _assemble(
    project: Project,
    defines: Iterable[str] = (),
    preprocess: bool = True,
    target: Target | None = None,
    origin: int | None = None,
) -> Program:
    if origin is None:
        origin = target.origin if target else ORIGIN
    if not 0 <= origin < 0xFFF:
        raise ValueError(f"origin must be an address from 0 to 0xFFE, not {origin:#x}")
    options = {defines} if isinstance(defines, str) else set(defines)
    errors, notes = _read(project, options, preprocess)
    if not errors:
        assembly = Assembly(project.words, origin)
        if (first := assembly.run()) or assembly.has_loose_ends:
            from octo.assembler.recovery import Recovery  # A correct program never pays for it.

            errors = Recovery(assembly, project.main_file).find_errors(first)
            # Octo's error stays first, and the rest follow the order of the source.
            ranks = {name: rank for rank, name in enumerate(project.sources)}
            errors[1:] = sorted(errors[1:], key=lambda error: (ranks[error.file], error.line))
        elif target:
            errors = _diagnose("error", find_misfits(assembly, target))
    if errors:
        files = [*project.files, *project.missing_files]
        raise AssemblyError(_not_a_source(project.main_file) or errors[:MAX_DIAGNOSTICS], files)
    return build_program(assembly, project, notes + _diagnose("warning", find_traps(assembly)))


def _read(
    project: Project, options: set[str], preprocess: bool
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """Fill the project with words. Returns the errors, and what `:dump-options` says."""
    source = project.main_file
    try:
        project.count(len(source.text), Span(source, 0, 0))
        if not (preprocess and re.search(_ANY_DIRECTIVE, source.text)):
            project.add_passage("code", Span(source, 0, len(source.text)))
            return [], []

        from octo.assembler.preprocessor import Preprocessor

        preprocessor = Preprocessor(project)
        preprocessor.read(source, project.path, options)
    except FatalError as mistake:
        return _diagnose("error", [Finding(mistake, None)]), []
    errors = _diagnose("error", (Finding(mistake, None) for mistake in preprocessor.mistakes))
    return errors, [note.span.diagnose("note", note.message) for note in preprocessor.notes]


def _diagnose(severity: str, findings: Iterable[Finding]) -> list[Diagnostic]:
    """One diagnostic for each place, however often a macro or include repeats it."""
    diagnostics = {}
    for mistake, expansion in findings:
        from octo.assembler.reporting import diagnose

        if mistake.span.location not in diagnostics:
            diagnostics[mistake.span.location] = diagnose(severity, mistake, expansion)
        if len(diagnostics) == MAX_DIAGNOSTICS:
            break
    return list(diagnostics.values())


def _not_a_source(source: Source) -> list[Diagnostic]:
    """One error in place of many, if the file was never Octo source."""
    what = foreign_text(source.text)
    if is_binary(source.text):
        what = "binary data; if it is a ROM, give it the extension .ch8"
    message = f"this is not Octo source, but {what}"
    return [Diagnostic("error", message, source.name, 1, 1)] if what else []
