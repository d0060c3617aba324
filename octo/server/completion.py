"""Help while typing: the words that the grammar allows, paths, and a macro's parameters."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from os.path import commonprefix
from pathlib import Path

from lsprotocol import types

from octo.assembler.grammar import keywords
from octo.assembler.names import DEFINERS, KEY_CONSTANTS, REGISTERS
from octo.assembler.parser import Prefix, PrefixTrie
from octo.assembler.preprocess.project import DIRECTIVE_WORDS
from octo.assembler.statements.macros import Macro
from octo.assembler.terminals import KINDS, TAKE_NUMBERS
from octo.assembler.words import characters_of, value_of
from octo.program import KIT
from octo.server.analysis import CONDITIONALS, Analysis
from octo.server.edited import DATA, Lexeme, Role, split_lexemes
from octo.server.hover import value_text, with_comment
from octo.server.navigation import ICONS
from octo.server.view import Lines
from octo.text import printable

_LOOK_BACK = 200  # Words. If these start inside a statement, the parse recovers within one or two.
_PATH_SO_FAR = re.compile(r"""(?i):include\s*["'](?P<folder>[^"']*/)?(?P<name>[^"'/]*)$""")
_NUMBERS = ("DATA", *TAKE_NUMBERS)
_ANY_TEXT = ("NAME", "PARAMETER", "TEXT", "FORMAT", "WORD")
_TERMINALS = [*dict.fromkeys([*KINDS, *_NUMBERS, *_ANY_TEXT, "WORDS"])]

Names = dict[tuple[str, str], str]  # A description, by kind and name.


def complete(
    analysis: Analysis, path: Path, lines: Lines, position: types.Position
) -> list[types.CompletionItem]:
    """The analysis only supplies the names, so it may be some keystrokes behind the text."""
    offset = lines.offset(position)
    line_start = lines.text.rfind("\n", 0, offset) + 1
    if typing_path := _PATH_SO_FAR.search(lines.text, line_start, offset):
        folder, start = typing_path["folder"] or "", typing_path.start("name")
        return list(_paths(path, folder, lines.range(start, offset)))
    words, typed = _words_before(lines.text, offset)
    if typed.startswith(("#", '"')) or typed[:1].isdigit():
        return []
    unchanged = commonprefix([analysis.texts[path], lines.text[:offset]])  # noqa: RUF071
    names = _names(analysis, path, len(unchanged))
    keywords, kinds = _allowed(words, names, analysis)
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


def _words_before(text: str, offset: int) -> tuple[list[Lexeme], str]:
    """The last whole words before the cursor, and the one that is being typed."""
    before = split_lexemes(text, 0, offset, Role.SKIPPED)
    typed = before.pop().text if before and before[-1].end == offset else ""
    return [lexeme for lexeme in before[-_LOOK_BACK:] if lexeme.text[0] != "#"], typed


def _paths(file: Path, folder: str, replaced: types.Range) -> Iterator[types.CompletionItem]:
    """What may be included from a folder, which is named as it has been typed so far."""
    entries = {"kit": KIT} if not folder else {}
    for place in [file.parent / folder, *[KIT] * (folder == "kit/")]:
        with suppress(OSError, ValueError):
            entries |= {each.name: each for each in place.iterdir() if each.name[0] != "."}
    for name, entry in sorted(entries.items()):
        is_folder = os.path.isdir(entry)  # noqa: PTH112 (this never raises)
        if entry != file and (is_folder or entry.suffix.lower() in (".8o", *DATA)):
            kind = types.CompletionItemKind["Folder" if is_folder else "File"]
            label = name + "/" * is_folder
            yield types.CompletionItem(label, kind=kind, text_edit=types.TextEdit(replaced, label))


def signature(
    analysis: Analysis, path: Path, lines: Lines, position: types.Position
) -> types.SignatureHelp | None:
    """The parameters of the macro whose arguments are being typed."""
    words, typed = _words_before(lines.text, lines.offset(position))
    macro, given = _last_call(words, analysis)
    if not macro or typed.startswith("#"):
        return None
    label, parameters = printable(str(macro.name.value)), []
    for name in map(printable, macro.parameters):
        # The protocol counts in UTF-16, and a parameter's name alone might occur in the macro's.
        start, label = len(characters_of(label)) + 1, f"{label} {name}"
        parameters.append(types.ParameterInformation((start, len(characters_of(label)))))
    source, start, _ = macro.name.span
    comment = "\n".join(line.lstrip("# ") for line in with_comment(source.text, start)[:-1])
    shown = types.SignatureInformation(label, printable(comment) or None, parameters)
    return types.SignatureHelp([shown], 0, len(given))


def _last_call(words: list[Lexeme], analysis: Analysis) -> tuple[Macro | None, list[str | int]]:
    """The macro that still lacks an argument, with those it has. Or None, and the words since."""
    macros, macro, since = analysis.assembly.macros.macros, None, list[str | int]()
    for previous, word in pairwise(["", *_values(words)]):
        since.append(word)
        if not macro and word in macros and previous not in DEFINERS:
            macro, since = macros[word], []
        if macro and len(since) == len(macro.parameters):
            macro, since = None, []
    return macro, since


def _values(lexemes: list[Lexeme]) -> list[str | int]:
    return [
        word
        for lexeme in lexemes
        for word in (["a string"] if lexeme.text[0] == '"' else map(value_of, lexeme.text.split()))
    ]


def _names(analysis: Analysis, path: Path, offset: int) -> Names:
    """Every name that is known at this place. An alias has the register that it was last given."""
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


def _allowed(before: list[Lexeme], names: Names, analysis: Analysis) -> tuple[set[str], set[str]]:
    """The keywords and the kinds of name that may follow these words."""
    previous = before[-1].text.lower() if before else ""
    if previous in CONDITIONALS:
        return set(), {"constant"}
    if previous in (":segment", ":include"):
        return {"code", "data"} if previous == ":segment" else set(), set()
    macro, since = _last_call(before, analysis)
    if macro:
        return set(), set(ICONS)
    kinds = defaultdict(list, {name: ["alias"] for name in REGISTERS})
    for kind, name in names:
        kinds[name].append(kind)

    # In a macro's body a parameter may stand for anything, so every possible parse is followed at
    # once. A word that fits none of them begins a new statement.
    trie = PrefixTrie(_TERMINALS)
    prefixes = {trie.root}
    for word in since[-_LOOK_BACK:]:
        terminals = _terminals_of(word, kinds)
        longer = _advance(trie, prefixes, word, terminals)
        prefixes = longer or _advance(trie, {trie.root}, word, terminals) or {trie.root}

    words, allowed = set(), {"parameter"}
    for prefix in prefixes:
        words |= {str(word) for word, each in prefix.keywords.items() if trie.extend(prefix, each)}
        allowed |= {kind for terminal in prefix.terminals for kind in KINDS.get(terminal, ())}
    return words | set(DIRECTIVE_WORDS if ":macro" in words else ()), allowed


def _terminals_of(word: str | int, kinds: Mapping[str, Collection[str]]) -> list[str]:
    if isinstance(word, int):
        return [*_NUMBERS, "WORD"]
    if "parameter" in kinds.get(word, ()):
        return _TERMINALS
    if word not in kinds:  # A string, a fraction, or a name that is still to be defined.
        return [] if word in keywords() else [*_NUMBERS, *_ANY_TEXT]
    return [*(each for each in KINDS if set(KINDS[each]) & set(kinds[word])), *_ANY_TEXT]


def _advance(
    trie: PrefixTrie, prefixes: set[Prefix], word: str | int, terminals: list[str]
) -> set[Prefix]:
    result = set()
    for prefix in prefixes:
        fitting = [each for each in terminals if each in prefix.terminals]
        for terminal in [prefix.keywords[word]] if word in prefix.keywords else fitting:
            if longer := trie.extend(prefix, terminal):
                result.add(longer)
    # Statements begin after a whole one, and inside a macro's braces.
    bodies = {prefix for prefix in result if "WORDS" in prefix.terminals}
    if bodies or any(prefix.may_end and trie.end(prefix) for prefix in result):
        result.add(trie.root)
    # Keep one of the prefixes that offer the same choices, or each parameter would multiply them.
    return set({id(prefix.choices): prefix for prefix in result - bodies}.values())
