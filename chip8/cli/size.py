"""`chip8 size`: where a program's bytes go."""

from collections.abc import Iterable

import click

from chip8.cli.arguments import file_argument, platform_option, source_options, top_option
from chip8.cli.asm.product import free_memory, spare
from chip8.loading.files import named_platform, read_input
from octo.program import KIT, Program
from octo.sizes import Section, bytes_by_file, farthest_short_label, sections, unused
from octo.text import count_of, printable

Row = tuple[int, str]  # A number of bytes, and what they belong to.


@click.command("size")
@file_argument
@platform_option(help="Measure against this platform's memory.")
@source_options
@top_option
def command(file: str, platform: str | None, defines: tuple[str, ...], top: int) -> None:
    """Show where a source's bytes go, and the room left.

    It also works on a program that does not fit, and says by how much.
    """
    input = read_input(file, platform=platform, defines=defines, may_overflow=True)
    program = input.assembled()
    size, target = len(program.rom), named_platform(input.raw, platform, None, input.options)
    room = spare(*free_memory(program.origin, size, target))
    lines = [f"{input.name}: {count_of(size, 'byte')}, {room}", _low_memory(program)]
    by_file, by_label = bytes_by_file(program), sections(program)
    by_file["(gaps that :org leaves)"] = size - by_file.total()
    lines += _table("By file", [(size, name) for name, size in by_file.items()], top)
    lines += _table("By label", map(_row, by_label), top)
    lines += _table("Nothing refers to these by name", map(_row, unused(program, by_label)), top)
    click.echo(printable("\n".join(lines).replace(str(KIT), "kit")))  # As an `:include` names it.


def _low_memory(program: Program) -> str:
    """Jumps, calls and `i :=` have 12 bits for an address, however large the memory is."""
    last, name = farthest_short_label(program)
    reason = f"'{name}' is at 0x{last:X}, and is used without `long`"
    if last < program.code_end:
        last, reason = program.code_end - 1, f"the code ends at 0x{program.code_end - 1:X}"
    return f"{spare(0xFFF - last, 'below 0x1000')}: {reason}"


def _row(section: Section) -> Row:
    name = section.label or "(before the first label)"
    return section.size, f"0x{section.address:04X}  {name:<24} {section.location}"


def _table(title: str, rows: Iterable[Row], top: int) -> list[str]:
    rows = sorted((row for row in rows if row[0]), key=lambda row: -row[0])
    if len(rows) > top + 1:
        rows[top:] = [(sum(size for size, _ in rows[top:]), f"({len(rows) - top:,} more)")]
    return ["", title, *(f"{size:8,}  {text}" for size, text in rows)] if rows else []
