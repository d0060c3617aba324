"""`chip8 size`: where a program's bytes go."""

import click

from chip8.cli.arguments import files_and_games, source_options
from chip8.cli.asm.product import free_memory, spare
from chip8.loading.files import assembler_options, named_platform
from chip8.loading.files.finding import read_raw
from chip8.machine.platforms import PLATFORMS
from octo.assembler import open_project
from octo.assembler.sizes import Section, Sizes, measure
from octo.cartridge import read_cartridge
from octo.errors import InputError
from octo.program import KIT
from octo.text import count_of, printable

Row = tuple[int, str]  # A number of bytes, and what they belong to.


@click.command("size")
@click.argument("file", shell_complete=files_and_games)
@click.option(
    "--platform",
    type=click.Choice(list(PLATFORMS), case_sensitive=False),
    help="Measure against this platform's memory.",
)
@source_options
@click.option(
    "--top",
    type=click.IntRange(1),
    default=15,
    metavar="N",
    help="Rows in each table.",
    show_default=True,
)
def command(file: str, platform: str | None, defines: tuple[str, ...], top: int) -> None:
    """Show a source's bytes by file and by label, and the room that is left.

    It also works on a program that does not fit, and says by how much.
    """
    raw = read_raw(file)
    data, carried = raw.data, None
    if raw.kind == "cartridge":
        source, carried = read_cartridge(raw.data, raw.name)
        data = source.encode("utf-8-sig", errors="replace")
    elif raw.kind != "source":
        raise InputError(f"{raw.name}: this is not a source; `chip8 disasm` makes one")
    on_disk = raw.kind == "source" and not raw.inner_name
    project = open_project(data, raw.name, raw.path if on_disk else None)
    sizes = measure(project, defines=defines, **assembler_options(raw, platform, None, carried))

    target = named_platform(raw, platform, None, carried or project.options)
    room = spare(*free_memory(sizes.origin, sizes.size, target))
    lines = [f"{raw.name}: {count_of(sizes.size, 'byte')}, {room}", _low_memory(sizes)]
    files = [(size, name) for name, size in sizes.files.items()]
    files.append((sizes.size - sizes.files.total(), "(gaps that :org leaves)"))
    unused = [_row(each) for each in sizes.sections if not each.is_used]
    lines += _table("By file", files, top)
    lines += _table("By label", list(map(_row, sizes.sections)), top)
    lines += _table("Nothing refers to these by name", unused, top)
    click.echo(printable("\n".join(lines).replace(str(KIT), "kit")))  # As an `:include` names it.


def _low_memory(sizes: Sizes) -> str:
    """Jumps, calls and `i :=` have 12 bits for an address, however large the memory is."""
    address, name = sizes.farthest_label
    ends = [(sizes.code_end, f"the code ends at 0x{sizes.code_end - 1:X}")]
    ends.append((address + 1, f"'{name}' is at 0x{address:X}, and is used without `long`"))
    end, reason = max(ends, key=lambda each: each[0])
    return f"{spare(0x1000 - end, 'below 0x1000')}: {reason}"


def _row(section: Section) -> Row:
    label = section.label
    name = f"{label.value:<24} {label.span.location}" if label else "(before the first label)"
    return section.size, f"0x{section.address:04X}  {name}"


def _table(title: str, rows: list[Row], top: int) -> list[str]:
    rows = sorted((row for row in rows if row[0]), key=lambda row: -row[0])
    if len(rows) > top + 1:
        rows[top:] = [(sum(size for size, _ in rows[top:]), f"({len(rows) - top:,} more)")]
    return ["", title, *(f"{size:8,}  {text}" for size, text in rows)] if rows else []
