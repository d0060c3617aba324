"""What debuggers and listings learn from an assembly: the `Program`, and its names as CSV."""

import csv
from collections.abc import Iterator
from functools import partial
from io import StringIO
from itertools import groupby

from octo.assembler.assembly import Assembly
from octo.assembler.memory import Emission, truncate
from octo.assembler.names import KEY_CONSTANTS, UNPACK_ALIASES
from octo.assembler.preprocess.project import Project
from octo.assembler.words import comments_in
from octo.errors import Diagnostic
from octo.program import AliasHistory, Program, Statement
from octo.text import printable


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
        labels_in_directives=names.labels_in_directives,
        constants={
            name: int(value) if value % 1 == 0 else float(value)
            for name, value in names.constants.items()
            if name not in KEY_CONSTANTS
        },
        aliases=dict(names.alias_history),
        breakpoints=assembly.directives.breakpoints,
        monitors=list(assembly.directives.monitors.values()),
        find_statements=partial(_statements, emissions, names.alias_history, memory.origin),
        find_comments=partial(comments_in, list(project.sources.values())),
        sources={name: source.text for name, source in project.sources.items()},
        files=project.files,
        asset_files=project.asset_files,
        code_end=max(
            (each.address + each.size for each in emissions if each.kind == "code"),
            default=memory.origin,
        ),
        options=project.options,
        warnings=warnings,
        standalone_source=project.standalone_source,
    )


def _statements(emissions: list[Emission], aliases: AliasHistory, origin: int) -> list[Statement]:
    in_order = sorted(emissions, key=lambda emission: emission.address)
    return [each for emission in in_order for each in _statements_of(emission, aliases, origin)]


def _statements_of(emission: Emission, aliases: AliasHistory, origin: int) -> Iterator[Statement]:
    call_site = emission.calls[-1].call.span.location if emission.expansion else None

    def statement(address: int, size: int, first: int, count: int) -> Statement:
        text = " ".join([word.spelling for word in emission.words[first : first + count]])
        location = emission.written(first).span.location
        is_code, count = emission.kind == "code", emission.alias_count
        return Statement(address, size, is_code, text, location, call_site, aliases, count)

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


def symbols_csv(program: Program) -> str:
    """In the columns that c-octo writes: type, name and value."""
    text = StringIO()
    rows = ("type", "name", "value"), *_rows(program)
    csv.writer(text, lineterminator="\n").writerows(map(_as_plain_text, row) for row in rows)
    return text.getvalue()


def _rows(program: Program) -> Iterator[tuple[str, str | int, str | int]]:
    for address, name in sorted(program.breakpoints.items()):
        yield "breakpoint", name, address
    for name, value in {**program.labels, **program.constants}.items():
        yield "constant", name, truncate(value)
    for name, register in {**UNPACK_ALIASES, **program.aliases}.items():
        yield "alias", name, register
    for monitor in program.monitors:
        is_address = monitor.name == f"0x{monitor.start:X}"
        yield (
            "monitor",
            monitor.start if is_address else monitor.name,
            monitor.format or monitor.length,
        )


def _as_plain_text(cell: str | int) -> str | int:
    """A terminal obeys escape codes, and a spreadsheet runs `=cmd` unless an apostrophe leads."""
    if isinstance(cell, int):
        return cell
    risky = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return printable(f"'{cell}" if risky else cell)
