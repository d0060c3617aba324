"""What a ROM's own bytes, its file's suffix and its load address say about its platform.

Only code that can be reached from the start counts as evidence, since data may look like anything.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from chip8.loading.guess.quirks import survives_trial
from chip8.machine.diagnosis import processor_of
from chip8.machine.platforms import COSMAC, DREAM_6800, PLATFORMS, XO_CHIP, Platform
from octo.disassembler import RomImage, reachable
from octo.opcodes import ORIGIN, Effect, Flow, decode, effects_of, flow_of, matches

# Each of these has all the instructions of those before it.
_SMALLEST_FIRST = [PLATFORMS[name] for name in ("chip8", "schip", "xochip", "xochip16")]
_SMALLEST, _LARGEST = _SMALLEST_FIRST[0], _SMALLEST_FIRST[-1]
_BY_ORIGIN = {each.origin: each for each in PLATFORMS.values() if each.origin != ORIGIN}
_BY_SUFFIX = {each.model.suffix: each for each in PLATFORMS.values() if each.model.suffix}

_TWO_PAGE_HEADER = b"\x12\x60\x01\x7a"
_STRAY_JUMP = -4  # A jump that lands in the ROM scores only 1, since chance often gives that.


class Guess(NamedTuple):
    platform: Platform
    reason: str
    code: Mapping[int, int]  # The word at each reachable address.

    @property
    def is_certain(self) -> bool:
        """A particular old computer has one speed and one set of quirks. The others have many."""
        return self.platform not in _SMALLEST_FIRST

    def lacked_by(self, other: Platform) -> str | None:
        """What the program needs that the other platform lacks, if anything."""
        mine = self.platform
        if other.origin != mine.origin or (mine.counts_cycles and not other.counts_cycles):
            return self.reason
        for address, word in self.code.items():
            opcode = decode(word, mine.extensions)
            if opcode and mine.has(opcode.extension) and not other.has(opcode.extension):
                return self.reason if mine.is_variant else _opcode_at(address, word)
        return None


def guess_platform(rom: bytes, suffix: str, origin: int | None = None) -> Guess:
    """A particular machine if there are signs of one, or else the smallest platform that will do.

    `origin` is the load address, if the file states one.
    """
    if found := _particular_machine(rom, suffix, origin) or _dream_6800(rom):
        platform, reason = found
        return Guess(platform, reason, reachable(rom, platform.origin, platform.extensions))
    code = reachable(rom, ORIGIN, _LARGEST.extensions)
    if need := _need_for_a_vip(rom, code):
        return Guess(COSMAC, need, code)
    needs = _needs(rom, suffix, code)
    return Guess(*max(needs, key=lambda need: _SMALLEST_FIRST.index(need[0])), code)


def larger_guess(rom: bytes, platform: Platform, address: int, word: int) -> Guess | None:
    """The smallest platform that has an instruction which this one faulted on, if any has."""
    row, code = decode(word, _LARGEST.extensions), reachable(rom, ORIGIN, _LARGEST.extensions)
    if not 0 <= address - ORIGIN < len(rom):
        return None
    reason = f"{_opcode_at(address, word)}, met while running"
    for variant in PLATFORMS.values():
        if variant.is_shown_by(word) and variant.extensions > platform.extensions:
            return Guess(variant, reason, code)
    if not row:
        return None
    if Effect.RUNS_MACHINE_CODE in row.effects:
        fits = platform.extensions == COSMAC.extensions and len(rom) <= COSMAC.capacity
        return Guess(COSMAC, reason, code) if fits and _processor(rom, word) == "cdp1802" else None
    larger = next(each for each in _SMALLEST_FIRST if each.has(row.extension))
    return Guess(larger, reason, code) if larger.extensions > platform.extensions else None


def calls_a_6800(rom: bytes) -> bool:
    """Whether most of the machine code that the program calls is for the DREAM 6800's processor."""
    calls = set(_machine_code_calls(reachable(rom, ORIGIN, DREAM_6800.extensions)))
    processors = [_processor(rom, address) for address in calls]
    return processors.count("mc6800") > processors.count("cdp1802")


def _processor(rom: bytes, address: int) -> str | None:
    """The one that the first telling bytes of the routine at this address belong to."""
    is_known = address >= ORIGIN and not rom.startswith(_TWO_PAGE_HEADER)
    return processor_of(rom[address - ORIGIN :]) if is_known else None


