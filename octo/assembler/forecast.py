"""Counts the words that macro calls will expand to, without expanding them.

Octo's macros have no conditions, so a call's size follows from its arguments. Remembering each
size makes short work of macros that double each other, which would take ages to reach the limit.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from octo.assembler.bodies import Macro, StringMode
from octo.assembler.limits import MAX_EXPANDED_WORDS
from octo.assembler.words import Word, characters_of

_DEEPEST = 100  # Calls inside each other. Deeper ones count as empty, to spare Python's stack.

Text = str | None  # None stands for any number, and for a word that is not known yet.


class Outcome(NamedTuple):
    size: int = 0  # With the calls inside.
    unfinished: Sequence[Text] = ()  # A last call, whose arguments go on after the body.


class Forecast:
    """Words are on stacks, as in the stream: the last comes next."""

    def __init__(
        self, macros: dict[str | int, Macro], string_modes: dict[str | int, StringMode]
    ) -> None:
        self._macros = macros
        self._string_modes = string_modes
        self._outcomes: dict[tuple[Macro, tuple[Text, ...]], Outcome] = {}

    def overflow(self, pending: Sequence[Word], spent: int) -> int | None:
        """The index of the call among these words that will pass the limit, if one does."""
        for index, size in self._calls(_texts(pending), 0):
            spent += size
            if spent > MAX_EXPANDED_WORDS:
                return index
        return None

    def _calls(self, stack: list[Text], depth: int) -> Iterator[tuple[int, int]]:
        """Each call's index and size. One that lacks an argument stays on the stack."""
        index = len(stack)
        while stack:
            index, text = min(index, len(stack) - 1), stack.pop()
            if text in (":macro", ":stringmode"):
                _skip_definition(stack)
            elif text in self._macros:
                macro = self._macros[text]
                if len(stack) < len(macro.parameters):
                    stack.append(text)
                    return
                outcome = self._outcome(macro, tuple(stack.pop() for _ in macro.parameters), depth)
                stack += outcome.unfinished
                yield index, outcome.size
            elif text in self._string_modes and stack:
                characters = self._string_modes[text].characters
                for letter, count in Counter(characters_of(stack.pop() or "")).items():
                    if letter in characters:
                        body, _ = characters[letter]
                        yield index, count * (1 + self._outcome(body, (), depth).size)

    def _outcome(self, macro: Macro, arguments: tuple[Text, ...], depth: int) -> Outcome:
        key = macro, arguments
        if key not in self._outcomes and depth < _DEEPEST:
            self._outcomes[key] = Outcome()  # Recursion is left to the limit on depth.
            bound: dict[Text, Text] = dict.fromkeys(macro.parameters)
            bound.update(zip(macro.parameters, arguments, strict=False))
            stack = [bound.get(text, text) for text in _texts(macro.body[::-1])]
            size = len(stack)
            for _, inner in self._calls(stack, depth + 1):
                size += inner
                if size > MAX_EXPANDED_WORDS:
                    break
            self._outcomes[key] = Outcome(size, stack)
        return self._outcomes.get(key, Outcome())


def _texts(words: Sequence[Word]) -> list[Text]:
    return [word.value if isinstance(word.value, str) else None for word in words]


def _skip_definition(stack: list[Text]) -> None:
    """The calls in a body cost nothing until it is called itself."""
    braces = 0
    while stack:
        text = stack.pop()
        braces += (text == "{") - (text == "}")
        if text == "}" and braces <= 0:
            return
