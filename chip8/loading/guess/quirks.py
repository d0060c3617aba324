"""Which quirks a ROM needs, judged by its reachable code and by a short trial run."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from chip8.machine.platforms import PLATFORMS, Platform
from octo.opcodes import Flow, decode

_LOAD, _SAVE, _SPRITE = "FX65", "FX55", "DXYN"
_SHIFTS = ("8XY6", "8XYE")
_NEW_I = ("ANNN", "FX1E", "FX29", "FX30")

_IPF = 200
_FRAMES = 2048


class _Sign(NamedTuple):
    value: object  # What it suggests for the field.
    reason: str


# The HP-48 brought in both quirks, so a program mostly has both or neither.
_GOES_WITH_SHIFTS: dict[object, _Sign] = {
    True: _Sign("0", "shifts in place, as on SUPER-CHIP"),
    False: _Sign("x+1", "shifts read vY, as on the VIP and in Octo"),
}


def infer_quirks(code: Mapping[int, int]) -> Iterator[tuple[str, object, str]]:
    """The name, value and evidence of each quirk that the reachable code shows signs of."""
    signs_of_i = list(_signs_of_i(code))
    if shifting := _sign_of_shifts(code):
        yield "shifts_in_place", *shifting
        signs_of_i.append(_GOES_WITH_SHIFTS[shifting.value])
    stays = [sign for sign in signs_of_i if sign.value == "0"]
    advances = [sign for sign in signs_of_i if sign.value != "0"]
    if len(stays) != len(advances):
        yield "load_store_advance", *max(stays, advances, key=len)[0]


def _sign_of_shifts(code: Mapping[int, int]) -> _Sign | None:
    """An assembler for a machine that shifts in place has no use for Y, and always writes the same.

    That is 0 for most, and 5 for one from the HP-48's time.
    """
    shifts = {address: word for address, word in code.items() if _pattern(word) in _SHIFTS}
    address = next((address for address, word in shifts.items() if _x(word) != _y(word)), None)
    if address is None:
        return None  # Then the quirk changes nothing.
    example = f"{shifts[address]:04X} at 0x{address:03X}"
    xs, ys = set(map(_x, shifts.values())), set(map(_y, shifts.values()))
    if len(ys) > 1:
        return _Sign(False, f"shifts name a second register, as {example}")
    if ys == {0} or len(xs - ys) > 1:
        return _Sign(True, f"every shift has Y = {min(ys):X}, as {example}")
    return None


def _signs_of_i(code: Mapping[int, int]) -> Iterator[_Sign]:
    for address, word in code.items():
        if (first := _pattern(word)) not in (_LOAD, _SAVE):
            continue
        later = _next_use_of_i(code, address)
        second, place = _pattern(later), f"at 0x{address:03X}"
        if first == second:
            yield _Sign("x+1", f"two {'loads' if first == _LOAD else 'saves'} in a row {place}")
        elif (first, second) == (_LOAD, _SAVE) and later == code[address + 2]:
            # To write unchanged registers back to where they came from would do nothing.
            yield _Sign("x+1", f"a load, then at once a save, {place}")
        elif (first, second) == (_LOAD, _SAVE) and _x(word) == _x(later):
            yield _Sign("0", f"a load, then a save of the same registers, {place}")
        elif (first, second) == (_SAVE, _SPRITE):
            yield _Sign("0", f"a save, then a sprite, {place}")


def _next_use_of_i(code: Mapping[int, int], start: int) -> int:
    """The next word that reads or sets `i`, or 0 if the code goes elsewhere first."""
    address, is_conditional = start + 2, False
    while address in code:
        word = code[address]
        opcode = decode(word)
        if _pattern(word) in (_LOAD, _SAVE, _SPRITE, "FX33", "0NNN", *_NEW_I):
            return word
        if not opcode or not (opcode.flow in (Flow.NEXT, Flow.SKIP) or is_conditional):
            break
        address, is_conditional = address + 2, opcode.flow is Flow.SKIP
    return 0


def _pattern(word: int) -> str:
    opcode = decode(word)
    return opcode.pattern if opcode else ""


def _x(word: int) -> int:
    return word >> 8 & 0xF


def _y(word: int) -> int:
    return word >> 4 & 0xF


def needs_octos_quirks(rom: bytes, platform: Platform) -> bool:
    """Does a SUPER-CHIP program crash there, and play on under Octo's rules?"""
    return not _plays_on(rom, platform) and _plays_on(rom, PLATFORMS["xochip"])


def _plays_on(rom: bytes, platform: Platform) -> bool:
    """Running into empty memory counts as a crash. Leaking calls does not."""
    from chip8.machine.robot import Demo  # It brings NumPy, which `chip8 asm` must not load.

    platform = replace(
        platform, ipf=_IPF, zero_halts=False, full_stack_drops_oldest=True, max_rom_size=len(rom)
    )
    if len(rom) > platform.capacity:
        return False
    demo = Demo(rom, platform, first_key_frame=0)
    demo.play(_FRAMES)
    return not demo.fault
