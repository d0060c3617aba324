"""Macros and string modes: bodies of words that are pushed back onto the stream."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from octo.assembler.limits import MAX_EXPANDED_WORDS, MAX_MACRO_DEPTH, MAX_RECURSION
from octo.assembler.names import Names
from octo.assembler.parser import Token
from octo.assembler.source import FatalError, Note, SourceError, Span, quote
from octo.assembler.stream import Expansion, Stream
from octo.assembler.words import Word, characters_of

_FIRST_COUNT = 50_000  # Count ahead after this many expanded words. Few programs have so many.
_DEEPEST = 100  # Calls inside each other. Deeper ones count as empty, to spare Python's stack.

Text = str | None  # None stands for any number, and for a word that is not known yet.


class Macro:
    """A body of words, in which each call replaces the parameters and `CALLS`."""

    def __init__(self, name: Word, parameters: Sequence[str], body: list[Word]) -> None:
        self.name = name
        self.parameters = parameters
        self.body = body
        self.calls = 0
        bound = {parameter: index for index, parameter in enumerate(["CALLS", *parameters])}
        # For each word of the body that gets replaced: its place, and which value replaces it.
        self.slots = [
            (place, bound[text])
            for place, word in enumerate(body)
            if (text := str(word.value)) in bound
        ]

    def fill(self, calls: int, arguments: Sequence[Word | int]) -> list[Word]:
        body, values = self.body.copy(), (calls, *arguments)
        for place, index in self.slots:
            value = values[index]
            body[place] = Word(value, *body[place][1:]) if isinstance(value, int) else value
        return body


class StringMode:
    """A macro that is called once for each character of a string."""

    def __init__(self) -> None:
        self.characters: dict[str, tuple[Macro, int]] = {}  # The body, and the VALUE.
        self.calls = 0


class Macros:
    def __init__(self, stream: Stream, names: Names) -> None:
        self._stream = stream
        self._definitions = names.definitions
        self.macros: dict[str | int, Macro] = {}
        self.string_modes: dict[str | int, StringMode] = {}
        self.names: set[str | int] = set()
        self._expanded_words = 0
        self._next_count = _FIRST_COUNT

    def define_macro(self, name: Token, *parameters_and_body: Token) -> None:
        self._definitions["macro", name.value] = name.word
        parameters = [each.value for each in parameters_and_body if each.terminal == "PARAMETER"]
        self.macros[name.value] = Macro(name.word, parameters, self._body(2 + len(parameters)))
        self.names.add(name.value)

    def define_string_mode(self, name: Token, alphabet: Token, *_body: Token) -> None:
        macro = Macro(name.word, ["CHAR", "INDEX", "VALUE"], self._body(3))
        mode = self.string_modes.setdefault(name.value, StringMode())
        self.names.add(name.value)
        repeated = []
        for value, character in enumerate(characters_of(alphabet.value)):
            if mode.characters.setdefault(character, (macro, value)) != (macro, value):
                repeated.append((value, character))
        if repeated:
            value, character = repeated[0]
            earlier, _ = mode.characters[character]
            raise SourceError(
                f"string mode {quote(name.value)} already has the character {character!r}",
                _character_span(alphabet.word, value),
                *([] if earlier is macro else [Note("it is defined here", earlier.name.span)]),
            )

    def expand_macro(self, call: Token) -> None:
        macro: Macro = call.value
        arguments = self._stream.statement[1:]
        if len(arguments) < len(macro.parameters):
            raise FatalError(
                f"the file ends before macro {quote(call.word.value)} has its argument "
                f"{quote(macro.parameters[len(arguments)])}",
                self._stream.statement[-1].span.source.end,
                Note("it is called here", call.word.span),
            )
        self._expanded_words += len(macro.body)
        self._push(macro.body, macro.fill(macro.calls, arguments) if macro.slots else macro.body)
        macro.calls += 1

    def expand_string(self, call: Token, text: Token) -> None:
        mode: StringMode = call.value
        template: list[Word] = []
        body: list[Word] = []
        for index, letter in enumerate(characters_of(text.value)):
            if letter not in mode.characters:
                message = f"string mode {quote(call.word.value)} has no character {letter!r}"
                raise SourceError(message, _character_span(text.word, index))
            macro, value = mode.characters[letter]
            self._expanded_words += len(macro.body) + 1
            if self._expanded_words > MAX_EXPANDED_WORDS:
                raise _too_many_words(call.word)
            template += macro.body
            body += macro.fill(mode.calls, (ord(letter), index, value))
            mode.calls += 1
        self._push(template, body)

    def _body(self, heading_length: int) -> list[Word]:
        """The current statement's words between its outer braces."""
        return self._stream.statement[heading_length + 1 : -1]

    def _push(self, template: list[Word], body: list[Word]) -> None:
        expansion = self._stream.push(template, body)
        # Octo's macros have no conditions, so recursion never ends. Look for it every 64 levels.
        if expansion.depth % 64 == 0 or expansion.depth > MAX_MACRO_DEPTH:
            self._check_depth(expansion)
        if self._expanded_words > self._next_count:
            self._next_count = min(4 * self._expanded_words, MAX_EXPANDED_WORDS)
            self._count_ahead(expansion)

    def _check_depth(self, expansion: Expansion) -> None:
        call = expansion.call
        if sum(each.call is call for each in expansion.outwards()) > MAX_RECURSION:
            message = f"macro {quote(call.value)} calls itself without end"
        elif expansion.depth > MAX_MACRO_DEPTH:
            message = f"macro calls nest deeper than the limit of {MAX_MACRO_DEPTH:,}"
        else:
            return
        self._stream.expansion = expansion.caller
        raise FatalError(message, call.span)

    def _count_ahead(self, expansion: Expansion) -> None:
        """Refuse now what would pass the limit later, and blame a call outside any macro."""
        if self._expanded_words > MAX_EXPANDED_WORDS:
            raise _too_many_words(expansion.call)
        pending = self._stream.pending
        index = ExpansionCounter(self.macros, self.string_modes).overflow(
            pending, self._expanded_words
        )
        if index is not None:
            *_, outermost = expansion.outwards()
            self._stream.expansion = None
            raise _too_many_words(outermost.call if index >= outermost.floor else pending[index])


