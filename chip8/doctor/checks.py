"""Reads checks.toml. A check is a list of probes, and a probe is a tiny program with the commands
that run it. It is written as phrases between commas:

6105 8114          These instructions come next. Each is run, and the state is compared.
at 300 00EE        The same, from that address on.
then 7201 1300     These come next, but are left to later steps, or to be skipped.
300 holds F0 90    Data.
3 ticks, 3 frames  A frame is a step and a tick.
keys 0020, screen  The protocol's own commands.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from chip8.doctor.reference import opcode_of
from octo.opcodes import ORIGIN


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


class Check(NamedTuple):
    opcode: str
    probes: list[Probe]
    when: str = ""
    cause: str = ""  # The usual one.
    quirk: str = ""  # Each value of this that a platform has is right.
    extension: str = "chip8"  # Only the platforms with this count for the quirk.
    again: bool = False  # Run the first programs again, to see if they disturb vF, v0 or i.
    corner: bool = False  # No other probe comes near this case, so they may still use the opcode.
    survey: bool = False  # No program should do this. It may show the quirk, but never a bug.
    warning: str = ""  # If it fails, that is a common habit that gets this warning, and no bug.
    judge: str = ""  # One of the judges in replay.py, to decide in place of our machine.


@cache
def all_checks() -> list[Check]:
    table = tomllib.loads((files(__package__) / "checks.toml").read_text(encoding="utf-8"))
    checks = []
    for entry in table["check"]:
        lines = entry.pop("programs")
        programs = [program for line in lines for program in _expand(line, table["names"])]
        programs = list(dict.fromkeys(programs))
        if entry.get("again"):
            setups = ("6F55", "6055", "A123")
            programs[3:3] = [f"{setup} {program}" for setup in setups for program in programs[:3]]
        for opcode in entry.pop("opcodes").split():
            probes = [Probe(_fill_in(program, opcode)) for program in programs]
            checks.append(Check(opcode, probes, **entry))
    return checks


def _expand(text: str, names: dict[str, str]) -> list[str]:
    if not (braces := re.search(r"\{([^{}]*)\}", text)):
        return [text]
    options = names.get(braces[1], braces[1]).split("|")
    return [done for option in options for done in _expand(text.replace(braces[0], option), names)]


def _fill_in(program: str, opcode: str) -> str:
    word = re.sub("[XYN]", "{}", opcode)
    return re.sub(r"<(\w*)>", lambda digits: word.format(*digits[1]), program)
