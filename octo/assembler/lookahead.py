"""Asks the grammar what may follow some words, without assembling them.

In a macro's body a parameter may stand for anything, so every reading is followed at once.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from octo.assembler.grammar import load_grammar
from octo.assembler.recorder import KINDS
from octo.assembler.shapes import Shape, Shapes

_NUMBERS = ("DATA", "BYTE", "NIBBLE", "PLANES", "ADDRESS", "LONG_ADDRESS", "VALUE", "OPERAND")
_ANY_TEXT = ("NAME", "PARAMETER", "TEXT", "FORMAT", "WORD")
_TERMINALS = [*dict.fromkeys([*KINDS, *_NUMBERS, *_ANY_TEXT, "WORDS"])]


@cache
def keywords() -> frozenset[str]:
    grammar, _ = load_grammar()
    return frozenset(terminal.pattern.value for terminal in grammar.terminals)


def what_may_follow(
    words: Iterable[str | int], kinds: Mapping[str, Collection[str]], arities: Mapping[str, int]
) -> tuple[set[str], set[str]]:
    """The keywords and the kinds of name. A word that fits nowhere begins a new statement.

    `kinds` tells what each known name is, and `arities` how many arguments each macro takes.
    """
    shapes = Shapes(_TERMINALS)
    open_shapes, arguments = {shapes.empty}, 0
    for word in words:
        if arguments:
            arguments -= 1
        elif shapes.empty in open_shapes and word in arities:
            open_shapes, arguments = {shapes.empty}, arities[str(word)]
        else:
            terminals = _terminals_of(word, kinds)
            longer = _advance(shapes, open_shapes, word, terminals)
            open_shapes = longer or _advance(shapes, {shapes.empty}, word, terminals)
            open_shapes = open_shapes or {shapes.empty}
    if arguments:
        return set(), {kind for some in KINDS.values() for kind in some}
    return (
        {
            str(keyword)
            for shape in open_shapes
            for keyword, terminal in shape.keywords.items()
            if _lengthen(shapes, shape, terminal)
        },
        {kind for shape in open_shapes for each in shape.terminals for kind in KINDS.get(each, ())},
    )


def _terminals_of(word: str | int, kinds: Mapping[str, Collection[str]]) -> list[str]:
    if isinstance(word, int):
        return [*_NUMBERS, "WORD"]
    if "parameter" in kinds.get(word, ()):
        return _TERMINALS
    if word not in kinds:  # A string, a fraction, or a name that is still to be defined.
        return [] if word in keywords() else [*_NUMBERS, *_ANY_TEXT]
    return [*(each for each in KINDS if set(KINDS[each]) & set(kinds[word])), *_ANY_TEXT]


def _advance(
    shapes: Shapes, open_shapes: set[Shape], word: str | int, terminals: list[str]
) -> set[Shape]:
    result = set()
    for shape in open_shapes:
        fitting = [each for each in terminals if each in shape.terminals]
        for terminal in [shape.keywords[word]] if word in shape.keywords else fitting:
            if longer := _lengthen(shapes, shape, terminal):
                result.add(longer)
    # Statements begin after a whole one, and inside a macro's braces.
    bodies = {shape for shape in result if "WORDS" in shape.terminals}
    if bodies or any(shape.may_end and (shape.rule or shapes.end(shape)) for shape in result):
        result.add(shapes.empty)
    # Shapes that offer the same choices are one, or each parameter would multiply them.
    return set({id(shape.choices): shape for shape in result - bodies}.values())


def _lengthen(shapes: Shapes, shape: Shape, terminal: str) -> Shape | None:
    return shape.longer.get(terminal) or shapes.lengthen(shape, terminal)
