"""Macros and string modes: bodies of words that are pushed back onto the stream."""

from octo.assembler.bodies import Macro, StringMode
from octo.assembler.forecast import Forecast
from octo.assembler.limits import MAX_EXPANDED_WORDS, MAX_MACRO_DEPTH, MAX_RECURSION
from octo.assembler.names import Names
from octo.assembler.parser import Token
from octo.assembler.source import FatalError, MistakeError, Note, Span, quote
from octo.assembler.stream import Expansion, Stream
from octo.assembler.words import Word, characters_of

_FIRST_FORECAST = 50_000  # Expanded words. Few real programs get this far.


class Macros:
    def __init__(self, stream: Stream, names: Names) -> None:
        self._stream = stream
        self._definitions = names.definitions
        self.macros: dict[str | int, Macro] = {}
        self.string_modes: dict[str | int, StringMode] = {}
        self.names: set[str | int] = set()
        self._expanded_words = 0
        self._next_forecast = _FIRST_FORECAST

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
            raise MistakeError(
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
        self._spend(len(macro.body))
        self._push(macro.body, macro.fill(macro.calls, arguments))
        macro.calls += 1

    def expand_string(self, call: Token, text: Token) -> None:
        mode: StringMode = call.value
        template: list[Word] = []
        body: list[Word] = []
        for index, letter in enumerate(characters_of(text.value)):
            if letter not in mode.characters:
                message = f"string mode {quote(call.word.value)} has no character {letter!r}"
                raise MistakeError(message, _character_span(text.word, index))
            macro, value = mode.characters[letter]
            self._spend(len(macro.body) + 1)
            template += macro.body
            body += macro.fill(mode.calls, (ord(letter), index, value))
            mode.calls += 1
        self._push(template, body)

    def _body(self, heading_length: int) -> list[Word]:
        """The current statement's words between its outer braces."""
        return self._stream.statement[heading_length + 1 : -1]

    def _push(self, template: list[Word], body: list[Word]) -> None:
        expansion = self._stream.push(template, body)
        call, depth = expansion.call, expansion.depth
        # Octo has no condition that could end a recursion. Looking for one now and then will do.
        repeats = 0 if depth % 64 else sum(each.call is call for each in expansion.outwards())
        if repeats > MAX_RECURSION or depth > MAX_MACRO_DEPTH:
            self._stream.expansion = expansion.caller
            message = f"macro calls nest deeper than the limit of {MAX_MACRO_DEPTH:,}"
            if repeats > MAX_RECURSION:
                message = f"macro {quote(call.value)} calls itself without end"
            raise FatalError(message, call.span)
        if self._expanded_words > self._next_forecast:
            self._next_forecast = 4 * self._expanded_words
            self._look_ahead(expansion)

    def _spend(self, words: int) -> None:
        self._expanded_words += words
        if self._expanded_words > MAX_EXPANDED_WORDS:
            raise _too_many_words(self._stream.statement[0])

    def _look_ahead(self, expansion: Expansion) -> None:
        """Refuse now what would pass the limit later, and blame a call outside any macro."""
        pending = self._stream.pending
        index = Forecast(self.macros, self.string_modes).overflow(pending, self._expanded_words)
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
