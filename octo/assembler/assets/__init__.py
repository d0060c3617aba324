"""What `:include` makes of files that are not Octo: pictures, tunes, samples and maps.

Each becomes bytes under labels that are named after the file.
"""

from typing import NamedTuple

from octo.assembler.assets import maps, sounds
from octo.assembler.source import Source, Span

Block = tuple[str | None, bytes]  # Included data, with its label.


class Asset(NamedTuple):
    blocks: list[Block]
    constants: dict[str, int]


def is_tune(name: str) -> bool:
    """Assembled alone, a tune becomes a program that plays it."""
    return name.lower().endswith(".mml")


def tune(source: Source, label: str) -> Asset:
    from octo.assembler.assets import tunes  # Its imports would add 5% to every `asm` run.

    return Asset([(label, b"".join(sounds.encode(*tunes.read_tune(source))))], {})


def sample(data: bytes, label: str, span: Span) -> Asset:
    """The patterns have a label of their own, for a program that plays them without the kit."""
    step = sounds.read_sample(data, span)
    steps, patterns = sounds.encode([step])
    constants = {f"{label}-frames": step.frames, f"{label}-pitch": step.pitch}
    return Asset([(label, steps), (f"{label}-patterns", patterns)], constants)


def tile_map(source: Source, label: str) -> Asset:
    width, height, cells = maps.read_map(source)
    constants = {f"{label}-width": width, f"{label}-height": height, f"{label}-cells": len(cells)}
    return Asset([(label, cells)], constants)


TEXT_READERS = {".mml": tune, ".csv": tile_map}
