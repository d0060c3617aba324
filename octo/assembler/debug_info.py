"""Builds the `Program`. What only listings and the debugger ask for is worked out on first use."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from octo.assembler.assembly import Assembly
from octo.assembler.memory import Emission
from octo.assembler.names import KEY_CONSTANTS
from octo.assembler.project import Project
from octo.assembler.source import Source
from octo.assembler.words import comments_in
from octo.diagnostics import Diagnostic
from octo.program import Program, Statement

History = dict[str, list[tuple[int, int]]]  # For each alias: when it was defined, and as what.


def build_program(assembly: Assembly, project: Project, warnings: list[Diagnostic]) -> Program:
    names, memory = assembly.names, assembly.memory
    emissions = list(memory.emissions)
    if memory.needs_jump_to_main:
        main = names.definition_of("main")
        words = [main._replace(value="jump"), main]
        emissions.append(Emission(memory.origin, 2, "code", words, None, 0))
    return Program(
        rom=memory.rom,
        origin=memory.origin,
        labels=names.labels,
        constants={
            name: int(value) if value % 1 == 0 else value
            for name, value in names.constants.items()
            if name not in KEY_CONSTANTS
        },
        aliases=dict(names.alias_history),
        breakpoints=assembly.directives.breakpoints,
        monitors=list(assembly.directives.monitors.values()),
        statements=Statements(emissions, names.alias_history, memory.origin),
        comments=Comments(list(project.sources.values())),
        sources={name: source.text for name, source in project.sources.items()},
        files=list(project.files),
        warnings=warnings,
        standalone_source=project.standalone_source,
    )


class Statements(Sequence[Statement]):
    def __init__(
        self, emissions: list[Emission], alias_history: list[tuple[str, int]], origin: int
    ) -> None:
        self._origin = origin
        self._emissions = emissions
        self._alias_history = alias_history

    def __getitem__(self, index: Any) -> Any:
        return self._all[index]

    def __iter__(self) -> Iterator[Statement]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._all == list(other)

    @cached_property
    def _all(self) -> list[Statement]:
        history: History = {}
        for moment, (name, register) in enumerate(self._alias_history):
            history.setdefault(name, []).append((moment, register))
        aliases = {each.alias_count: Aliases(history, each.alias_count) for each in self._emissions}
        return [
            statement
            for emission in sorted(self._emissions, key=lambda emission: emission.address)
            for statement in _statements_of(emission, aliases[emission.alias_count], self._origin)
        ]


def _statements_of(
    emission: Emission, aliases: Mapping[str, int], origin: int
) -> Iterator[Statement]:
    call_site = None
    if emission.expansion:
        *_, outermost = emission.expansion.outwards()
        call_site = outermost.call.span.location

    def statement(address: int, size: int, first: int, count: int) -> Statement:
        text = " ".join([word.spelling for word in emission.words[first : first + count]])
        location = emission.written(first).span.location
        return Statement(address, size, emission.kind == "code", text, location, call_site, aliases)

    left_out = max(origin - emission.address, 0)
    if emission.kind != "numbers":
        yield statement(
            emission.address + left_out, emission.size - left_out, 0, len(emission.words)
        )
        return
    indices = range(left_out, emission.size)
    for _, line in groupby(indices, key=lambda index: emission.written(index).span.line):
        first, *others = line
        yield statement(emission.address + first, 1 + len(others), first, 1 + len(others))


class Aliases(Mapping[str, int]):
    """The aliases in force at one moment, the latest last. A copy for each would be quadratic."""

    def __init__(self, history: History, moment: int) -> None:
        self._history = history
        self._moment = moment

    def __getitem__(self, name: str) -> int:
        return self._in_force[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._in_force)

    def __len__(self) -> int:
        return len(self._in_force)

    def __repr__(self) -> str:
        return repr(self._in_force)

    @cached_property
    def _in_force(self) -> dict[str, int]:
        latest = sorted(
            (*definitions[count - 1], name)
            for name, definitions in self._history.items()
            if (count := bisect_left(definitions, (self._moment, 0)))
        )
        return {name: register for _, register, name in latest}


class Comments(Mapping[tuple[str, int], str]):
    def __init__(self, sources: list[Source]) -> None:
        self._sources = sources

    def __getitem__(self, line: tuple[str, int]) -> str:
        return self._all[line]

    def __iter__(self) -> Iterator[tuple[str, int]]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    @cached_property
    def _all(self) -> dict[tuple[str, int], str]:
        return {line: text for each in self._sources for line, text in comments_in(each).items()}
