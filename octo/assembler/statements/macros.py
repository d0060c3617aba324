"""Macros and string modes: bodies of words that are pushed back onto the stream."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from octo.assembler.limits import MAX_EXPANDED_WORDS
from octo.assembler.names import Names
from octo.assembler.parser import Token
from octo.assembler.source import FatalError, Note, SourceError, Span, quote
from octo.assembler.stream import Expansion, Finding, Stream, outwards
from octo.assembler.words import Word, characters_of

_FIRST_COUNT = 50_000  # Count ahead after this many expanded words. Few programs have so many.
_DEEPEST = 100  # Calls inside each other. Deeper ones count as empty, to spare Python's stack.

Value = str | int  # Of a word.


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
        self._define = names.define
        self.macros: dict[Value, Macro] = names.by_kind["macro"]
        self.string_modes: dict[Value, StringMode] = names.by_kind["string mode"]
        self.names: set[Value] = set()  # Of both.
        self._expanded_words = 0
        self._next_count = _FIRST_COUNT

    def define_macro(self, name: Token, *parameters_and_body: Token) -> None:
        parameters = [each.value for each in parameters_and_body if each.terminal == "PARAMETER"]
        body = self._body(2 + len(parameters))
        self._define("macro", name.word, Macro(name.word, parameters, body))
        self.names.add(name.value)

    def define_string_mode(self, name: Token, alphabet: Token, *_body: Token) -> None:
        macro = Macro(name.word, ["CHAR", "INDEX", "VALUE"], self._body(3))
        mode = self.string_modes.get(name.value) or StringMode()
        self._define("string mode", name.word, mode)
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
        statement = self._stream.statement
        if len(statement) <= len(macro.parameters):
            raise FatalError(
                f"the file ends before macro {quote(call.word.value)} has its argument "
                f"{quote(macro.parameters[len(statement) - 1])}",
                statement[-1].span.source.end,
                Note("it is called here", call.word.span),
            )
        self._expanded_words += len(macro.body)
        body = macro.fill(macro.calls, statement[1:]) if macro.slots else macro.body
        expansion = self._stream.push(macro.body, body)
        macro.calls += 1
        if self._expanded_words > self._next_count:
            self._count_ahead(expansion)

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
            if not letter.isascii() and any(word.value == "CHAR" for word in macro.body):
                self._warn_of_code_page(text.word)
        expansion = self._stream.push(template, body)
        if self._expanded_words > self._next_count:
            self._count_ahead(expansion)

    def _warn_of_code_page(self, text: Word) -> None:
        """`CHAR` gives a letter's code, which depends on how the file was decoded."""
        if text.span.source.is_windows_1252:
            message = (
                f"this file is not UTF-8, so it was read as Windows-1252, where this text is "
                f"{quote(text.value)}; save it as UTF-8 to be sure of its bytes"
            )
            self._stream.warnings.append(Finding(SourceError(message, text.span)))

    def _body(self, heading_length: int) -> list[Word]:
        """The current statement's words between its outer braces."""
        return self._stream.statement[heading_length + 1 : -1]

    def _count_ahead(self, expansion: Expansion) -> None:
        """Refuse now what would pass the limit later, and blame a call outside any macro."""
        pending, total = self._stream.pending, self._expanded_words
        self._next_count = min(4 * total, MAX_EXPANDED_WORDS)
        if total > MAX_EXPANDED_WORDS:
            raise _too_many_words(expansion.call)
        for index, size in ExpansionCounter(self).calls([word.value for word in pending]):
            total += size
            if total > MAX_EXPANDED_WORDS:
                *_, outermost = outwards(expansion)
                self._stream.expansion = None
                blamed = outermost.call if index >= outermost.floor else pending[index]
                raise _too_many_words(blamed)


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


class ExpansionCounter:
    """Counts the words that macro calls will expand to, without expanding them.

    A call's size depends only on its arguments, so each is worked out once. That way, macros that
    double one another are refused at once, and not after five million words. Words are on stacks,
    as in the stream: the last comes next.
    """

    def __init__(self, macros: Macros) -> None:
        self._macros = macros.macros
        self._string_modes = macros.string_modes
        self._sizes: dict[tuple[Macro, tuple[Value, ...]], tuple[int, list[Value]]] = {}

    def calls(self, stack: list[Value], depth: int = 0) -> Iterator[tuple[int, int]]:
        """Each call's index and size. One that lacks an argument stays on the stack."""
        index = len(stack)
        while stack:
            index, name = min(index, len(stack) - 1), stack.pop()
            if name in (":macro", ":stringmode"):
                _skip_definition(stack)
            elif macro := self._macros.get(name):
                if len(stack) < len(macro.parameters):
                    stack.append(name)
                    return
                size, rest = self._size_of(macro, [stack.pop() for _ in macro.parameters], depth)
                stack += rest
                yield index, size
            elif (mode := self._string_modes.get(name)) and stack:
                for letter, count in Counter(characters_of(str(stack.pop()))).items():
                    if letter in mode.characters:
                        size, _ = self._size_of(mode.characters[letter][0], [], depth)
                        yield index, count * (1 + size)

    def _size_of(self, macro: Macro, arguments: list[Value], depth: int) -> tuple[int, list[Value]]:
        """With the calls inside. Also returns a last call whose arguments follow the body."""
        key = macro, tuple(arguments)
        if key not in self._sizes and depth < _DEEPEST:
            self._sizes[key] = 0, []  # Recursion is left to the limit on depth.
            bound = dict(zip_longest(macro.parameters, arguments, fillvalue=0))
            stack = [bound.get(word.value, word.value) for word in reversed(macro.body)]
            size = len(stack)
            for _, inner in self.calls(stack, depth + 1):
                size += inner
                if size > MAX_EXPANDED_WORDS:
                    break
            self._sizes[key] = size, stack
        return self._sizes.get(key, (0, []))


def _skip_definition(stack: list[Value]) -> None:
    """The calls in a body cost nothing until it is called itself."""
    braces = 0
    while stack:
        text = stack.pop()
        braces += (text == "{") - (text == "}")
        if text == "}" and braces <= 0:
            return
