"""Describes the name, the statement and the sprite under the cursor."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from lsprotocol import types

from octo.assembler.assets import SpriteLayout
from octo.assembler.memory import Emission
from octo.assembler.words import Word
from octo.opcodes import EXTENSION_TITLES, Effect, explain, operands, spell
from octo.server.analysis import MAX_VALUES, Analysis, Occurrence
from octo.server.view import Cursor, View
from octo.text import count_of, printable

_MARKDOWN = r"(?s)(```+)\w*\n(.*?)\n\1|\*\*(\w+)\*\*|`([^`]+)`"  # A block, bold, or code.
_MOST_SHOWN = 8  # Instructions of a macro call.
_MOST_ROWS = 16
_SHADES = ["· ", "██", "░░", "▓▓"]  # By colour. More than two planes are shown as hex digits.

QuirkNotes = Callable[[int], Iterable[str]]  # How platforms differ on an opcode, a line each.


def hover(quirk_notes: QuirkNotes, view: View, params: types.HoverParams) -> types.Hover | None:
    cursor = view.cursor(params)
    text = "\n\n".join([*_about_name(cursor), *_about_bytes(cursor, quirk_notes)])
    kind = types.MarkupKind.Markdown
    if kind not in (view.client_supports("hover.content_format") or ()):
        kind, text = types.MarkupKind.PlainText, re.sub(_MARKDOWN, r"\2\3\4", text)
    return types.Hover(types.MarkupContent(kind, text)) if text else None


def value_text(*names: Occurrence) -> str:
    texts = [*dict.fromkeys(_spell(name.kind, value) for name in names for value in name.values)]
    return ", ".join(texts[:MAX_VALUES]) + ", ..." * (len(texts) >= MAX_VALUES)


def _spell(kind: str, value: float) -> str:
    if kind == "constant":
        is_whole = value % 1 == 0 and 10 <= value < 2**32
        return f"{int(value)} (0x{int(value):02X})" if is_whole else f"{value:.10g}"
    return f"v{int(value):X}" if kind == "alias" else f"0x{int(value):03X}"


def _about_name(cursor: Cursor) -> Iterator[str]:
    analysis, names = cursor.analysis, [each for each in cursor.names if each.definition]
    if not names or not (definition := names[0].definition):
        return
    name = names[0]
    yield _verbatim(with_comment(analysis.texts[definition.path], definition.start), "octo")
    shown = value_text(*(each for each in names if each.symbol == name.symbol))
    link = {"label": "at", "constant": "with the value", "alias": "for"}.get(name.kind)
    yield f"{name.kind.capitalize()} {link} {shown}" if shown else name.kind.capitalize()
    if name.kind == "label" and name.values:
        yield from _picture(analysis, int(name.values[0]))


def with_comment(text: str, offset: int) -> list[str]:
    """The line that holds an offset, below the comment that leads up to it."""
    *above, start = text[:offset].split("\n")
    comment = list(takewhile(lambda line: line.lstrip().startswith("#"), reversed(above)))
    lines = [*comment[::-1][:_MOST_ROWS], start + text[offset:].partition("\n")[0]]
    return [line.strip()[:120] for line in lines]


def _about_bytes(cursor: Cursor, quirk_notes: QuirkNotes) -> Iterator[str]:
    analysis, emissions = cursor.analysis, cursor.analysis.assembly.memory.emissions

    def is_here(word: Word) -> bool:
        start, end = word.passage.bounds[word.position]
        return start <= cursor.offset <= end and cursor.touches(analysis.place(word.span))

    calls = {call for each in emissions for call in each.calls}
    if here := [call for call in calls if is_here(call.call)]:
        call = max(here, key=lambda each: each.floor)
        inside = [each for each in emissions if call in each.calls]
        rows = [row for each in inside[: _MOST_SHOWN + 1] for row in _rows(analysis, each)]
        yield f"This call assembles to {count_of(sum(each.size for each in inside), 'byte')}:"
        yield _verbatim(rows[:_MOST_SHOWN] + ["..."] * (len(rows) > _MOST_SHOWN))
        return
    for emission in emissions:
        if is_here(emission.written(0)) or any(map(is_here, emission.words)):
            if emission.kind == "code":
                yield _verbatim(_rows(analysis, emission))
                yield from _meanings(analysis, emission, quirk_notes)
            elif not cursor.names:
                index = next((at for at, word in enumerate(emission.words) if is_here(word)), 0)
                offset = index if emission.kind == "numbers" else 0
                yield from _about_data(analysis, emission.address + offset)
            return


def _about_data(analysis: Analysis, address: int) -> Iterator[str]:
    byte = analysis.assembly.memory.bytes[address]
    yield f"{byte} = 0x{byte:02X} = 0b{byte:08b}, at 0x{address:03X}"
    labels = analysis.assembly.names.labels.values()
    start = max((label for label in labels if label <= address), default=0)
    yield from _picture(analysis, start if address - start < 2 * _MOST_ROWS else address)


def _rows(analysis: Analysis, emission: Emission) -> list[str]:
    memory = analysis.assembly.memory.bytes
    data = memory[emission.address : emission.address + emission.size]
    return [
        f"{at:04X}  {memory[at : at + opcode.size].hex(' ', 2).upper():9}  {spell(word, following)}"
        for at, word, following, opcode in analysis.instructions(emission)
    ] or [f"{emission.address:04X}  {data[:8].hex(' ').upper()}{' ...' * (len(data) > 8)}"]


def _meanings(analysis: Analysis, emission: Emission, quirk_notes: QuirkNotes) -> Iterator[str]:
    for _, word, following, opcode in analysis.instructions(emission):
        needs = f" Needs {EXTENSION_TITLES[opcode.extension]}." * (opcode.extension != "chip8")
        yield f"**{opcode.pattern}** {explain(word, following)}{needs}"
        yield from quirk_notes(word)


def _picture(analysis: Analysis, start: int) -> Iterator[str]:
    """The data from an address to the next label, drawn in text if it may be a sprite."""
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
        return
    data = memory.bytes[start : start + min(size, layout.size)]
    yield _verbatim(list(_pixel_rows(data, layout)))
    if size > len(data):
        yield f"The first {len(data)} of {size:,} bytes."
    if layout.planes == 2:
        yield "██ is the first plane, ░░ the second, and ▓▓ both."
    elif layout.planes > 2:
        yield f"Each digit is a colour in {layout.planes} planes."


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
            return SpriteLayout(layout.bytes_across, _MOST_ROWS, 1)
    return SpriteLayout(2 if size == 32 else 1, _MOST_ROWS, 1)


def _pixel_rows(data: bytearray, layout: SpriteLayout) -> Iterator[str]:
    across, height, planes = layout
    shades = _SHADES if planes <= 2 else ["· ", *(f"{color:X}" * 2 for color in range(1, 16))]
    for start in range(0, min(len(data), across * height), across)[: 4 * _MOST_ROWS]:
        rows = [data[at : at + across] for at in range(start, len(data), across * height)]
        bits = ["".join(f"{byte:08b}" for byte in row) for row in reversed(rows)]
        yield "".join(shades[int("".join(pixel), 2)] for pixel in zip(*bits, strict=True))


def _verbatim(lines: list[str], language: str = "") -> str:
    """A block of Markdown that no text inside it can close."""
    text = printable("\n".join(lines))
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}{language}\n{text}\n{fence}"
