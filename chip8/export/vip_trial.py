"""Whether a real COSMAC VIP would run a program: learnt by reading it, and by playing it."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from chip8.loading.files import Input
from chip8.machine.comparison import Film, film
from chip8.machine.machine import Machine
from chip8.machine.platforms import COSMAC, PLATFORMS, Platform
from chip8.machine.quirks import QUIRKS
from chip8.machine.robot import Demo
from octo.disassembler import RomImage, reachable
from octo.opcodes import ORIGIN, decode, matches, operands

GAMES = 3  # The robot plays so many, of twenty seconds each.
PICTURES, FRAMES_APART = 120, 10
MOST_INSTRUCTIONS = 500_000  # In one game, for programs that work very hard.
RESERVED = 0x160  # At the top of memory: the stack, the registers and the display.
SPARE_STACK = slice(0xEA0, 0xEB7)  # Written only by a thirteenth call.
PATCHED_BYTES = (0x7E, 0xAC)  # `cosmac` looks here for patches to the interpreter.
SMALL_MEMORY, LARGE_MEMORY = 0x800, 0x1000
FREE_MEMORY_END = LARGE_MEMORY - RESERVED

# No opcode shows whether a program depends on these quirks.
_FOUND_BY_PLAYING = ("sprites_wrap", "logic_clears_vf", "result_overwrites_flag")

_demo = partial(Demo, first_key_frame=0)


class Verdict(NamedTuple):
    obstacle: str = ""  # A clause, such as "it needs SUPER-CHIP". Empty if a VIP runs it.
    kilobytes: int = 0  # Of the smallest VIP that does.


def vip_capacity(origin: int) -> int:
    """The bytes that fit below the stack and the display of the largest VIP."""
    return FREE_MEMORY_END - origin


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
    vips = (each for each in PLATFORMS.values() if each.counts_cycles)
    vip = next((each for each in vips if each.extensions == platform.extensions), COSMAC)
    # A program for a platform with the VIP's layout of memory may use that memory as it likes.
    is_native = platform.counts_cycles or platform.capacity == vip_capacity(platform.origin)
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
        elif opcode.pattern == "ANNN" and operands(word).nnn >= FREE_MEMORY_END and not is_native:
            yield f"it keeps data at {operands(word).nnn:04X}, among a VIP's stack and display"
    if len(rom) > (room := vip_capacity(vip.origin)):
        yield f"it has {len(rom):,} bytes, and a VIP has room for {room:,}"


def _runs_otherwise(pattern: str, word: int, platform: Platform, vip: Platform) -> bool:
    x, y, n, *_ = operands(word)
    match pattern:
        case "8XY6" | "8XYE":
            return platform.shifts_in_place and x != y
        case "FX55" | "FX65":
            return platform.load_store_advance != vip.load_store_advance
        case "DXYN":
            return n == 0 and platform.lores_big_sprite != vip.lores_big_sprite
        case "BNNN":
            return platform.jump_adds_vx and x != 0
    return False


def _seen_in_play(rom: bytes, platform: Platform, vip: Platform, is_native: bool) -> Iterator[str]:
    if Machine(rom, vip).hires:
        yield "it needs an interpreter that is already patched for 64 rows"
    for seed in range(GAMES):
        yield from _seen_on_vip(rom, platform, vip, is_native, seed)
        if not platform.counts_cycles:
            yield from _seen_on_own_platform(rom, platform, vip, is_native, seed)


def _seen_on_vip(
    rom: bytes, platform: Platform, vip: Platform, is_native: bool, seed: int
) -> Iterator[str]:
    clean, dice = _demo(rom, vip, seed=seed), random.Random(seed)
    fresh, memory = bytes(clean.machine.memory), clean.machine.memory
    expected = _film(clean)

    def shows_rubbish(addresses: range) -> bool:
        """Whether the picture depends on what these addresses hold at the start."""
        dirty = _demo(rom, vip, seed=seed)
        for address in addresses:
            # Programs of the time use the few bytes of the interpreter that `cosmac` has.
            if not fresh[address] and address not in PATCHED_BYTES:
                dirty.machine.memory[address] = dice.randrange(256)
        return not _film(dirty).looks_like(expected)

    if memory[SPARE_STACK] != fresh[SPARE_STACK] and not platform.counts_cycles:
        yield "its calls nest more than twelve deep, and overflow a VIP's stack"
    if expected.fault:
        yield f"it stops on a VIP: {expected.fault}"
    if memory[:ORIGIN] != fresh[:ORIGIN] and not is_native:
        yield "it writes below 0200, over a VIP's interpreter"
    cold = _demo(rom, vip, seed=seed)
    cold.machine.v[:], cold.machine.i = dice.randbytes(16), dice.randrange(LARGE_MEMORY)
    if not _film(cold).looks_like(expected):
        yield "it expects its registers to start at 0, and a VIP leaves them as they were"
    if shows_rubbish(range(vip.origin + len(rom), FREE_MEMORY_END)):
        yield "it expects zeros after its last byte, and a VIP does not clear its memory"
    if not is_native and shows_rubbish(range(ORIGIN)):
        yield "it reads below 0200, where a VIP has its interpreter"


def _seen_on_own_platform(
    rom: bytes, platform: Platform, vip: Platform, is_native: bool, seed: int
) -> Iterator[str]:
    demo = _demo(rom, platform, seed=seed)
    expected = _film(demo)
    if not is_native and len(used := np.flatnonzero(demo.machine.memory[FREE_MEMORY_END:])):
        yield f"it keeps data at {FREE_MEMORY_END + used[0]:04X}, past a VIP's free memory"
    for name in _FOUND_BY_PLAYING:
        own, vips = getattr(platform, name), getattr(vip, name)
        changed = replace(platform, **{name: vips})
        if own != vips and not _film(_demo(rom, changed, seed=seed)).looks_like(expected):
            effect = QUIRKS[name].effect
            yield f"it expects that {effect(own)}, but on a VIP {effect(vips)}"


def _fits_small_memory(rom: bytes, vip: Platform, code: Mapping[int, int]) -> bool:
    top = SMALL_MEMORY - RESERVED
    pointers = (operands(word).nnn for word in code.values() if matches("ANNN", word))
    if max(vip.origin + len(rom) - 1, *pointers, 0) >= top:
        return False
    for seed in range(GAMES):
        large = _demo(rom, vip, seed=seed)
        small = _demo(rom, replace(vip, memory_size=SMALL_MEMORY), seed=seed)
        is_alike = _film(large).looks_like(_film(small))
        if not is_alike or any(large.machine.memory[top : SPARE_STACK.start]):
            return False
    return True


def _film(demo: Demo) -> Film:
    demo.play(FRAMES_APART)  # At first, a hires program shows its registers as pixels.
    return film(demo, PICTURES, FRAMES_APART, MOST_INSTRUCTIONS)
