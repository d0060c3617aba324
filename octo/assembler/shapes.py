"""Asks Lark about each shape of statement once.

A statement's shape is its row of terminals: `v1 += 2` and `score += BONUS` are both
REGISTER "+=" BYTE. What may follow, and which rule it is, depend on nothing else. Most programs
have a hundred shapes or so, and a macro's body is not parsed afresh at each call.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

from octo.assembler.grammar import load_grammar


class Choices(NamedTuple):
    """What the grammar allows next."""

    keywords: dict[str | int, str]  # And the name that Lark gave each one's terminal.
    terminals: list[str]  # Those that terminals.py reads, in its order.
    may_end: bool


class Shape:
    def __init__(self, choices: Choices, shorter: "Shape | None" = None, last: str = "") -> None:
        self.choices = choices
        self.keywords, self.terminals, self.may_end = choices
        self.shorter = shorter
        self.last = last
        self.length: int = shorter.length + 1 if shorter else 0
        self.longer: dict[str, Shape] = {}  # By the next terminal.
        # Once a statement has ended here: its alias in grammar.lark, and the tree below that in
        # postfix order. A branch is its alias and its count of children; a token has neither.
        self.rule = ""
        self.postfix: list[tuple[str, int]] = []


class Shapes:
    """LALR offers some terminals that turn out wrong once the rule before them is complete.

    So `lengthen` and `end` may fail, and `choices` then tells what would have been right.
    """

    def __init__(self, terminals: Collection[str]) -> None:
        self._terminals = terminals
        self._grammar, self._lark = load_grammar()
        self._keywords = {each.name: each.pattern.value for each in self._grammar.terminals}
        self._known_choices: dict[tuple[str, ...], Choices] = {}
        self._parser = self._grammar.parse_interactive("")
        self.empty = Shape(self.choices())
        self._fed: Shape | None = self.empty

    def lengthen(self, shape: Shape, terminal: str) -> Shape | None:
        try:
            self._feed(shape, terminal)
        except self._lark.UnexpectedToken:
            return None
        self._fed = shape.longer[terminal] = Shape(self.choices(), shape, terminal)
        return self._fed

    def end(self, shape: Shape) -> bool:
        try:
            tree = self._feed(shape, "$END")
        except self._lark.UnexpectedToken:
            return False
        shape.rule, nodes = tree.data, tree.children
        if any(isinstance(node, self._lark.Tree) for node in nodes):
            while nodes:  # An expression may be too deep for recursion.
                node = nodes.pop()
                children = getattr(node, "children", [])
                shape.postfix.append((getattr(node, "data", ""), len(children)))
                nodes += children
            shape.postfix.reverse()
        return True

    def choices(self) -> Choices:
        allowed = tuple(self._parser.choices())  # type: ignore[no-untyped-call]
        if allowed not in self._known_choices:
            self._known_choices[allowed] = Choices(
                {self._keywords[name]: name for name in allowed if name in self._keywords},
                [name for name in self._terminals if name in allowed],
                "$END" in allowed,
            )
        return self._known_choices[allowed]

    def _feed(self, shape: Shape, terminal: str) -> Any:
        """Give Lark the shape, unless it has just read that one, and then one more terminal."""
        terminals = [terminal]
        if shape is not self._fed:
            self._parser = self._grammar.parse_interactive("")
            while shape.shorter:
                terminals.append(shape.last)
                shape = shape.shorter
        self._fed = None
        for each in reversed(terminals):
            tree = self._parser.feed_token(self._lark.Token(each, ""))
        return tree
