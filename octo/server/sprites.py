"""Finds out whether some data is a sprite, and draws it in text."""

from collections.abc import Iterator

from octo.assembler.assets import SpriteLayout
from octo.assembler.memory import Emission
from octo.opcodes import Effect, operands
from octo.server.analysis import Analysis

MOST_ROWS = 16
_SHADES = ["· ", "██", "░░", "▓▓"]  # By colour. More than two planes are shown as hex digits.


def draw_sprite(analysis: Analysis, start: int) -> tuple[list[str], str]:
    """The data from an address to the next label, as rows and a caption. Both may be empty."""
    memory, labels = analysis.assembly.memory, analysis.assembly.names.labels
    limit, end = min((at for at in labels.values() if at > start), default=0x10000), start
    asset = None
    for each in sorted(memory.emissions, key=lambda each: each.address):
        if each.address <= end < each.address + each.size and _may_be_art(analysis, each):
            if end == start:
                asset = analysis.project.assets.get(each.word_at(start).passage)
                first = each.address
            end = min(each.address + each.size, limit)
    size = end - start
    if not asset:
        layout = _layout_by_use(analysis, start, size) if size else None
    elif layout := asset.layout:  # Each plane has a label, so go back to the sprite's first.
        start -= (start - labels.get(asset.blocks[0][0] or "", first)) % layout.size
        size = max(size, layout.size)
    if not layout:
        return [], ""
    data = memory.bytes[start : start + min(size, layout.size)]
    caption = f"The first {len(data)} of {size:,} bytes." if size > len(data) else ""
    if layout.planes == 2:
        caption += " ██ is the first plane, ░░ the second, and ▓▓ both."
    elif layout.planes > 2:
        caption += f" Each digit is a colour in {layout.planes} planes."
    return list(_rows(data, layout)), caption.strip()


def _may_be_art(analysis: Analysis, emission: Emission) -> bool:
    is_string = any(
        each.call.value in analysis.assembly.macros.string_modes for each in emission.calls
    )
    return emission.kind != "code" and not is_string and emission.words[0].value != ":pointer"


def _layout_by_use(analysis: Analysis, address: int, size: int) -> SpriteLayout | None:
    """Go by the first `sprite` or `audio` after an `i :=` of this address in the source."""
    steps = list(analysis.instructions(*analysis.assembly.memory.emissions))
    # `main` often comes last, and selects the planes for the routines above it.
    planes = next((operands(word).x for _, word, _, row in steps if row.pattern == "FX01"), 1)
    index = None
    for _, word, following, opcode in steps:
        if opcode.pattern == "FX01":
            planes = operands(word).x
        elif Effect.SETS_I in opcode.effects:
            index = opcode.target(word, following)
        elif index == address and Effect.SOUNDS | Effect.READS in opcode.effects:
            return None
        elif index == address and Effect.DRAWS in opcode.effects:
            height = operands(word).n
            layout = SpriteLayout(1 if height else 2, height or 16, planes.bit_count())
            if layout.planes > 1 and layout.size <= size:
                return layout
            return SpriteLayout(layout.bytes_across, MOST_ROWS, 1)
    return SpriteLayout(2 if size == 32 else 1, MOST_ROWS, 1)


def _rows(data: bytearray, layout: SpriteLayout) -> Iterator[str]:
    across, height, planes = layout
    shades = _SHADES if planes <= 2 else ["· ", *(f"{color:X}" * 2 for color in range(1, 16))]
    for start in range(0, min(len(data), across * height), across)[: 4 * MOST_ROWS]:
        rows = [data[at : at + across] for at in range(start, len(data), across * height)]
        bits = ["".join(f"{byte:08b}" for byte in row) for row in reversed(rows)]
        yield "".join(shades[int("".join(pixel), 2)] for pixel in zip(*bits, strict=True))
