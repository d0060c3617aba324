"""What a macro or a string mode holds: words, some of which each call replaces."""

from collections.abc import Sequence

from octo.assembler.words import Word


class Macro:
    def __init__(self, name: Word, parameters: Sequence[str], body: list[Word]) -> None:
        self.name = name
        self.parameters = parameters
        self.body = body
        self.calls = 0
        bound = {parameter: index for index, parameter in enumerate(["CALLS", *parameters])}
        # For each word of the body that gets replaced: its place, and which value replaces it.
        self._slots = [
            (place, bound[text])
            for place, word in enumerate(body)
            if (text := str(word.value)) in bound
        ]

    def fill(self, calls: int, arguments: Sequence[Word | int]) -> list[Word]:
        if not self._slots:
            return self.body
        body, values = self.body.copy(), (calls, *arguments)
        for place, index in self._slots:
            value = values[index]
            body[place] = Word(value, *body[place][1:]) if isinstance(value, int) else value
        return body


class StringMode:
    def __init__(self) -> None:
        self.characters: dict[str, tuple[Macro, int]] = {}  # The body, and the VALUE.
        self.calls = 0
