"""Whether a real COSMAC VIP would run a program: learnt by reading it, and by playing it."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from chip8.loading.files import Input
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import PLATFORMS, Platform
from octo.disassembler import RomImage, reachable
from octo.opcodes import ORIGIN, decode

GAMES, FRAMES = 3, 1200  # Each trial is so many games of twenty seconds, with random keys.
KEY_FRAMES = 8  # A key is held so long, and then none is.
MOST_INSTRUCTIONS = 500_000  # In one game, for programs that work very hard.
RESERVED = 0x160  # At the top of memory: the stack, the registers and the display.
SPARE_STACK = slice(0xEA0, 0xEB7)  # Written only by a thirteenth call.
PATCHED_BYTES = (0x7E, 0xAC)  # `cosmac` looks here for patches to the interpreter.
SMALL_MEMORY, LARGE_MEMORY = 0x800, 0x1000

# Quirks that no opcode gives away, and what a program needs if the VIP's value changes its picture.
_HIDDEN_QUIRKS = {
    "sprites_wrap": "sprites that wrap round the screen's edges, where a VIP cuts them off",
    "logic_clears_vf": "vF to outlast |=, &= and ^=, which clear it on a VIP",
    "result_overwrites_flag": "a result in vF to overwrite the flag, which wins on a VIP",
}


class Verdict(NamedTuple):
    obstacle: str = ""  # A clause, such as "it needs SUPER-CHIP". Empty if a VIP runs it.
    kilobytes: int = 0  # Of the smallest VIP that does.


def vip_capacity(origin: int) -> int:
    """The bytes that fit below the stack and the display of the largest VIP."""
    return LARGE_MEMORY - RESERVED - origin


def code_of(input: Input, platform: Platform) -> dict[int, int]:
    """The opcodes, by address, that control flow reaches or that a source spells out."""
    image = RomImage(input.rom, platform.origin)
    statements = input.program.statements if input.program else ()
    written = {each.address: image.word(each.address) for each in statements if each.is_code}
    return {**reachable(input.rom, platform.origin), **written}


def try_on_vip(
    rom: bytes, platform: Platform, code: Mapping[int, int], padding: int = 0
) -> Verdict:
    """`platform` is the one that it was written for, and `code` has its opcodes by address.

    `padding` counts the zeros that are loaded after it, as from a tape.
    """
    vip = PLATFORMS["chip8x" if platform.has("chip8x") else "cosmac"]
    # A program that was written for a VIP may use its memory as it likes.
    is_native = platform.counts_cycles or platform.name == "vip"
    obstacles = chain(
        _seen_in_code(rom, platform, vip, code, is_native),
        _seen_in_play(rom + bytes(padding), platform, vip, is_native),
    )
    if obstacle := next(obstacles, ""):
        return Verdict(obstacle)
    return Verdict(kilobytes=2 if _fits_small_memory(rom, vip, code) else 4)


def _seen_in_code(
    rom: bytes, platform: Platform, vip: Platform, code: Mapping[int, int], is_native: bool
) -> Iterator[str]:
    if platform.origin != vip.origin:
        yield f"it loads at {platform.origin:04X}, and a VIP's programs at {vip.origin:04X}"
    for address, word in code.items():
        if not (opcode := decode(word, platform.extensions)):
            continue
        if not vip.has(opcode.extension):
            yield f"it has the instruction {word:04X} at {address:04X}, which a VIP lacks"
        elif _runs_otherwise(opcode.pattern, word, platform, vip):
            yield f"a VIP does not run its {word:04X} at {address:04X} as {platform.name} does"
        elif opcode.pattern == "ANNN" and word & 0xFFF >= LARGE_MEMORY - RESERVED and not is_native:
            yield f"it keeps data at {word & 0xFFF:04X}, among a VIP's stack and display"
    if len(rom) > (room := vip_capacity(vip.origin)):
        yield f"it has {len(rom):,} bytes, and a VIP has room for {room:,}"


def _runs_otherwise(pattern: str, word: int, platform: Platform, vip: Platform) -> bool:
    x, y = word >> 8 & 0xF, word >> 4 & 0xF
    match pattern:
        case "8XY6" | "8XYE":
            return platform.shifts_in_place and x != y
        case "FX55" | "FX65":
            return platform.load_store_advance != vip.load_store_advance
        case "DXYN":
            return word & 0xF == 0 and platform.lores_big_sprite != vip.lores_big_sprite
        case "BNNN":
            return platform.jump_adds_vx and x != 0
    return False


def _seen_in_play(rom: bytes, platform: Platform, vip: Platform, is_native: bool) -> Iterator[str]:
    if Machine(rom, vip).hires:
        yield "it needs an interpreter that is already patched for 64 rows"
    for seed in range(GAMES):
        yield from _seen_on_vip(rom, platform, vip, is_native, seed)
        if not is_native:
            yield from _seen_at_home(rom, platform, seed)
        for field, need in _HIDDEN_QUIRKS.items():
            if getattr(platform, field) != getattr(vip, field):
                changed = replace(platform, **{field: getattr(vip, field)})
                twins = (Machine(rom, each, seed=seed) for each in (platform, changed))
                if not _play(seed, *twins).is_alike:
                    yield f"it needs {need}"


def _seen_on_vip(
    rom: bytes, platform: Platform, vip: Platform, is_native: bool, seed: int
) -> Iterator[str]:
    machine, cold = Machine(rom, vip, seed=seed), Machine(rom, vip, seed=seed)
    fresh = bytes(machine.memory)
    dice = random.Random(seed)
    cold.v[:], cold.i = dice.randbytes(16), dice.randrange(LARGE_MEMORY)
    is_alike, fault = _play(seed, machine, cold)

    if machine.memory[SPARE_STACK] != fresh[SPARE_STACK] and not platform.counts_cycles:
        yield "its calls nest more than twelve deep, and overflow a VIP's stack"
    if fault:
        yield f"it stops on a VIP: {fault}"
    if machine.memory[:ORIGIN] != fresh[:ORIGIN] and not is_native:
        yield "it writes below 0200, over a VIP's interpreter"
    if not is_alike:
        yield "it expects its registers to start at 0, and a VIP leaves them as they were"
    if _shows_rubbish(rom, vip, seed, range(vip.origin + len(rom), LARGE_MEMORY - RESERVED)):
        yield "it expects zeros after its last byte, and a VIP does not clear its memory"
    if not is_native and _shows_rubbish(rom, vip, seed, range(ORIGIN)):
        yield "it reads below 0200, where a VIP has its interpreter"


def _shows_rubbish(rom: bytes, vip: Platform, seed: int, addresses: range) -> bool:
    """Whether the picture depends on what these addresses hold at the start."""
    clean, dirty = Machine(rom, vip, seed=seed), Machine(rom, vip, seed=seed)
    dice = random.Random(seed)
    for address in addresses:
        # Programs of the time use the few bytes of the interpreter that `cosmac` has.
        if not clean.memory[address] and address not in PATCHED_BYTES:
            dirty.memory[address] = dice.randrange(256)
    return not _play(seed, clean, dirty).is_alike


def _seen_at_home(rom: bytes, platform: Platform, seed: int) -> Iterator[str]:
    """On its own platform, where the top of memory is all its own."""
    machine = Machine(rom, platform, seed=seed)
    _play(seed, machine)
    if len(used := np.flatnonzero(machine.memory[LARGE_MEMORY - RESERVED :])):
        yield f"it keeps data at {LARGE_MEMORY - RESERVED + used[0]:04X}, past a VIP's free memory"


def _fits_small_memory(rom: bytes, vip: Platform, code: Mapping[int, int]) -> bool:
    top = SMALL_MEMORY - RESERVED
    pointers = (word & 0xFFF for word in code.values() if word >> 12 == 0xA)
    if max(vip.origin + len(rom) - 1, *pointers, 0) >= top:
        return False
    for seed in range(GAMES):
        large = Machine(rom, vip, seed=seed)
        small = Machine(rom, replace(vip, memory_size=SMALL_MEMORY), seed=seed)
        if not _play(seed, large, small).is_alike or any(large.memory[top : SPARE_STACK.start]):
            return False
    return True


class _Outcome(NamedTuple):
    is_alike: bool  # The machines always showed the same picture.
    fault: MachineError | None  # Of the first.


def _play(seed: int, first: Machine, *others: Machine) -> _Outcome:
    dice = random.Random(seed)
    for turn in range(FRAMES // KEY_FRAMES // 2):
        key, has_ended = dice.randrange(16), _has_ended(first)
        for action in (Machine.press, Machine.release):
            for machine in (first, *others):
                action(machine, key)
                try:
                    machine.run_frames(KEY_FRAMES)
                except MachineError as fault:
                    return _Outcome(True, fault) if machine is first else _Outcome(False, None)
            # At first, a hires program shows its registers as pixels.
            if turn and not all(np.array_equal(first.screen, other.screen) for other in others):
                return _Outcome(False, None)
        if (turn and has_ended) or first.instructions > MOST_INSTRUCTIONS:
            break
    return _Outcome(True, None)


def _has_ended(machine: Machine) -> bool:
    """Many programs end in a jump to itself."""
    word = int.from_bytes(machine.memory[machine.pc : machine.pc + 2])
    return machine.halted or word == 0x1000 + machine.pc
