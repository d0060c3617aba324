"""Reads one statement at a time, giving each word the first terminal that the grammar allows."""

from collections.abc import Callable, Container
from typing import Any

from octo.assembler.expressions import BINARY, UNARY
from octo.assembler.limits import MAX_STATEMENT_LENGTH
from octo.assembler.shapes import Choices, Shape, Shapes
from octo.assembler.source import FatalError
from octo.assembler.stream import Stream
from octo.assembler.words import Word


class Token:
    """A word that is not a keyword, and what it stands for. An OPERAND is a plain number."""

    __slots__ = ("terminal", "value", "word")

    def __init__(self, terminal: str, value: Any, word: Word) -> None:
        self.terminal = terminal
        self.value = value
        self.word = word


class UnexpectedError(Exception):
    """The grammar has no place for a word, or for the end of the file if `word` is None."""

    def __init__(self, word: Word | None, choices: Choices) -> None:
        self.word = word
        self.keywords = [str(keyword) for keyword in choices.keywords]
        self.terminals = choices.terminals


class Parser:
    def __init__(
        self, stream: Stream, readers: dict[str, Callable[[Word], Any]], macros: Container[object]
    ) -> None:
        self._stream = stream
        self._readers = readers
        self._macros = macros
        self._shapes = Shapes(readers)
        self.first_choices = self._shapes.empty.choices
        self.finished = False  # Whether the last statement was read to its end.

    def parse_statement(self) -> tuple[str, list[Any]]:
        """The next statement's alias in grammar.lark, and the arguments for its handler."""
        pending, statement = self._stream.pending, self._stream.begin_statement()
        shape, readers, tokens = self._shapes.empty, self._readers, []
        self.finished = False
        keywords, terminals, may_end = shape.choices
        if pending[-1].value in self._macros:
            keywords = {}  # A macro may be called `exit`.
        # `save v1` could end here, but goes on if the next word is `-`.
        while not may_end or (keywords and pending and pending[-1].value in keywords):
            if not pending:
                raise UnexpectedError(None, shape.choices)
            word = pending.pop()
            statement.append(word)
            terminal = keywords.get(word.value)
            if terminal is None:
                for terminal in terminals:
                    if (value := readers[terminal](word)) is not None:
                        tokens.append(
                            value if terminal == "OPERAND" else Token(terminal, value, word)
                        )
                        break
                else:
                    raise UnexpectedError(word, shape.choices)
            shape = shape.longer.get(terminal) or self._lengthen(shape, terminal, word)
            keywords, terminals, may_end = shape.choices
        if not shape.rule and not self._shapes.end(shape):
            raise UnexpectedError(next(iter(self._stream.take(1)), None), self._shapes.choices())
        self.finished = True
        return shape.rule, _evaluate(shape.postfix, tokens) if shape.postfix else tokens

    def _lengthen(self, shape: Shape, terminal: str, word: Word) -> Shape:
        if shape.length == MAX_STATEMENT_LENGTH:
            limit = f"the limit of {MAX_STATEMENT_LENGTH:,} words"
            raise FatalError(f"this statement nests deeper or runs longer than {limit}", word.span)
        if longer := self._shapes.lengthen(shape, terminal):
            return longer
        raise UnexpectedError(word, self._shapes.choices())


def _evaluate(postfix: list[tuple[str, int]], tokens: list[Any]) -> list[Any]:
    """An expression becomes its value, and a condition its alias and its tokens."""
    stack: list[Any] = []
    leaves = iter(tokens)
    for name, children in postfix:
        if not children:
            stack.append(next(leaves))
        elif name in BINARY:
            right = stack.pop()
            stack[-1] = BINARY[name](stack[-1], right)
        elif name in UNARY:
            stack[-1] = UNARY[name](stack[-1])
        else:
            stack[-children:] = [(name, stack[-children:])]
    return stack
