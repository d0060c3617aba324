"""A probe is a tiny program and the commands that run it, written as phrases between commas:

6105 8114          These instructions come next. Each is run, and the state is compared.
at 300 00EE        The same, from that address on.
then 7201 1300     These come next, but are left to later steps, or to be skipped.
300 holds F0 90    Data.
3 ticks, 3 frames  A frame is a step and a tick.
keys 0020, screen  The protocol's own commands.
"""

from typing import NamedTuple

from chip8.doctor.protocol import Answers, State
from chip8.doctor.reference import (
    Difference,
    Glyphs,
    adopt_choices,
    compare_screens,
    compare_states,
    crowded_glyphs,
    opcode_of,
    set_state,
    state_of,
    word_at,
)
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import Platform
from octo.opcodes import ORIGIN, operands


class Mismatch(NamedTuple):
    answer: int  # The number of the first that is wrong or absent.
    difference: Difference | None  # None if it is absent.


class Probe:
    def __init__(self, text: str) -> None:
        self.commands = ["state"]
        self.opcodes: set[str] = set()
        self.stories = ["load"]  # For each answer, what has happened until then,
        self.last_run = ["load"]  # and the opcode or the command that came last.
        self._memory: dict[int, int] = {}
        self.data = ""
        story, address = "", ORIGIN
        for phrase in text.split(", "):
            words, runs = phrase.split(), True
            match words:
                case [start, "holds", *data]:
                    self._place(int(start, 16), "".join(data))
                    self.data = f"memory at {start} holds {' '.join(data[:8])}" + " ..." * (
                        len(data) > 8
                    )
                    continue
                case ["at", start, *words]:
                    address, story = int(start, 16), f"{story}, at {start}"
                case ["then", *words]:
                    runs, story = False, f"{story} (then {' '.join(words)})"
                case ["screen"] | ["keys", _] | [_, "tick" | "ticks" | "frames"]:
                    story += f", {phrase}," * (phrase != "screen")
                    self._command(words, story)
                    continue
            for word in words:
                address = self._place(address, word)
                self.opcodes.add(opcode := opcode_of(int(word[:4], 16)))
                if runs:
                    story += f" {word}"
                    self.commands.append("step")
                    self._ask("state", story, opcode)
        if self.commands[-1] not in ("state", "screen"):
            self._ask("state", story, "tick")
        self.rom = bytearray(max(self._memory) + 1 - ORIGIN)
        for address, byte in self._memory.items():
            self.rom[address - ORIGIN] = byte

    def story(self, answer: int) -> str:
        return self.stories[answer].replace(",,", ",").strip(", ")

    def _place(self, address: int, digits: str) -> int:
        self._memory.update(enumerate(bytes.fromhex(digits), address))
        return address + len(digits) // 2

    def _command(self, words: list[str], story: str) -> None:
        if words[0] == "screen":
            self._ask("screen", story or "load", self.last_run[-1])
        elif words[0] == "keys":
            self.commands.append(" ".join(words))
        else:
            self.commands += (["step", "tick"] if words[1] == "frames" else ["tick"]) * int(
                words[0]
            )

    def _ask(self, question: str, story: str, last_run: str) -> None:
        self.commands.append(question)
        self.stories.append(story)
        self.last_run.append(last_run)


def replay(
    probe: Probe, answers: Answers, platform: Platform, tested: str, *, unwritten: bool = False
) -> Mismatch | None:
    """Run a probe on our machine, as far as the emulator's answers agree with it.

    If the `tested` opcode is to be `unwritten`, our machine passes over it too.
    """
    machine = Machine(bytes(probe.rom), platform, seed=0)
    glyphs: Glyphs = {}
    number, word, faulted = 0, 0, False
    for command in probe.commands:
        if command == "step" and not (machine.waiting or machine.halted or faulted):
            word = word_at(machine, machine.pc)
            if unwritten and opcode_of(word) == tested:
                machine.pc, word = machine.pc + 2, 0
            else:
                faulted = not _step(machine)
        elif command == "tick":
            machine.delay = max(machine.delay - 1, 0)
        elif command.startswith("keys"):
            for key in range(16):
                (machine.press if int(command[5:], 16) >> key & 1 else machine.release)(key)
        elif command in ("state", "screen"):
            if number == len(answers.given):  # An emulator may end where our machine has stopped.
                return None if faulted or machine.halted else Mismatch(number, None)
            seen = answers.given[number]
            if isinstance(seen, State):
                if number == 0:  # The registers start with anything on a COSMAC VIP.
                    set_state(machine, seen._replace(pc=ORIGIN))
                adopt_choices(machine, word, seen, glyphs)
                if opcode_of(word) != tested:
                    _adopt_side_effects(machine, opcode_of(word), seen)
                expected = _expected(machine, seen, word, faulted)
                difference = compare_states(expected, seen, word) or crowded_glyphs(word, glyphs)
            else:
                difference = compare_screens(machine.screen, seen, platform.has("xochip"))
            if difference:
                return Mismatch(number, difference)
            number += 1
    return None


def _step(machine: Machine) -> bool:
    """Returns whether the instruction ran."""
    delay = machine.delay
    try:
        machine.advance(1)
    except MachineError:
        return False
    if machine.waiting:  # That has ended our machine's frame, but only `tick` lets time pass.
        machine.delay = delay
    return True


def _adopt_side_effects(machine: Machine, opcode: str, seen: State) -> None:
    """A helping instruction's quirks and corner cases have checks of their own."""
    if opcode in ("FX55", "FX65"):
        machine.i = seen.i & 0xFFFF
    elif opcode == "DXYN":
        machine.v[0xF] = seen.v[0xF] & 0xFF


def _expected(machine: Machine, seen: State, word: int, faulted: bool) -> State:
    """A machine that waits or has stopped may rest on the instruction, or after it."""
    leeway = -2 if machine.waiting else 2 if faulted else 0
    state = state_of(machine)
    if machine.halted or seen.pc == machine.pc + leeway:
        state = state._replace(pc=seen.pc)
    if machine.waiting and seen.v[x := operands(word).x] in machine.keys:
        state = state.with_register(x, seen.v[x])  # A VIP stores the key when it goes down.
    return state
