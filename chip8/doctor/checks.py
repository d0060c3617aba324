"""Reads checks.toml, and judges the few checks that have more than one right answer."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from chip8.doctor.probe import Probe
from chip8.machine.platforms import Platform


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
    judge: str = ""  # One of JUDGES, which then decides in place of our machine.


# Each looks at the emulator's answers, and says what is wrong with them, if anything.
JUDGES: dict[str, Callable[[list[Any], Platform], str]] = {
    "survives": lambda answers, _: "",
    "shows_something": lambda answers, _: "" if answers[-1].any() else "the digit is blank",
    "varies": lambda answers, _: (
        "v1 is the same every time" if len({state.v[1] for state in answers[1:]}) == 1 else ""
    ),
    "is_not_the_sound_timer": lambda answers, _: "v3 is 09" if answers[-1].v[3] == 9 else "",
    "clears_or_not": lambda answers, platform: (
        f"the screen should {'be dark' if platform.mode_switch_clears else 'keep its pixels'}"
        if answers[-1].any() == platform.mode_switch_clears
        else ""
    ),
}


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
