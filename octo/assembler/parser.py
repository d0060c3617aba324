"""Reads one statement at a time, giving each word the first terminal that the grammar allows."""

from collections.abc import Callable, Container
from typing import Any

from octo.assembler.calculator import Calculator
from octo.assembler.limits import MAX_STATEMENT_LENGTH
from octo.assembler.shapes import Choices, Shape, Shapes
from octo.assembler.source import FatalError
from octo.assembler.stream import Stream
from octo.assembler.words import Word

Readers = dict[str, Callable[[Word], Any]]


class Token:
    """A word that is not a keyword, and what it stands for."""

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
        self, stream: Stream, readers: Readers, macros: Container[object], calculator: Calculator
    ) -> None:
        self._stream = stream
        self._readers = readers
        self._macros = macros
        self._evaluate = calculator.evaluate
        self._shapes = Shapes(readers)
        self.first_choices = self._shapes.empty.choices
        self.finished = False  # Whether the last statement was read to its end.
        # Statements from macros, by their first word. They read the same until a name is defined.
        self._recent: dict[int, tuple[list[Word], Shape, list[Any]]] = {}

    def parse_statement(self) -> tuple[str, list[Any]]:
        """The next statement's alias in grammar.lark, and the arguments for its handler."""
        stream = self._stream
        stream.begin_statement()
        first = id(stream.pending[-1])
        recent = self._recent.get(first)
        if recent and stream.take_again(recent[0]):
            _, shape, tokens = recent
        else:
            shape, tokens = self._read()
            if shape.rule.startswith("define_"):
                self._recent.clear()
            elif stream.expansion and not shape.keywords and shape.rule != "numbers":
                self._recent[first] = stream.statement, shape, tokens  # It cannot run on further.
        self.finished = True
        return shape.rule, self._evaluate(shape.postfix, tokens) if shape.postfix else tokens

    def _read(self) -> tuple[Shape, list[Any]]:
        pending, statement = self._stream.pending, self._stream.statement
        shape, readers, tokens = self._shapes.empty, self._readers, []
        self.finished = False
        # A macro may be called `exit`.
        keywords = {} if pending[-1].value in self._macros else shape.keywords
        # `save v1` could end here, but goes on if the next word is `-`.
        while not shape.may_end or (keywords and pending and pending[-1].value in keywords):
            if not pending:
                raise UnexpectedError(None, shape.choices)
            word = pending.pop()
            statement.append(word)
            terminal = keywords.get(word.value)
            if terminal is None:
                for terminal in shape.terminals:
                    if (value := readers[terminal](word)) is not None:
                        break
                else:
                    raise UnexpectedError(word, shape.choices)
                # A calculation needs only the numbers.
                tokens.append(value if terminal == "OPERAND" else Token(terminal, value, word))
            shape = shape.longer.get(terminal) or self._lengthen(shape, terminal, word)
            keywords = shape.keywords
        if not shape.rule and not self._shapes.end(shape):
            raise UnexpectedError(next(iter(self._stream.take(1)), None), self._shapes.choices())
        return shape, tokens

    def _lengthen(self, shape: Shape, terminal: str, word: Word) -> Shape:
        if shape.length == MAX_STATEMENT_LENGTH:
            limit = f"the limit of {MAX_STATEMENT_LENGTH:,} words"
            raise FatalError(f"this statement nests deeper or runs longer than {limit}", word.span)
        if longer := self._shapes.lengthen(shape, terminal):
            return longer
        raise UnexpectedError(word, self._shapes.choices())
