"""Definitions, references and the outline."""

from collections.abc import Sequence

from lsprotocol import types

from octo.server.analysis import Analysis, Occurrence, Place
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
