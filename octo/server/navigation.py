"""Definitions, references, the outline, the workspace's symbols, and folding."""

import re
from collections.abc import Sequence
from contextlib import suppress

from lsprotocol import types

from octo.assembler.names import DEFINERS
from octo.assembler.words import COMMENT, STRING
from octo.server.analysis import CONDITIONALS, Analysis, Occurrence, Place
from octo.server.edited import Lexeme, Role
from octo.server.hover import value_text
from octo.server.programs import Programs
from octo.server.view import Cursor, View, path_of
from octo.text import printable

# What the protocol calls each kind, in the outline and in completion.
ICONS = {
    "label": "Function",
    "constant": "Constant",
    "alias": "Variable",
    "macro": "Method",
    "string mode": "Method",
    "parameter": "TypeParameter",
    "keyword": "Keyword",
}
MAX_SYMBOLS = 1_000

_DEFINER = "|".join(map(str, DEFINERS))
_DEFINITION = re.compile(rf'{COMMENT}|{STRING}|(?<!\S)(?P<definer>{_DEFINER})\s+(?P<name>[^\s"#]+)')
# Each word that opens a fold, with the one that closes it. Then words that close like another.
_CLOSERS = {":": ":", "{": "}", "loop": "again", "begin": "end", "else": "end"}
_CLOSERS |= dict.fromkeys((*CONDITIONALS, ":else"), ":end")
_CLOSES = {"else": "end", ":else": ":end", ":macro": ":", ":stringmode": ":", ":segment": ":"}


def definitions(view: View, params: types.DefinitionParams) -> list[types.Location]:
    """Where a name is defined, or the file that an `:include` names."""
    cursor = view.cursor(params)
    for place, path in cursor.analysis.includes.items():
        if cursor.touches(place) and (path in cursor.analysis.texts or path.is_file()):
            top = types.Position(0, 0)
            return [types.Location(view.uri(path), types.Range(top, top))]
    programs = view.programs.including(cursor.path)
    names = (name for each in programs for name in cursor._replace(analysis=each).names)
    places = dict.fromkeys(name.definition for name in names)
    return [view.location(place) for place in places if place]


def related(programs: Programs, cursor: Cursor) -> tuple[list[Occurrence], set[Analysis]]:
    """A name's occurrences, and the programs that read them.

    If several programs include one file, each may define a name that the file uses. Those
    definitions all count as the same name.
    """
    programs.search_again()  # Not every editor tells of files that change on disk.
    found = {each.place: each for each in cursor.names}
    readers: set[Analysis] = set()
    paths = {cursor.path}
    while paths:
        for analysis in programs.including(paths.pop()):
            readers.add(analysis)
            # A picture's labels all have one place, so the name must agree too.
            symbols = {
                each.symbol
                for each in analysis.occurrences
                if each.place in found and found[each.place].name == each.name
            }
            for each in analysis.occurrences:
                if each.symbol in symbols and each.place not in found:
                    found[each.place] = each
                    paths.add(each.place.path)
    return [found[place] for place in sorted(found)], readers


def references(view: View, params: types.ReferenceParams) -> list[types.Location]:
    found, _ = related(view.programs, view.cursor(params))
    wants_all = params.context.include_declaration
    return [view.location(each.place) for each in found if wants_all or not each.is_definition]


def outline(view: View, params: types.DocumentSymbolParams) -> Sequence[object]:
    """A label reaches to the next one, so that an editor can tell which routine it is showing."""
    path = path_of(params.text_document.uri)
    analysis = view.program(path)
    text = analysis.texts[path]
    defined = {
        (each.place, each.name): each
        for each in analysis.occurrences
        if each.is_definition and each.kind != "parameter" and each.place.path == path
    }
    symbols, next_label = [], len(text)
    for (place, name), each in reversed(defined.items()):
        end = place.end
        if each.kind == "label":
            end, next_label = max(end, next_label), text.rfind("\n", 0, place.start)
        symbols.append(
            types.DocumentSymbol(
                name=printable(name).strip() or '""',
                detail=value_text(each),
                kind=types.SymbolKind[ICONS[each.kind]],
                range=view.range(Place(path, place.start, end)),
                selection_range=view.range(place),
            )
        )
    if view.client_supports("document_symbol.hierarchical_document_symbol_support"):
        return symbols[::-1]
    return [
        types.SymbolInformation(types.Location(view.uri(path), each.range), each.name, each.kind)
        for each in reversed(symbols)
    ]


def workspace_symbols(view: View, query: str) -> list[types.SymbolInformation]:
    """The definitions whose names have the query's letters in order.

    They are found by their spelling, since assembling a whole workspace would take too long.
    """
    found = []
    for path in view.programs.sources():
        view.programs.interrupt()
        with suppress(OSError):  # It has gone since the search.
            for match in _DEFINITION.finditer(view.lines(path).text):
                letters = iter((match["name"] or "").lower())
                if match["name"] and all(letter in letters for letter in query.lower()):
                    location = view.location(Place(path, *match.span("name")))
                    kind = types.SymbolKind[ICONS[DEFINERS[match["definer"]]]]
                    found.append(types.SymbolInformation(location, printable(match["name"]), kind))
    return sorted(found, key=lambda each: len(each.name))[:MAX_SYMBOLS]


def folds(view: View, params: types.FoldingRangeParams) -> list[types.FoldingRange]:
    """Blocks, what follows each label, and comments of several lines."""
    path = path_of(params.text_document.uri)
    lines = view.lines(path)
    # The colons in `:config` are no labels. One more label, after the end, closes the last.
    lexemes = view.program(path).lexemes(path)
    lexemes = [each for each in lexemes if (each.text, each.role) != (":", Role.DIRECTIVE)]
    ranges: list[types.FoldingRange] = []
    blocks: list[tuple[str, int]] = []  # The word that will close each, and its first line.
    last_line = -1  # Of the last word that is not a comment.
    for start, end, text, _ in [*lexemes, Lexeme(0, 0, ":", Role.ACTIVE)]:
        line, word = lines.position(start)[0], text.lower() if text[0] == ":" else text
        if word[0] == "#":
            if ranges and ranges[-1].kind == "comment" and ranges[-1].end_line == line - 1:
                ranges[-1].end_line = line
            elif line > last_line:
                ranges.append(types.FoldingRange(line, line, kind="comment"))
            continue
        closes = _CLOSES.get(word, word)
        # A label's fold ends at the next label, unless a block that began after it is still open.
        while closes in (each for each, _ in (blocks[-1:] if closes == ":" else blocks)):
            closer, first = blocks.pop()
            ranges.append(types.FoldingRange(first, last_line if closes == ":" else line - 1))
            if closer == closes:
                break
        if word in _CLOSERS:
            blocks.append((_CLOSERS[word], line))
        last_line = lines.position(end)[0]
    outermost = {each.start_line: each for each in ranges if each.end_line > each.start_line}
    return list(outermost.values())
