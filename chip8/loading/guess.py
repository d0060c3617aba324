"""What a ROM's own bytes say about its platform."""

from collections.abc import Iterator

from chip8.loading.inputs import Input
from chip8.loading.layers import Layer
from chip8.machine.platforms import PLATFORMS
from octo.disassembler import reachable
from octo.opcodes import decode

_SMALLEST_FIRST = ("chip8", "schip", "xochip")
_EXTENSIONS = {".sc8": "schip", ".xo8": "xochip"}


def guess_platform(input: Input) -> Layer:
    """The smallest platform that the extension, the reachable opcodes and the size all allow."""
    name, origin = max(_needs(input), key=lambda need: _SMALLEST_FIRST.index(need[0]))
    if len(input.rom) > PLATFORMS[name].capacity:
        name, origin = "xochip", f"size of {len(input.rom):,} bytes"
    return Layer(origin, name)


def _needs(input: Input) -> Iterator[tuple[str, str]]:
    yield "chip8", "default"
    if input.path and (extension := input.path.suffix.lower()) in _EXTENSIONS:
        yield _EXTENSIONS[extension], f"extension {extension}"
    for address, word in sorted(reachable(input.rom).items()):
        if opcode := decode(word):
            big_sprite = word & 0xF00F == 0xD000
            wanted = "schip10" if big_sprite else opcode.extension
            name = next(name for name in _SMALLEST_FIRST if PLATFORMS[name].has(wanted))
            yield name, f"opcode {word:04X} at 0x{address:03X}"
