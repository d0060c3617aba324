"""A probe is a tiny program and the commands that run it, written as phrases between commas:

6105 8114          These instructions come next. Each is run, and the state is compared.
at 300 00EE        The same, from that address on.
then 7201 1300     These come next, but are left to later steps, or to be skipped.
300 holds F0 90    Data.
3 ticks, 3 frames  A frame is a step and a tick.
keys 0020, screen  The protocol's own commands.
"""

from typing import NamedTuple

from chip8.doctor.protocol import Answer, State, Symptom
from chip8.doctor.reference import Reference, compare_screens, compare_states, opcode_of
from chip8.machine.faults import MachineError
from chip8.machine.platforms import Platform
from octo.opcodes import ORIGIN, operands

Mismatch = tuple[int, Symptom]  # The number of the first answer that is wrong, and how.


class Question(NamedTuple):
    story: str  # What has happened until then.
    opcode: str  # The instruction that ran just before it, if one did.


class Probe:
    def __init__(self, text: str) -> None:
        self.commands = ["state"]
        self.questions = [Question("load", "")]
        self.needs = {"load"}  # The opcodes and the commands that must work.
        self.rom = bytearray()
        self.data = ""  # A sentence about its data.
        story, address = "", ORIGIN
        for phrase in text.split(", "):
            match words := phrase.split():
                case [start, "holds", *data]:
                    self._place(int(start, 16), "".join(data))
                    self.data = f"memory at {start} holds {' '.join(data[:8])}"
                    self.data += " ..." if data[8:] else ""
                case ["then", *words]:
                    address = self._place(address, "".join(words))
                    self.needs |= {opcode_of(int(word[:4], 16)) for word in words}
                    story += f" ({phrase})"
                case ["screen"]:
                    self._ask(["screen"], story or "load", self.questions[-1].opcode)
                case ["keys", _]:
                    self.commands.append(phrase)
                    story += f", {phrase},"
                case [count, "tick" | "ticks" | "frames" as unit]:
                    self.commands += int(count) * ["step", "tick"][unit != "frames" :]
                    story += f", {phrase},"
                case _:
                    if words[:1] == ["at"]:
                        _, start, *words = words
                        address, story = int(start, 16), f"{story}, at {start}"
                    for word in words:
                        address, story = self._place(address, word), f"{story} {word}"
                        self._ask(["step", "state"], story, opcode_of(int(word[:4], 16)))
        if self.commands[-1] not in ("state", "screen"):
            self._ask(["state"], story, "")
        self.needs |= {question.opcode for question in self.questions} - {""}
        self.needs |= {command.split()[0] for command in self.commands} & {"screen", "keys"}
        if "step" in self.commands:
            self.needs.add("6XNN")  # That it passes shows that opcodes are fetched and decoded.

    def _place(self, address: int, digits: str) -> int:
        end = address + len(digits) // 2
        self.rom = self.rom.ljust(end - ORIGIN, b"\0")
        self.rom[address - ORIGIN : end - ORIGIN] = bytes.fromhex(digits)
        return end

    def _ask(self, commands: list[str], story: str, opcode: str) -> None:
        self.commands += commands
        self.questions.append(Question(story.replace(",,", ",").strip(", "), opcode))


def replay(
    probe: Probe, answers: list[Answer], platform: Platform, tested: str, *, unwritten: bool = False
) -> Mismatch | None:
    """Run a probe on our machine, as far as the emulator's answers agree with it.

    If the `tested` opcode is to be `unwritten`, our machine passes over it too.
    """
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
            for key in range(16):
                (ours.press if int(command[5:], 16) >> key & 1 else ours.release)(key)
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
