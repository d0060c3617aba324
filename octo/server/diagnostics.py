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
    paths = view.programs.unsaved
    found: dict[str, list[types.Diagnostic]] = {view.uri(path): [] for path in paths}
    programs = dict.fromkeys(each for path in paths for each in view.programs.including(path))
    for diagnostic in (each for program in programs for each in program.diagnostics):
        location, message = _location(view, diagnostic), printable(diagnostic.message)
        shown = found.setdefault(location.uri, [])
        if any(each.range == location.range and each.message == message for each in shown):
            continue  # Programs that share a file may share its mistakes.
        notes = [
            types.DiagnosticRelatedInformation(_location(view, note), printable(note.message))
            for note in diagnostic.notes
        ]
        severity = _SEVERITIES[diagnostic.severity]
        shown.append(
            types.Diagnostic(
                location.range, message, severity, source="octo", related_information=notes
            )
        )
    return found


def _location(view: View, diagnostic: Diagnostic) -> types.Location:
    path = real_path(diagnostic.file)
    start = view.lines(path).starts[diagnostic.line - 1] + diagnostic.column - 1
    return view.location(Place(path, start, start + diagnostic.length))
