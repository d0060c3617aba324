"""Reads one statement at a time, giving each word the first terminal that the grammar allows.

To the grammar, `v1 += 2` and `score += BONUS` are the same row of terminals: REGISTER "+=" BYTE.
What may follow a row, and which rule it is, depend on nothing else. So Lark is asked about each row
only once, and its answers are kept in a trie. Most programs need a hundred rows or so.
"""

from collections.abc import Callable, Collection, Container
from dataclasses import dataclass
from typing import Any, NamedTuple

from octo.assembler.grammar import load_grammar
from octo.assembler.limits import MAX_STATEMENT_LENGTH
from octo.assembler.source import FatalError
from octo.assembler.statements.calculator import Calculator, Formula
from octo.assembler.stream import Stream
from octo.assembler.words import Word

Readers = dict[str, Callable[[Word], Any]]


@dataclass(slots=True)
class Token:
    """A word that is not a keyword, and what it stands for."""

    terminal: str
    value: Any
    word: Word


class Choices(NamedTuple):
    """What the grammar allows next."""

    keywords: dict[str | int, str]  # And the name that Lark gave each one's terminal.
    terminals: list[str]  # Those that terminals.py reads, in its order.
    may_end: bool


class Prefix:
    """The first terminals of a statement, or all of them: a node in the trie."""

    def __init__(self, choices: Choices, parent: "Prefix | None" = None, last: str = "") -> None:
        self.choices = choices
        self.keywords, self.terminals, self.may_end = choices
        self.parent = parent
        self.last = last
        self.length: int = parent.length + 1 if parent else 0
        self.children: dict[str, Prefix] = {}  # By the next terminal.
        self.rule = ""  # Once a statement has ended here: its alias in grammar.lark.
        self.formula: Formula | None = None  # And its expression, if it has one.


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
        self._calculator = calculator
        self._trie = PrefixTrie(readers)
        self.first_choices = self._trie.root.choices
        self.finished = False  # Whether the last statement was read to its end.
        # A macro's statements are read again at each call. Until a name is defined, the same
        # words give the same result, so it is kept under the `id` of the first word.
        self._recent: dict[int, tuple[list[Word], Prefix, list[Any]]] = {}

    def parse_statement(self) -> tuple[str, list[Any]]:
        """The next statement's alias in grammar.lark, and the arguments for its handler."""
        stream, pending = self._stream, self._stream.pending
        stream.begin_statement()
        first = id(pending[-1])
        words, prefix, tokens = self._recent.get(first) or ([], self._trie.root, [])
        if words and pending[: -len(words) - 1 : -1] == words:
            del pending[-len(words) :]
            stream.statement = words
        else:
            prefix, tokens = self._read()
            if prefix.rule.startswith("define_"):
                self._recent.clear()
            # Keep only a statement that the next word cannot make longer.
            elif stream.expansion and not prefix.keywords and prefix.rule != "numbers":
                self._recent[first] = stream.statement, prefix, tokens
        self.finished = True
        if prefix.formula:
            return prefix.rule, self._calculator.evaluate(prefix.formula, tokens)
        return prefix.rule, tokens

    def _read(self) -> tuple[Prefix, list[Any]]:
        statement = self._stream.statement = []
        pending, prefix, readers, tokens = self._stream.pending, self._trie.root, self._readers, []
        self.finished = False
        # A macro may be called `exit`.
        keywords = {} if pending[-1].value in self._macros else prefix.keywords
        # `save v1` could end here, but goes on if the next word is `-`.
        while not prefix.may_end or (keywords and pending and pending[-1].value in keywords):
            if not pending:
                raise UnexpectedError(None, prefix.choices)
            word = pending.pop()
            statement.append(word)
            terminal = keywords.get(word.value)
            if terminal is None:
                for terminal in prefix.terminals:
                    if (value := readers[terminal](word)) is not None:
                        break
                else:
                    raise UnexpectedError(word, prefix.choices)
                # A calculation needs only the numbers.
                tokens.append(value if terminal == "OPERAND" else Token(terminal, value, word))
            prefix = prefix.children.get(terminal) or self._extend(prefix, terminal, word)
            keywords = prefix.keywords
        if not prefix.rule:
            if not (tree := self._trie.end(prefix)):
                raise UnexpectedError(next(iter(self._stream.take(1)), None), self._trie.choices())
            prefix.rule, prefix.formula = tree.data, self._calculator.compile(tree, len(tokens))
        return prefix, tokens

    def _extend(self, prefix: Prefix, terminal: str, word: Word) -> Prefix:
        if prefix.length == MAX_STATEMENT_LENGTH:
            limit = f"the limit of {MAX_STATEMENT_LENGTH:,} words"
            raise FatalError(f"this statement nests deeper or runs longer than {limit}", word.span)
        if child := self._trie.extend(prefix, terminal):
            return child
        raise UnexpectedError(word, self._trie.choices())


class PrefixTrie:
    """Grows the trie by feeding terminals to Lark's interactive parser.

    An LALR parser offers some terminals that it then rejects, once it has reduced the rule before
    them. So `extend` and `end` may fail, and `choices` then tells what would have been right.
    """

    def __init__(self, terminals: Collection[str]) -> None:
        self._terminals = terminals
        self._grammar, self._lark = load_grammar()
        self._keywords = {each.name: each.pattern.value for each in self._grammar.terminals}
        self._known_choices: dict[tuple[str, ...], Choices] = {}
        self._parser = self._grammar.parse_interactive("")
        self.root = Prefix(self.choices())
        self._fed: Prefix | None = self.root

    def extend(self, prefix: Prefix, terminal: str) -> Prefix | None:
        if terminal in prefix.children:
            return prefix.children[terminal]
        try:
            self._feed(prefix, terminal)
        except self._lark.UnexpectedToken:
            return None
        self._fed = prefix.children[terminal] = Prefix(self.choices(), prefix, terminal)
        return self._fed

    def end(self, prefix: Prefix) -> Any:
        """Lark's tree for the statement, or None if it cannot end here."""
        try:
            return self._feed(prefix, "$END")
        except self._lark.UnexpectedToken:
            return None

    def choices(self) -> Choices:
        allowed = tuple(self._parser.choices())  # type: ignore[no-untyped-call]
        if allowed not in self._known_choices:
            self._known_choices[allowed] = Choices(
                {self._keywords[name]: name for name in allowed if name in self._keywords},
                [name for name in self._terminals if name in allowed],
                "$END" in allowed,
            )
        return self._known_choices[allowed]

    def _feed(self, prefix: Prefix, terminal: str) -> Any:
        """Give Lark the prefix, unless it has just read that one, and then one more terminal."""
        terminals = [terminal]
        if prefix is not self._fed:
            self._parser = self._grammar.parse_interactive("")
            while prefix.parent:
                terminals.append(prefix.last)
                prefix = prefix.parent
        self._fed = None
        for each in reversed(terminals):
            tree = self._parser.feed_token(self._lark.Token(each, ""))
        return tree
