"""What a ROM's own bytes, its file's name and its load address say about its platform."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from chip8.loading.files import Input
from chip8.machine.platforms import PLATFORMS, Platform
from octo.disassembler import RomImage, reachable
from octo.opcodes import ORIGIN, Flow, decode

_SMALLEST_FIRST = ("chip8", "schip", "xochip", "xochip16")
_BY_ORIGIN = {PLATFORMS[name].origin: name for name in ("chip8x", "eti660")}
_BY_SUFFIX = {".sc8": "schip", ".xo8": "xochip"}
_NOT_RUN = {".mc8": "MEGA-CHIP", ".ch10": "CHIP-10", ".c8e": "CHIP-8E"}

_TWO_PAGE_HEADER = b"\x12\x60\x01\x7a"
_MEGA_CHIP_ON = 0x0011
_STRAY_JUMP = -4  # Against 1 for a jump that lands in the ROM, which chance alone often gives.


class Guess(NamedTuple):
    platform: Platform
    reason: str
    code: Mapping[int, int]  # The word at each reachable address.

    def lacked_by(self, other: Platform) -> str | None:
        """What the program needs that this guess has, and the other platform has not."""
        mine = self.platform
        if other.origin != mine.origin or (mine.counts_cycles and not other.counts_cycles):
            return self.reason
        for address, word in self.code.items():
            opcode = decode(word, mine.extensions)
            if opcode and mine.has(opcode.extension) and not other.has(opcode.extension):
                return _opcode_at(address, word)
        return None


def guess_platform(input: Input) -> Guess:
    """A machine that loads elsewhere, a VIP for machine code, or the smallest that will do."""
    rom, suffix = input.rom, input.raw.filename.suffix.lower()
    if found := _loading_elsewhere(input, suffix):
        platform, reason = found
        return Guess(platform, reason, reachable(rom, platform.origin, platform.extensions))
    code = reachable(rom, ORIGIN, PLATFORMS[_SMALLEST_FIRST[-1]].extensions)
    if need := _need_for_a_vip(rom, code):
        return Guess(PLATFORMS["cosmac"], need, code)
    needs = _needs(rom, suffix, code)
    name, reason = max(needs, key=lambda need: _SMALLEST_FIRST.index(need[0]))
    return Guess(PLATFORMS[name], reason, code)


def machine_not_run(input: Input, code: Mapping[int, int]) -> str | None:
    """The machine that a ROM is for, if it can be recognised as one that we lack."""
    if name := _NOT_RUN.get(input.raw.filename.suffix.lower()):
        return name
    if _MEGA_CHIP_ON.to_bytes(2) not in input.rom:
        return None
    # No platform of ours has this word, so it stands just beyond the reachable code.
    image = RomImage(input.rom)
    steps = filter(None, map(image.instruction, code))
    beyond = {ORIGIN, *(address for step in steps for address in image.successors(step))}
    return "MEGA-CHIP" if _MEGA_CHIP_ON in map(image.word, beyond) else None


def _loading_elsewhere(input: Input, suffix: str) -> tuple[Platform, str] | None:
    if input.origin:
        name = _BY_ORIGIN.get(input.origin)
        return (PLATFORMS[name], f"load address 0x{input.origin:03X}") if name else None
    if suffix == ".c8x":
        return PLATFORMS["chip8x"], f"extension {suffix}"
    others = [PLATFORMS[name] for name in _BY_ORIGIN.values()]
    scores = {other: _fit(input.rom, other) for other in others if len(input.rom) <= other.capacity}
    best = max(scores, key=scores.__getitem__, default=None)
    if best and scores[best] > 0 and scores[best] > _fit(input.rom, PLATFORMS["chip8"]):
        return best, f"jumps that fit a start at 0x{best.origin:03X}"
    return None


def _fit(rom: bytes, platform: Platform) -> int:
    """How well the jumps and calls suit the platform's origin."""
    image = RomImage(rom, platform.origin, platform.extensions)
    code = reachable(rom, platform.origin, platform.extensions)
    steps = list(filter(None, map(image.instruction, code)))
    # One page further on, most jumps still land in the ROM. So they alone prove little.
    if platform.has("chip8x") and not any(step.opcode.extension == "chip8x" for step in steps):
        return 0
    jumps = (step for step in steps if step.opcode.flow in (Flow.JUMP, Flow.CALL))
    return sum(1 if jump.target in image.addresses else _STRAY_JUMP for jump in jumps)


def _need_for_a_vip(rom: bytes, code: Mapping[int, int]) -> str | None:
    if rom.startswith(_TWO_PAGE_HEADER):
        return "a header for two-page hires"
    opcodes = {address: opcode for address, word in code.items() if (opcode := decode(word))}
    vip = PLATFORMS["cosmac"]
    if len(rom) > vip.capacity or not all(vip.has(row.extension) for row in opcodes.values()):
        return None
    calls = (code[address] for address, opcode in opcodes.items() if opcode.pattern == "0NNN")
    return next((f"machine code at 0x{word:03X}" for word in calls), None)


def _needs(rom: bytes, suffix: str, code: Mapping[int, int]) -> Iterator[tuple[str, str]]:
    yield "chip8", "default"
    if suffix in _BY_SUFFIX:
        yield _BY_SUFFIX[suffix], f"extension {suffix}"
    for address, word in code.items():
        if opcode := decode(word, PLATFORMS[_SMALLEST_FIRST[-1]].extensions):
            is_big_sprite = opcode.pattern == "DXYN" and word & 0xF == 0
            wanted = "schip10" if is_big_sprite else opcode.extension
            name = next(name for name in _SMALLEST_FIRST if PLATFORMS[name].has(wanted))
            yield name, _opcode_at(address, word)
    if ORIGIN + len(rom) > PLATFORMS["chip8"].memory_size:
        yield "xochip", f"size of {len(rom):,} bytes"


def _opcode_at(address: int, word: int) -> str:
    return f"opcode {word:04X} at 0x{address:03X}"
