"""Renames a name everywhere, after proving that every program still has the same bytes."""

import re
from pathlib import Path

from lsprotocol import types

from octo.assembler.grammar import keywords
from octo.assembler.names import REGISTERS, UNPACK_ALIASES
from octo.assembler.preprocess.project import DIRECTIVE_WORDS
from octo.assembler.source import quote
from octo.assembler.terminals import is_reserved
from octo.assembler.words import value_of
from octo.server.analysis import Analysis, Occurrence, Place
from octo.server.navigation import related
from octo.server.view import Cursor, RefusedError, View

_BUILT_IN = {*REGISTERS, *UNPACK_ALIASES, "CALLS", "CHAR", "INDEX", "VALUE", "PI", "E", "Infinity"}
_NUMBER = r"[+-]?(0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)"


def prepare(view: View, params: types.PrepareRenameParams) -> types.Range:
    return view.range(_renamable(view.cursor(params)).place)


def _renamable(cursor: Cursor) -> Occurrence:
    names = [each for each in cursor.names if each.definition]
    if not names:
        raise RefusedError("there is no label, constant, alias, macro or parameter here")
    for _, _, name, place, _ in names:
        if place and value_of(cursor.analysis.texts[place.path][place.start : place.end]) != name:
            raise RefusedError(f"{quote(name)} takes its name from a picture's file")
    return names[0]


def rename(view: View, params: types.RenameParams) -> types.WorkspaceEdit:
    cursor, new_name = view.cursor(params), params.new_name
    old = _renamable(cursor)
    if new_name == old.name:
        return types.WorkspaceEdit(changes={})
    _refuse_unfit(new_name)
    found, programs = related(view.programs, cursor)
    texts = {path: text for program in programs for path, text in program.texts.items()}
    edited: dict[Path, str] = {}
    changes: dict[str, list[types.TextEdit]] = {}
    for place in (each.place for each in reversed(found)):
        text = edited.get(place.path, texts[place.path])
        edited[place.path] = text[: place.start] + new_name + text[place.end :]
        edit = types.TextEdit(view.range(place), new_name)
        changes.setdefault(view.uri(place.path), []).insert(0, edit)
    for program in sorted(programs, key=lambda each: each.path):
        _refuse_uncertain(program, old, new_name)
        for switch in ("", *sorted(program.switches)):
            before = view.programs.analyse(program.path, {}, switch) if switch else program
            if damage := _damage(before, view.programs.analyse(program.path, edited, switch)):
                when = f"with {quote(switch)} switched, " if switch else ""
                raise RefusedError(f"{when}the name {quote(new_name)} would {damage}")
    return types.WorkspaceEdit(changes=changes)


def _damage(before: Analysis, after: Analysis) -> str | None:
    """A rename keeps every line in its place, so an error on any other line is new."""
    broken_lines = {(error.file, error.line) for error in before.errors}
    for error in after.errors:
        if (error.file, error.line) not in broken_lines:
            return f"break {after.path.name}: {error.message}"
    is_same = after.assembly.memory.rom == before.assembly.memory.rom
    return None if is_same else f"change the ROM of {after.path.name}"


def _refuse_unfit(name: str) -> None:
    if not name.isprintable() or not re.fullmatch('[^ "#]+', name) or re.fullmatch(_NUMBER, name):
        raise RefusedError(f"{quote(name)} is not a name: it must be one word, and no number")
    is_keyword = name in keywords() or name.lower() in DIRECTIVE_WORDS
    if is_keyword or is_reserved(name) or name in _BUILT_IN:
        raise RefusedError(f"{quote(name)} already has a meaning in Octo")


def _refuse_uncertain(analysis: Analysis, old: Occurrence, new_name: str) -> None:
    """Look for clashes in false branches and unused macros, which assembling would not show."""
    if not analysis.is_whole:
        raise RefusedError(f"fix {analysis.path.name} first: {analysis.errors[0].message}")
    reach = [Place(path, 0, len(text)) for path, text in analysis.texts.items()]
    if old.kind == "parameter" and old.definition:
        reach = list(analysis.bodies_around(old.definition.path, old.definition.start))
    elif doubt := next(analysis.ambiguous_uses(old.name), None):
        where = _line(analysis, doubt.path, doubt.start)
        raise RefusedError(f"cannot tell what {quote(old.name)} means at {where}")
    for path, start, end in reach:
        for lexeme in analysis.lexemes(path):
            if lexeme.text == new_name and start <= lexeme.start < end:
                where = _line(analysis, path, lexeme.start)
                raise RefusedError(f"{quote(new_name)} is already used at {where}")


def _line(analysis: Analysis, path: Path, offset: int) -> str:
    number = analysis.texts[path].count("\n", 0, offset) + 1
    return f"{path.name}:{number}"
