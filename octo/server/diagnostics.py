"""The assembler's errors, warnings and notes, for every program that has a file open."""

from lsprotocol import types

from octo.assembler.analysis import Place
from octo.assembler.edited import real_path
from octo.diagnostics import Diagnostic
from octo.server.view import View
from octo.text import printable

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


def check(view: View) -> dict[str, list[types.Diagnostic]]:
    """By URI. An open file is there even if it has none."""
    found: dict[str, list[types.Diagnostic]] = {
        view.uri(path): [] for path in view.programs.unsaved
    }
    programs = (each for path in view.programs.unsaved for each in view.programs.including(path))
    seen = set()  # Programs that share a file may share its mistakes.
    for diagnostic in (each for program in dict.fromkeys(programs) for each in program.diagnostics):
        location = _location(view, diagnostic)
        if (key := (location.uri, diagnostic.line, diagnostic.column, diagnostic.message)) in seen:
            continue
        seen.add(key)
        notes = [
            types.DiagnosticRelatedInformation(_location(view, note), printable(note.message))
            for note in diagnostic.notes
        ]
        found.setdefault(location.uri, []).append(
            types.Diagnostic(
                range=location.range,
                message=printable(diagnostic.message),
                severity=_SEVERITIES[diagnostic.severity],
                source="octo",
                related_information=notes or None,
            )
        )
    return found


def _location(view: View, diagnostic: Diagnostic) -> types.Location:
    path = real_path(diagnostic.file)
    start = view.lines(path).starts[diagnostic.line - 1] + diagnostic.column - 1
    return view.location(Place(path, start, start + diagnostic.length))