def _particular_machine(rom: bytes, suffix: str, origin: int | None) -> tuple[Platform, str] | None:
    if origin in _BY_ORIGIN:
        return _BY_ORIGIN[origin], f"load address 0x{origin:03X}"
    if (named := _BY_SUFFIX.get(suffix)) and named not in _SMALLEST_FIRST:
        return named, f"extension {suffix}"
    for platform in (each for each in PLATFORMS.values() if each.model.signs):
        for address, word in reachable(rom, platform.origin, platform.extensions).items():
            if platform.is_shown_by(word):
                return platform, _opcode_at(address, word)
    if origin:
        return None
    scores = {each: _fit(rom, each) for each in _BY_ORIGIN.values() if len(rom) <= each.capacity}
    best = max(scores, key=scores.__getitem__, default=None)
    if best and scores[best] > 0 and scores[best] > _fit(rom, _SMALLEST):
        return best, f"jumps that fit a start at 0x{best.origin:03X}"
    return None


def _fit(rom: bytes, platform: Platform) -> int:
    """A score for how well the jumps and calls suit the platform's origin."""
    image = RomImage(rom, platform.origin, platform.extensions)
    code = reachable(rom, platform.origin, platform.extensions)
    steps = list(filter(None, map(image.instruction, code)))
    # If a ROM is moved by only one page, most of its jumps still land inside it. So for such a
    # platform the jumps count only together with one of its own opcodes.
    has_own_opcode = any(step.opcode.extension == platform.instruction_set for step in steps)
    if platform.origin == ORIGIN + 0x100 and not has_own_opcode:
        return 0
    jumps = (step for step in steps if step.opcode.flow in (Flow.JUMP, Flow.CALL))
    return sum(1 if jump.target in image.addresses else _STRAY_JUMP for jump in jumps)


def _dream_6800(rom: bytes) -> tuple[Platform, str] | None:
    """Its signs are machine code for its processor, and a 0000 with more code after it.

    Other programs fill such a word in as they run, so a trial must show that this one does not.
    """
    dream = DREAM_6800
    code = reachable(rom, ORIGIN, dream.extensions) if len(rom) <= dream.capacity else {}
    if not (_machine_code_calls(code) and _has_all(dream, code)):
        return None
    if calls_a_6800(rom):
        return dream, "machine code for a 6800"
    zeros = [address for address, word in code.items() if word == 0]
    going_on = (at for at, word in code.items() if flow_of(word, dream.extensions) is Flow.NEXT)
    if not zeros or any(at + 2 not in code for at in going_on) or survives_trial(rom, _SMALLEST):
        return None
    return (dream, _opcode_at(zeros[0], 0)) if survives_trial(rom, dream) else None


def _need_for_a_vip(rom: bytes, code: Mapping[int, int]) -> str | None:
    if rom.startswith(_TWO_PAGE_HEADER):
        return "a header for two-page hires"
    calls = _machine_code_calls(code) if len(rom) <= COSMAC.capacity else []
    return f"machine code at 0x{calls[0]:03X}" if calls and _has_all(COSMAC, code) else None


def _machine_code_calls(code: Mapping[int, int]) -> list[int]:
    """Each 0NNN, and also 0000."""
    return [word for word in code.values() if Effect.RUNS_MACHINE_CODE in effects_of(word)]


def _has_all(platform: Platform, code: Mapping[int, int]) -> bool:
    rows = filter(None, (decode(word, platform.extensions) for word in code.values()))
    return all(platform.has(row.extension) for row in rows)


def _needs(rom: bytes, suffix: str, code: Mapping[int, int]) -> Iterator[tuple[Platform, str]]:
    """Each piece of evidence, with the smallest platform that it allows."""
    yield _SMALLEST, "default"
    if suffix in _BY_SUFFIX:
        yield _BY_SUFFIX[suffix], f"extension {suffix}"
    for address, word in code.items():
        if opcode := decode(word, _LARGEST.extensions):
            able = (each for each in _SMALLEST_FIRST if each.has(opcode.extension))
            if matches("DXY0", word):
                able = (each for each in _SMALLEST_FIRST if each.lores_big_sprite != "nothing")
            yield next(able), _opcode_at(address, word)
    if ORIGIN + len(rom) > _SMALLEST.memory_size:
        yield XO_CHIP, f"size of {len(rom):,} bytes"


def _opcode_at(address: int, word: int) -> str:
    return f"opcode {word:04X} at 0x{address:03X}"
