"""What `chip8 asm` has made, on its way to a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chip8.loading.inputs import Input


class Product(NamedTuple):
    content: bytes
    warnings: Sequence[str] = ()
    advice: str = ""  # What to do with the file.
    option_files: Sequence[Path] = ()  # Inputs too, so never to be overwritten.


def for_sharing(product: Product, input: Input) -> Product:
    """A stranger's project can include any of the user's files, so say what it took from afar."""
    if not input.path:
        return product
    folder, main = input.path.parent.resolve(), input.path.resolve()
    files = (file.resolve() for file in input.files)
    outsiders = [
        f"this export holds {file}, from outside the project's folder"
        for file in files
        if file != main and not file.is_relative_to(folder)
    ]
    return product._replace(warnings=[*outsiders, *product.warnings])
