"""What `chip8 asm` has made, on its way to a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chip8.loading.files import Input
from chip8.loading.files.finding import RawInput
from octo.opcodes import VARIANT_AT


class Product(NamedTuple):
    content: bytes
    warnings: Sequence[str] = ()
    advice: str = ""  # What to do with the file.
    option_files: Sequence[Path] = ()  # Inputs too, so never to be overwritten.
    vip_capacity: int | None = None  # For a file that only a VIP loads: the most that fits there.


def bare_rom(rom: bytes, origin: int | None, output: str) -> Product:
    """Such a file has no load address, so warn if it would be played from the wrong one."""
    if origin not in VARIANT_AT:
        return Product(rom)

    from chip8.loading.guess import guess_platform

    read_back = Input(RawInput(output, Path(output), rom), rom)
    if guess_platform(read_back).platform.origin == origin:
        return Product(rom)
    remedy = f"play it with --platform {VARIANT_AT[origin]}"
    return Product(rom, [f"nothing in this ROM shows that it loads at {origin:04X}; {remedy}"])


def for_sharing(product: Product, input: Input) -> Product:
    """A stranger's project can include any of the user's files, so say what it took from afar."""
    if not input.path:
        return product
    project, main = input.path.parent.resolve(), input.path.resolve()
    outsiders: dict[Path, list[str]] = {}
    for file in map(Path.resolve, input.files):
        if file != main and not file.is_relative_to(project):
            outsiders.setdefault(file.parent, []).append(file.name)
    warnings = [
        f"this export holds {', '.join(names)} from {folder}, outside the main file's folder"
        for folder, names in outsiders.items()
    ]
    return product._replace(warnings=[*warnings, *product.warnings])
