"""Turns a mistake into a diagnostic, with the macro calls and includes that led to it."""

import re
from collections.abc import Iterable
from itertools import groupby

from octo.assembler.limits import MAX_DIAGNOSTICS
from octo.assembler.source import Note, SourceError, Span, quote
from octo.assembler.stream import Expansion, Finding, outwards
from octo.assembler.words import COMMENT, STRING
from octo.errors import Diagnostic

_LONGEST_CHAIN = 6
# What word processors and web pages put in place of plain characters.
_LOOKALIKES = {
    "[\u201c\u201d\u201e\u2018\u2019]": 'a curly quote, where Octo needs a straight "',
    "[\u2010-\u2015\u2212]": "a typographic dash, where Octo needs a plain '-'",
    "[\u00ad\u200b-\u200f\u2060]": "an invisible character",
}


def diagnose_all(severity: str, findings: Iterable[Finding]) -> list[Diagnostic]:
    """One diagnostic for each place, however often a macro or include repeats it."""
    diagnostics = {}
    for mistake, expansion in findings:
        if mistake.span.location not in diagnostics:
            diagnostics[mistake.span.location] = diagnose(severity, mistake, expansion)
        if len(diagnostics) == MAX_DIAGNOSTICS:
            break
    return list(diagnostics.values())


def diagnose(severity: str, mistake: SourceError, expansion: Expansion | None = None) -> Diagnostic:
    calls = list(outwards(expansion))
    outermost = calls[-1].call.span if calls else mistake.span
    # A macro that calls itself is named once.
    chain = [
        Note(f"in macro {quote(call.value)}, called here", call.span)
        for call, _ in groupby(each.call for each in calls)
    ]
    chain = [note for note in chain if note.span != mistake.span]
    place: Span | None = outermost
    while place and (place := place.source.included_at):
        chain.append(Note("included from here", place))
    if len(chain) > _LONGEST_CHAIN:
        left_out = len(chain) - _LONGEST_CHAIN
        last = chain[-1]._replace(message=f"{chain[-1].message} ({left_out} more in between)")
        chain[_LONGEST_CHAIN - 1 :] = [last]
    notes = (note.span.diagnose("note", note.message) for note in (*mistake.notes, *chain))
    diagnostic = mistake.span.diagnose(severity, mistake.message, *notes)
    return _with_lookalike(diagnostic) if severity == "error" else diagnostic


def _with_lookalike(diagnostic: Diagnostic) -> Diagnostic:
    if not diagnostic.source_line.isascii():
        code = re.sub(f"{COMMENT}|{STRING}", "", diagnostic.source_line)
        for pattern, cause in _LOOKALIKES.items():
            if found := re.search(pattern, code):
                hint = f"this line has U+{ord(found[0]):04X}, {cause}"
                return diagnostic._replace(message=f"{diagnostic.message} ({hint})")
    return diagnostic
