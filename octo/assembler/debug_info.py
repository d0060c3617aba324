"""Builds the `Program`. What only listings and the debugger ask for is worked out on first use."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import Any, TypeVar

from octo.assembler.assembly import Assembly
from octo.assembler.memory import Emission
from octo.assembler.names import KEY_CONSTANTS
from octo.assembler.preprocess.project import Project
from octo.assembler.words import comments_in
from octo.diagnostics import Diagnostic
from octo.program import Program, Statement

AliasHistory = dict[str, list[tuple[int, int]]]  # When each was defined, and as what.
Key = TypeVar("Key")
Item = TypeVar("Item")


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
            name: int(value) if value % 1 == 0 else float(value)
            for name, value in names.constants.items()
            if name not in KEY_CONSTANTS
        },
        aliases=dict(names.alias_history),
        breakpoints=assembly.directives.breakpoints,
        monitors=list(assembly.directives.monitors.values()),
        statements=LazyList(partial(_statements, emissions, names.alias_history, memory.origin)),
        comments=LazyDict(partial(comments_in, list(project.sources.values()))),
        sources={name: source.text for name, source in project.sources.items()},
        files=list(project.files),
        code_end=max(
            (each.address + each.size for each in emissions if each.kind == "code"),
            default=memory.origin,
        ),
        options=project.options,
        warnings=warnings,
        standalone_source=project.standalone_source,
    )


class LazyList(Sequence[Item]):
    def __init__(self, make: Callable[[], list[Item]]) -> None:
        self._make = make

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == list(other)

    @cached_property
    def _items(self) -> list[Item]:
        return self._make()


class LazyDict(Mapping[Key, Item]):
    def __init__(self, make: Callable[[], dict[Key, Item]]) -> None:
        self._make = make

    def __getitem__(self, key: Key) -> Item:
        return self._items[key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)

    @cached_property
    def _items(self) -> dict[Key, Item]:
        return self._make()


def _statements(
    emissions: list[Emission], alias_history: list[tuple[str, int]], origin: int
) -> list[Statement]:
    history: AliasHistory = {}
    for moment, (name, register) in enumerate(alias_history):
        history.setdefault(name, []).append((moment, register))
    moments = {emission.alias_count for emission in emissions}
    aliases = {moment: LazyDict(partial(_aliases_at, moment, history)) for moment in moments}
    return [
        statement
        for emission in sorted(emissions, key=lambda emission: emission.address)
        for statement in _statements_of(emission, aliases[emission.alias_count], origin)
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


def _aliases_at(moment: int, history: AliasHistory) -> dict[str, int]:
    """Those in force, the latest last. To make this for every moment would be quadratic."""
    latest = sorted(
        (*definitions[count - 1], name)
        for name, definitions in history.items()
        if (count := bisect_left(definitions, (moment, 0)))
    )
    return {name: register for _, register, name in latest}
