"""Decides whether an emulator's answers to a probe are right, by running it on our machine."""

from collections.abc import Callable
from typing import Any

from chip8.doctor.checks import Check, Probe
from chip8.doctor.protocol import Answer, State, Symptom
from chip8.doctor.reference import Reference, compare_screens, compare_states, opcode_of
from chip8.machine.faults import MachineError
from chip8.machine.platforms import Platform
from octo.opcodes import operands

Mismatch = tuple[int, Symptom]  # The number of the first answer that is wrong, and how.

# For the checks that have more than one right answer. Each says what is wrong, if anything.
_JUDGES: dict[str, Callable[[list[Any], Platform], str]] = {
    "survives": lambda *_: "",
    "shows_something": lambda answers, _: "" if answers[-1].any() else "the digit is blank",
    "varies": lambda answers, _: (
        "v1 is the same every time" if len({state.v[1] for state in answers[1:]}) == 1 else ""
    ),
    "clears_or_not": lambda answers, platform: (
        f"the screen should {'be dark' if platform.mode_switch_clears else 'keep its pixels'}"
        if answers[-1].any() == platform.mode_switch_clears
        else ""
    ),
}


def first_mismatch(
    check: Check, probe: Probe, given: list[Answer], on: Platform
) -> Mismatch | None:
    if not check.judge:
        return _replay(probe, given, on, check.opcode)
    if isinstance(failure := given[-1], Symptom):
        return len(given) - 1, failure
    detail = _JUDGES[check.judge](given, on)
    return (len(given) - 1, Symptom("is wrong", detail)) if detail else None


def shows_no_effect(opcode: str, probe: Probe, answers: list[Answer], platform: Platform) -> bool:
    """Do the answers fit an emulator in which the opcode at most moves pc on?"""
    if not (mismatch := _replay(probe, answers, platform, opcode, unwritten=True)):
        return True
    last_two = [one for one in answers[mismatch[0] - 1 : mismatch[0] + 1] if isinstance(one, State)]
    return len(last_two) == 2 and last_two[0] == last_two[1]


def _replay(
    probe: Probe, answers: list[Answer], platform: Platform, tested: str, *, unwritten: bool = False
) -> Mismatch | None:
    """If the `tested` opcode is to be `unwritten`, our machine passes over it too."""
    ours = Reference(bytes(probe.rom), platform)
    number, word, faulted = 0, 0, False
    for command in probe.commands:
        if command == "step" and not (ours.waiting or ours.halted or faulted):
            word, delay = ours.word_at(ours.pc), ours.delay
            try:
                if unwritten and opcode_of(word) == tested:
                    ours.pc, word = ours.pc + 2, 0
                else:
                    ours.advance(1)
            except MachineError:
                faulted = True
            if ours.waiting:  # That has ended our machine's frame, but only `tick` lets time pass.
                ours.delay = delay
        elif command == "tick":
            ours.delay = max(ours.delay - 1, 0)
        elif command.startswith("keys"):
            ours.core.hold(int(command[5:], 16))
        elif command in ("state", "screen"):
            if isinstance(seen := answers[number], Symptom):
                # An emulator may end where our machine has stopped.
                return None if faulted or ours.halted else (number, seen)
            if isinstance(seen, State):
                if number == 0:  # The registers start with anything on a COSMAC VIP.
                    ours.i, ours.v[:] = seen.i, seen.v
                symptom = ours.adopt_choices(word, seen) or compare_states(
                    _expected(ours, seen, word, tested, faulted), seen, word
                )
            else:
                symptom = compare_screens(ours.screen, seen, platform.has("xochip"))
            if symptom:
                return number, symptom
            number += 1
    return None


def _expected(ours: Reference, seen: State, word: int, tested: str, faulted: bool) -> State:
    # A helping instruction's quirks and corner cases have checks of their own.
    if opcode_of(word) in {"FX55", "FX65"} - {tested}:
        ours.i = seen.i
    elif opcode_of(word) == "DXYN" != tested:
        ours.v[0xF] = seen.v[0xF]
    state = ours.state()
    # A machine that waits or has stopped may rest on the instruction, or after it.
    if ours.halted or seen.pc - state.pc == (-2 if ours.waiting else 2 if faulted else None):
        state = state._replace(pc=seen.pc)
    if ours.waiting and seen.v[x := operands(word).x] in ours.keys:
        state = state.with_register(x, seen.v[x])  # A VIP stores the key when it goes down.
    return state
