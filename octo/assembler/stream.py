"""The words still to be assembled, and the macro calls that put them there."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from octo.assembler.limits import MAX_MACRO_DEPTH, MAX_RECURSION
from octo.assembler.source import FatalError, SourceError, quote
from octo.assembler.words import Word


@dataclass(slots=True, eq=False)
class Expansion:
    """One call of a macro or string mode."""

    call: Word
    template: list[Word]  # The body before its parameters were filled in.
    floor: int  # The stream's height once the body has been read.
    caller: "Expansion | None"
    depth: int


def outwards(expansion: Expansion | None) -> Iterator[Expansion]:
    """A macro call, and the calls that it is inside."""
    while expansion:
        yield expansion
        expansion = expansion.caller


class Finding(NamedTuple):
    """A mistake or a warning, and the macro call in which it came up."""

    mistake: SourceError
    expansion: Expansion | None = None


class Stream:
    """A place in the stream is given as a height: the number of words that are still pending."""

    def __init__(self, words: list[Word]) -> None:
        self.pending = words[::-1]  # A stack, so that a macro's body can be pushed onto it.
        self.statement: list[Word] = []  # The words taken for the current statement.
        self.expansion: Expansion | None = None  # The macro call in which that statement began.
        self.height = 0  # The height at which it began.
        self.warnings: list[Finding] = []  # Those that came up while statements were carried out.

    def begin_statement(self) -> None:
        """Leave the macro calls whose bodies have been read."""
        self.height = height = len(self.pending)
        while self.expansion and height <= self.expansion.floor:
            self.expansion = self.expansion.caller

    def finding(self, message: str) -> Finding:
        """Something to report about the current statement, once the assembly is over."""
        return Finding(SourceError(message, self.statement[0].span), self.expansion)

    def take(self, count: int) -> list[Word]:
        """Up to `count` more words for the current statement."""
        if not count:
            return []
        words = self.pending[: -count - 1 : -1]
        del self.pending[-count:]
        self.statement += words
        return words

    def give_back(self, count: int) -> None:
        """Return the current statement's last words to the stream."""
        for _ in range(count):
            self.pending.append(self.statement.pop())

    def take_numbers(self) -> None:
        """Every number that comes next, without leaving the current macro's body."""
        room = len(self.pending) - (self.expansion.floor if self.expansion else 0)
        count = 0
        for word in reversed(self.pending):
            if count == room or type(word.value) is not int:
                break
            count += 1
        self.take(count)

    def take_up_to_brace(self) -> list[Word]:
        values = (word.value for word in reversed(self.pending))
        return self.take(sum(1 for _ in takewhile(lambda value: value not in ("{", "}"), values)))

    def push(self, template: list[Word], body: list[Word]) -> Expansion:
        """Make the body of the macro that the current statement calls come next."""
        caller, floor = self.expansion, len(self.pending)
        # A call that reaches past its caller's end for arguments is no longer inside it.
        while caller and floor < caller.floor:
            caller = caller.caller
        depth = caller.depth + 1 if caller else 1
        expansion = Expansion(self.statement[0], template, floor, caller, depth)
        if depth > MAX_RECURSION:
            _check_depth(expansion)
        self.expansion = expansion
        self.pending += body[::-1]
        return self.expansion

    def written_at(self, height: int) -> Word:
        """The word that is written in the source for the pending word at this height.

        For a macro's argument, that is the parameter in the macro's body.
        """
        for expansion in outwards(self.expansion):
            if height > expansion.floor:
                return expansion.template[expansion.floor - height]
        return self.pending[height - 1]


def _check_depth(expansion: Expansion) -> None:
    """Octo's macros have no conditions, so recursion never ends. Look for it every 64 levels."""
    call, depth = expansion.call, expansion.depth
    if depth % 64 == 0 and sum(each.call is call for each in outwards(expansion)) > MAX_RECURSION:
        raise FatalError(f"macro {quote(call.value)} calls itself without end", call.span)
    if depth > MAX_MACRO_DEPTH:
        message = f"macro calls nest deeper than the limit of {MAX_MACRO_DEPTH:,}"
        raise FatalError(message, call.span)
