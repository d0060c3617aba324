"""Which quirks a ROM needs, judged by its reachable code and by a short trial run."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from chip8.machine.platforms import Platform
from chip8.machine.quirks import QUIRKS
from octo.opcodes import Effect, Flow, effects_of, flow_of, matches, operands

_USES_I = Effect.SETS_I | Effect.ADDS_TO_I | Effect.READS | Effect.STORES | Effect.RUNS_MACHINE_CODE
_TRIAL_IPF, _TRIAL_FRAMES = 200, 2048


class Sign(NamedTuple):
    """Something in the code that suggests a value for a quirk."""

    value: object
    evidence: str


def infer_quirks(code: Mapping[int, int]) -> dict[str, Sign]:
    """The quirks that there are signs of. `code` has the word at each reachable address."""
    found, signs_of_i = {}, list(_signs_of_i(code))
    if shifting := _sign_of_shifts(code):
        found["shifts_in_place"] = shifting
        # The HP-48 brought in both quirks, so a program mostly has both or neither.
        signs_of_i.append(
            Sign("0", "shifts in place, as on SUPER-CHIP")
            if shifting.value
            else Sign("x+1", "shifts read vY, as on the VIP and in Octo")
        )
    stays = [sign for sign in signs_of_i if sign.value == "0"]
    advances = [sign for sign in signs_of_i if sign.value != "0"]
    if len(stays) != len(advances):
        found["load_store_advance"] = max(stays, advances, key=len)[0]
    return found


def _sign_of_shifts(code: Mapping[int, int]) -> Sign | None:
    """An assembler for a machine that shifts in place has no use for Y, so it always writes the
    same digit there. That is 0 for most, and 5 for one from the HP-48's time.
    """
    quirk = QUIRKS["shifts_in_place"]
    shifts = {at: operands(word) for at, word in code.items() if quirk.applies_to(word)}
    address = next((address for address, shift in shifts.items() if shift.x != shift.y), None)
    if address is None:
        return None  # Then the quirk changes nothing.
    example = f"{code[address]:04X} at 0x{address:03X}"
    xs, ys = {shift.x for shift in shifts.values()}, {shift.y for shift in shifts.values()}
    if len(ys) > 1:
        return Sign(False, f"shifts name a second register, as {example}")
    if ys == {0} or len(xs - ys) > 1:
        return Sign(True, f"every shift has Y = {min(ys):X}, as {example}")
    return None


def _signs_of_i(code: Mapping[int, int]) -> Iterator[Sign]:
    """What follows a `load` or a `save` shows where its author expected `i` to be."""
    for address, word in code.items():
        if not QUIRKS["load_store_advance"].applies_to(word):
            continue
        later, place = _next_use_of_i(code, address), f"at 0x{address:03X}"
        loads, then_saves = matches("FX65", word), matches("FX55", later)
        if operands(word).nn == operands(later).nn and (then_saves or matches("FX65", later)):
            yield Sign("x+1", f"two {'loads' if loads else 'saves'} in a row {place}")
        elif then_saves and later == code[address + 2]:
            # To write unchanged registers back to where they came from would do nothing.
            yield Sign("x+1", f"a load, then at once a save, {place}")
        elif then_saves and operands(word).x == operands(later).x:
            yield Sign("0", f"a load, then a save of the same registers, {place}")
        elif not loads and Effect.DRAWS in effects_of(later):
            yield Sign("0", f"a save, then a sprite, {place}")


def _next_use_of_i(code: Mapping[int, int], start: int) -> int:
    """The next word that reads or sets `i`, or 0 if the code goes elsewhere first."""
    address, is_conditional = start + 2, False
    while address in code:
        word = code[address]
        if effects_of(word) & _USES_I:
            return word
        if not (flow_of(word) in (Flow.NEXT, Flow.SKIP) or is_conditional):
            break
        address, is_conditional = address + 2, flow_of(word) is Flow.SKIP
    return 0


def survives_trial(rom: bytes, platform: Platform) -> bool:
    """Let the robot play. Running into empty memory counts as a crash; leaking calls does not."""
    from chip8.machine.robot import Demo  # It brings NumPy, which `chip8 asm` must not load.

    platform = replace(platform, ipf=_TRIAL_IPF, max_rom_size=len(rom))
    if len(rom) > platform.capacity:
        return False
    demo = Demo(rom, replace(platform, zero_halts=False, full_stack_drops_oldest=True), 0)
    demo.play(_TRIAL_FRAMES)
    return not demo.fault
