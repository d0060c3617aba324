"""Offers the keywords and names that the grammar allows at the cursor."""

from collections import defaultdict
from os.path import commonprefix
from pathlib import Path

from lsprotocol import types

from octo.assembler.analysis import TESTERS, Analysis
from octo.assembler.edited import Piece, Role, cut
from octo.assembler.lookahead import what_may_follow
from octo.assembler.names import KEY_CONSTANTS, REGISTERS
from octo.assembler.project import DIRECTIVES
from octo.assembler.words import value_of
from octo.server.hover import value_text
from octo.server.navigation import ICONS
from octo.server.positions import Lines
from octo.server.view import Cursor

_LOOK_BACK = 200  # Words. The grammar finds its feet again within a statement or two.


def complete(
    analysis: Analysis, path: Path, lines: Lines, position: types.Position
) -> list[types.CompletionItem]:
    """The analysis only supplies the names, so it may be some keystrokes behind the text."""
    offset = lines.offset(position)
    before = cut(lines.text, 0, offset, Role.SKIPPED)
    typed = before.pop().text if before and before[-1].end == offset else ""
    if typed.startswith(("#", '"')) or typed[:1].isdigit():
        return []
    unchanged = commonprefix([analysis.texts[path], lines.text[:offset]])  # noqa: RUF071
    cursor = Cursor(analysis, path, len(unchanged))
    names = _names(cursor)
    words = [piece for piece in before[-_LOOK_BACK:] if piece.text[0] != "#"]
    keywords, kinds = _allowed(cursor, words, names)
    offers = {name: (kind, detail) for (kind, name), detail in names.items() if kind in kinds}
    offers |= dict.fromkeys(sorted(keywords), ("keyword", ""))
    replaced = lines.range(offset - len(typed), offset)
    return [
        types.CompletionItem(
            label=name,
            kind=types.CompletionItemKind[ICONS[kind]],
            detail=detail or None,
            text_edit=types.TextEdit(replaced, name),
        )
        for name, (kind, detail) in offers.items()
        if name.split() == [name]
    ]


def _names(cursor: Cursor) -> dict[tuple[str, str], str]:
    """What to say about each kind and name. An alias has the register that it was last given."""
    analysis, path, offset = cursor
    names = {("alias", f"v{number:x}"): "" for number in range(16)}
    names |= {("constant", name): str(value) for name, value in KEY_CONSTANTS.items()}
    for each in analysis.occurrences:
        if each.is_definition and each.kind != "parameter":
            is_behind = each.place.path == path and each.place.end < offset
            if is_behind or (each.kind, each.name) not in names:
                names[each.kind, each.name] = value_text(each)
    for name, macro in analysis.assembly.macros.macros.items():
        names["macro", str(name)] = " ".join(macro.parameters)
    for parameters in analysis.bodies_around(path, offset).values():
        names |= {("parameter", name): "parameter" for name in parameters}
    return names


def _allowed(
    cursor: Cursor, before: list[Piece], names: dict[tuple[str, str], str]
) -> tuple[set[str], set[str]]:
    previous = before[-1].text.lower() if before else ""
    if previous in TESTERS:
        return set(), {"constant"}
    if previous in (":segment", ":include"):
        return {"code", "data"} if previous == ":segment" else set(), set()
    kinds = defaultdict(list, {name: ["alias"] for name in REGISTERS})
    for kind, name in names:
        kinds[name].append(kind)
    macros = cursor.analysis.assembly.macros.macros
    arities = {str(name): len(macro.parameters) for name, macro in macros.items()}
    words = [
        word
        for piece in before
        for word in (["a string"] if piece.text[0] == '"' else map(value_of, piece.text.split()))
    ]
    keywords, allowed = what_may_follow(words[-_LOOK_BACK:], kinds, arities)
    if ":macro" in keywords:
        keywords |= {f":{name}" for name in DIRECTIVES.split("|")}
    return keywords, allowed | {"parameter"}
