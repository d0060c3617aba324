"""Semantic tokens: a name's colour follows what the assembler took it for."""

import re
from functools import cache

from lsprotocol import types

from octo.assembler.grammar import keywords
from octo.assembler.names import KEY_CONSTANTS, REGISTERS
from octo.assembler.words import value_of
from octo.server.edited import Role
from octo.server.view import View, path_of

_NAME_TYPES = {
    "label": "function",
    "constant": "enumMember",
    "alias": "variable",
    "macro": "macro",
    "string mode": "macro",
    "parameter": "parameter",
}
_PLAIN_TYPES = ["keyword", "operator", "number", "string", "comment"]
_TYPES = [*dict.fromkeys(_NAME_TYPES.values()), *_PLAIN_TYPES]
LEGEND = types.SemanticTokensLegend(token_types=_TYPES, token_modifiers=[])
_REST_OF_LINE = re.compile(r"\S.*")  # A token may not span lines.


def semantic_tokens(view: View, params: types.SemanticTokensParams) -> types.SemanticTokens:
    """Keywords and the like are here too, for editors that have no grammar for Octo."""
    path = path_of(params.text_document.uri)
    analysis = view.program(path)
    text, lines, plain_type = analysis.texts[path], view.lines(path), cache(_plain_type)
    names = {
        each.place.start: _NAME_TYPES[each.kind]
        for each in analysis.occurrences
        if each.place.path == path
    }
    data: list[int] = []
    last_line = last_column = 0
    for start, end, word, role in analysis.lexemes(path):
        view.programs.interrupt()
        kind = "comment" if role == Role.SKIPPED else names.get(start) or plain_type(word)
        if role == Role.DIRECTIVE and word[0] == ":":
            kind = "keyword"
        for part in _REST_OF_LINE.finditer(text, start, end) if kind else ():
            (line, column), (_, end_column) = map(lines.position, part.span())
            step = column - last_column if line == last_line else column
            data += line - last_line, step, end_column - column, _TYPES.index(kind), 0
            last_line, last_column = line, column
    return types.SemanticTokens(data)


def _plain_type(word: str) -> str:
    if word[0] in '#"':
        return "comment" if word[0] == "#" else "string"
    if word in REGISTERS or word in KEY_CONSTANTS:
        return "variable" if word in REGISTERS else "enumMember"
    if word in keywords():
        return "keyword" if word[-1].isalnum() or word in ":;" else "operator"
    return "number" if isinstance(value_of(word.split()[0]), int) else ""
