"""Splits source text into words: numbers, and everything else."""

import re
from functools import cached_property
from itertools import count, islice, repeat
from typing import NamedTuple

from octo.assembler.limits import MAX_WORDS
from octo.assembler.source import BrokenStringError, FatalError, Note, Source, Span

STRING = r'"[^"\\]*(?:\\[\s\S]?[^"\\]*)*+"?'
COMMENT = r"#[^\n]*"

_WORD = re.compile(rf'\s{{2,}}|{COMMENT}|([^\s"#]+|{STRING})')
# Python refuses to convert numbers of several thousand digits.
_INTEGER = re.compile(r"[+-]?(?:([0-9]{1,1100})|0[xX][0-9a-fA-F]{1,1100}|0b[01]{1,1100})")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "v": "\v", "0": "\0", "\\": "\\", '"': '"'}


class Passage:
    """A stretch of source that holds no preprocessor directive."""

    def __init__(self, span: Span) -> None:
        self.span = span

    @cached_property
    def bounds(self) -> list[tuple[int, int]]:
        """Where each word starts and ends. Only messages and debuggers need to know."""
        source, start, end = self.span
        return [match.span() for match in _WORD.finditer(source.text, start, end) if match[1]]

    def split(self, room: int = MAX_WORDS) -> list["Word"]:
        """The passage's words. A source repeats most of them, so each spelling is read once."""
        source, start, end = self.span
        if end - start > room:
            matches = (match for match in _WORD.finditer(source.text, start, end) if match[1])
            if surplus := next(islice(matches, max(room, 0), None), None):
                message = f"the program has more words than the limit of {MAX_WORDS:,}"
                raise FatalError(message, Span(source, *surplus.span()))
        spellings = list(filter(None, _WORD.findall(source.text, start, end)))
        values: dict[str, str | int] = dict.fromkeys(spellings, 0)
        for spelling in values:
            try:
                values[spelling] = value_of(spelling)
            except ValueError:
                raise self._explain_string(spellings, spellings.index(spelling)) from None
        fields = zip(map(values.__getitem__, spellings), repeat(self), count())
        return list(map(tuple.__new__, repeat(Word), fields))  # Word(...), three times as fast.

    def _explain_string(self, spellings: list[str], position: int) -> BrokenStringError:
        source = self.span.source
        start, _ = self.bounds[position]
        # After a missing quote, code is read as strings and strings as code. So the cause is the
        # first string that spans lines.
        runs_on = (index for index, spelling in enumerate(spellings) if "\n" in spelling)
        opening, _ = self.bounds[min(next(runs_on, position), position)]
        note = Note("this string does not end on its line", Span(source, opening, opening + 1))
        for escape in re.finditer(r"\\([\s\S])", spellings[position]):
            if escape[1] not in _ESCAPES:
                known = " ".join(f"\\{letter}" for letter in _ESCAPES)
                span = Span(source, start + escape.start(), start + escape.end())
                message = f"unknown escape '{escape[0]}' in a string; the escapes are {known}"
                return BrokenStringError(message, span, *([note] if opening < start else []))
        end = Span(source, self.span.end, self.span.end)
        if end.line == note.span.line:
            return BrokenStringError("this string has no closing quote", note.span)
        return BrokenStringError(
            "the file ends inside a string, which has no closing quote", end, note
        )


class Word(NamedTuple):
    value: str | int  # A string's text has no quotes: to Octo, "clear" is clear.
    passage: Passage
    position: int

    @property
    def span(self) -> Span:
        return Span(self.passage.span.source, *self.passage.bounds[self.position])

    @property
    def spelling(self) -> str:
        """The word as its author wrote it, or its value if a macro or picture generated it."""
        written = self.span.text
        return written if written == self.value or value_of(written) == self.value else str(self[0])


def value_of(spelling: str) -> str | int:
    first = spelling[0]
    if first == '"':
        return _unquote(spelling)
    if first in "0123456789+-" and (number := _INTEGER.fullmatch(spelling)):
        return int(spelling, 10 if number[1] else 0)
    return spelling


def _unquote(spelling: str) -> str:
    # Even parts are plain text, and odd ones the characters after a backslash.
    parts = re.split(r"\\([\s\S])", spelling[1:]) if "\\" in spelling else [spelling[1:]]
    if not parts[-1].endswith('"') or not _ESCAPES.keys() >= set(parts[1::2]):
        raise ValueError(spelling)
    parts[1::2] = [_ESCAPES[letter] for letter in parts[1::2]]
    return "".join(parts)[:-1]


def characters_of(text: str) -> str:
    """A text in the UTF-16 units that Octo counts, where an emoji is two characters."""
    if text.isascii():
        return text
    return "".join(
        chr(0xD7C0 + (code >> 10)) + chr(0xDC00 + (code & 0x3FF)) if code > 0xFFFF else chr(code)
        for code in map(ord, text)
    )


def comments_in(sources: list[Source]) -> dict[tuple[str, int], str]:
    return {
        Span(source, *match.span()).line: match[0][1:].strip()
        for source in sources
        for match in re.finditer(f"{COMMENT}|{STRING}", source.text)
        if match[0][0] == "#"
    }