def _too_many_words(call: Word) -> FatalError:
    message = f"macros expand to more words than the limit of {MAX_EXPANDED_WORDS:,}"
    return FatalError(message, call.span)


def _character_span(text: Word, index: int) -> Span:
    """The place of one character of a string. An escape counts as one, and an emoji as two."""
    span = text.span
    written = span.text
    offset = int(written.startswith('"'))
    while index > 0 and offset < len(written) - 1:
        index -= len(characters_of(written[offset]))
        offset += 2 if written[offset] == "\\" and written.startswith('"') else 1
    return Span(span.source, span.start + offset, span.start + offset + 1)


class CallSize(NamedTuple):
    size: int = 0  # In words, with those of the calls inside.
    unfinished: Sequence[Text] = ()  # A last call, whose arguments go on after the body.


class ExpansionCounter:
    """Counts the words that macro calls will expand to, without expanding them.

    A call's size depends only on its arguments, so each is worked out once. That way, macros that
    double one another are refused at once, and not after five million words. Words are on stacks,
    as in the stream: the last comes next.
    """

    def __init__(
        self, macros: dict[str | int, Macro], string_modes: dict[str | int, StringMode]
    ) -> None:
        self._macros = macros
        self._string_modes = string_modes
        self._sizes: dict[tuple[Macro, tuple[Text, ...]], CallSize] = {}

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
                outcome = self._size_of(macro, tuple(stack.pop() for _ in macro.parameters), depth)
                stack += outcome.unfinished
                yield index, outcome.size
            elif text in self._string_modes and stack:
                characters = self._string_modes[text].characters
                for letter, count in Counter(characters_of(stack.pop() or "")).items():
                    if letter in characters:
                        body, _ = characters[letter]
                        yield index, count * (1 + self._size_of(body, (), depth).size)

    def _size_of(self, macro: Macro, arguments: tuple[Text, ...], depth: int) -> CallSize:
        key = macro, arguments
        if key not in self._sizes and depth < _DEEPEST:
            self._sizes[key] = CallSize()  # Recursion is left to the limit on depth.
            bound: dict[Text, Text] = dict.fromkeys(macro.parameters)
            bound.update(zip(macro.parameters, arguments, strict=False))
            stack = [bound.get(text, text) for text in _texts(macro.body[::-1])]
            size = len(stack)
            for _, inner in self._calls(stack, depth + 1):
                size += inner
                if size > MAX_EXPANDED_WORDS:
                    break
            self._sizes[key] = CallSize(size, stack)
        return self._sizes.get(key, CallSize())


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
