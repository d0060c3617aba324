"""What `chip8 asm` has made, and what it says about that: to a person, or as JSON to an editor."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

import octo
from chip8.cli.output import messages_in_color, say
from chip8.loading.files import Input
from chip8.machine.platforms import Platform
from octo.errors import Diagnostic
from octo.opcodes import ORIGIN, VARIANT_AT
from octo.text import count_of

JSON_VERSION = 1


class Product(NamedTuple):
    content: bytes
    warnings: Sequence[str] = ()
    advice: str = ""  # What is in the file, or what to do with it.
    option_files: Sequence[Path] = ()  # Inputs too, so never to be overwritten.
    options: Mapping[str, object] = {}  # Settings that it cannot hold, to be written beside it.
    vip_capacity: int | None = None  # For a file that only a VIP loads: the most that fits there.


def bare_rom(rom: bytes, origin: int | None, output: str) -> Product:
    """Such a file has no load address, so warn if it would be played from the wrong one."""
    if origin not in VARIANT_AT:
        return Product(rom)

    from chip8.loading.guess import guess_platform

    if guess_platform(rom, Path(output).suffix.lower()).platform.origin == origin:
        return Product(rom)
    remedy = f"play it with --platform {VARIANT_AT[origin]}"
    return Product(rom, [f"nothing in this ROM shows that it loads at {origin:04X}; {remedy}"])


def outside_files(input: Input, option_files: Sequence[Path] = ()) -> list[str]:
    """A stranger's project can include any of the user's files, so warn of those from elsewhere."""
    if not input.path:
        return []
    main = input.path.resolve()
    folders = input.path.parent.resolve(), Path(octo.__file__).resolve().parent  # And our library.
    outsiders: dict[Path, list[str]] = {}
    for file in map(Path.resolve, [*input.files, *option_files]):
        if file != main and not any(map(file.is_relative_to, folders)):
            outsiders.setdefault(file.parent, []).append(file.name)
    return [
        f"this output holds {', '.join(names)} from {folder}, outside the main file's folder"
        for folder, names in outsiders.items()
    ]


def warn_of_outside_files(input: Input, option_files: Sequence[Path] = ()) -> None:
    for warning in outside_files(input, option_files):
        say(f"warning: {warning}")


class Room(NamedTuple):
    size: int
    free: int
    where: str
    code_free: int | None  # Jumps and calls only reach 0xFFF, however large the memory is.
    is_whole_file: bool  # Or else the size is not the file's.

    def __str__(self) -> str:
        summary = f"{count_of(self.size, 'byte')}, {spare(self.free, self.where)}"
        if not self.is_whole_file:
            summary = f"holds a program of {summary}"
        if self.code_free is None or self.code_free == self.free:
            return summary
        if self.code_free < 0:
            return f"{summary}, but its code ends {count_of(-self.code_free, 'byte')} past 0xFFF"
        return f"{summary}, {self.code_free:,} of them for code below 0x1000"


def spare(free: int, where: str) -> str:
    if free < 0:
        return f"{-free:,} more than fit {where.replace('of ', 'in ')}"
    return f"{free:,} free {where}"


def free_memory(origin: int, size: int, platform: Platform | None) -> tuple[int, str]:
    """With no platform named, a ROM is measured against the smaller memory that holds it."""
    if platform:
        return platform.capacity - size, f"on {platform.name}"
    memory = 0x1000 if origin + size <= 0x1000 else 0x10000
    return memory - origin - size, f"of {memory // 1024}K"


def room_left(input: Input, product: Product, platform: Platform | None) -> Room:
    size = len(input.rom)
    free, where = free_memory(input.origin or ORIGIN, size, platform)
    if product.vip_capacity is not None:
        free, where = product.vip_capacity - size, "on a VIP"
    code_free = min(free, 0x1000 - input.program.code_end) if input.program else None
    return Room(size, free, where, code_free, is_whole_file=product.content == input.rom)


def print_success(
    output: str, room: Room | None, diagnostics: Sequence[Diagnostic], warnings: Sequence[str]
) -> None:
    for diagnostic in diagnostics:
        click.echo(diagnostic.render(color=messages_in_color()), err=True, nl=False)
    for warning in warnings:
        say(f"warning: {warning}")
    summary = str(room or "the cartridge's source")
    say(summary if output == "-" else f"{output}: {summary}")


def print_json(output: str | None, room: Room | None, diagnostics: Sequence[Diagnostic]) -> None:
    report = {
        "version": JSON_VERSION,
        "ok": output is not None,
        "output": output,
        "size": room and room.size,
        "free": room and room.free,
        "code_free": room and room.code_free,
        "diagnostics": [diagnostic.to_json() for diagnostic in diagnostics],
    }
    click.echo(json.dumps(report))
