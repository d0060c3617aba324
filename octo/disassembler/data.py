"""What a program does with the bytes that it points `i` at."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from octo.disassembler.flow import Instruction, RomImage
from octo.opcodes import Effect, matches, operands

LOOK_AHEAD = 60  # Instructions searched for the use of an address.
SHEET_SIZE = 1024  # The most bytes taken for sprites when `i += vx` chooses among them.
LARGEST_LIKELY_SPRITE = 256  # Up to this size, a block that starts with a sprite is all sprites.
_PIXELS = str.maketrans("01", ".#")
_KINDS = {  # By the handler of the instruction that uses the bytes.
    "set_pattern": "sound",
    "play_sample": "sound",
    "load_palette": "table",
    "save_decimal": "digits",
    "save": "buffer",
    "save_range": "buffer",
    "load": "table",
    "load_range": "table",
}
_BY_WEIGHT = ("table", "buffer", "digits", "sound", "sprite")


class Use(NamedTuple):
    kind: str  # One of _BY_WEIGHT.
    size: int = 0  # For a sprite, the most bytes that are drawn from here,
    row_size: int = 1  # the bytes in each row,
    height: int = 1  # and the rows in one sprite.


def pixels(row: bytes) -> str:
    """A sprite's row, with `#` for each lit pixel."""
    return f"{int.from_bytes(row):0{8 * len(row)}b}".translate(_PIXELS)


def find_uses(image: RomImage, code: Mapping[int, Instruction]) -> dict[int, Use]:
    """The most telling use of each address that is loaded into `i`."""
    masks = [operands(step.word).x for step in code.values() if matches("FX01", step.word)]
    planes = max(mask.bit_count() for mask in [1, *masks])
    if any(step.opcode.pattern == "0011" for step in code.values()):
        planes = 0  # Its sprites have a byte for each pixel, so they are not shown as bits.
    uses: dict[int, Use] = {}
    for step in code.values():
        if step.sets_i and step.target is not None and step.target in image.addresses:
            for use in _uses_after(step, image, code, planes):
                rivals = uses.get(step.target, use), use
                uses[step.target] = max(rivals, key=lambda u: (_BY_WEIGHT.index(u.kind), u.size))
    return uses


def _uses_after(
    load: Instruction, image: RomImage, code: Mapping[int, Instruction], planes: int
) -> Iterator[Use]:
    pending, seen = [(load.end, False)], set[int]()
    while pending and len(seen) < LOOK_AHEAD:
        address, indexed = pending.pop(0)
        if address in seen or (step := code.get(address)) is None:
            continue
        seen.add(address)
        handler, effects = step.opcode.handler, step.opcode.effects
        if Effect.DRAWS in effects:
            height = operands(step.word).n
            size = SHEET_SIZE if indexed and planes else (height or 32) * planes
            yield Use("sprite", size, 1 if height else 2, height or 16)
        if handler in _KINDS:
            yield Use(_KINDS[handler])
        elif Effect.SETS_I not in effects:
            indexed = indexed or Effect.ADDS_TO_I in effects
            pending += [(successor, indexed) for successor in image.successors(step)]
