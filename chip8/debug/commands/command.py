"""What a command is, and how the words that the user typed become values.

Whatever reads a word raises ValueError, with a message for the user.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chip8.debug.debugger import Debugger
from chip8.debug.expressions import COUNTERS, parse
from chip8.debug.machine_code import REGISTER_NAMES, ProcessorRegister
from chip8.debug.stepper import Stop
from chip8.debug.targets import MemoryRange, Register
from octo.opcodes import MEMORY_SIZE
from octo.program import Location

_MOST = 10**15

OutputItem = str | Stop | NDArray[np.uint8]  # A line, where the machine now stands, or the screen.
Output = Iterator[OutputItem]


class Quit(BaseException):
    """The user has asked to leave."""


class Command(NamedTuple):
    name: str
    usage: str
    short: tuple[str, ...]
    moves: bool  # It runs the machine, and an empty line repeats it.
    run: Callable[..., Output]

    @property
    def help_lines(self) -> list[str]:
        return (inspect.getdoc(self.run) or "").splitlines()


def command(
    usage: str, *short: str, moves: bool = False
) -> Callable[[Callable[..., Output]], Command]:
    """The function takes the debugger, and then the user's words. Its docstring is its help."""
    return lambda function: Command(usage.split()[0], usage, short, moves, function)


def read_value(debugger: Debugger, text: str) -> int:
    return parse(text, debugger.names, debugger.address)(debugger.machine)


def read_number(debugger: Debugger, text: str, allowed: range = range(1, _MOST)) -> int:
    if (value := read_value(debugger, text)) not in allowed:
        top = f"to {allowed[-1]:,}" if allowed.stop < _MOST or value >= _MOST else "up"
        raise ValueError(f"expected a number from {allowed[0]} {top}, not {value}")
    return value


def read_address(debugger: Debugger, text: str) -> int:
    size, address = len(debugger.machine.memory), read_value(debugger, text)
    if not 0 <= address < size:
        raise ValueError(f"{text} is outside memory, which runs from 0 to 0x{size - 1:X}")
    return address


def read_line(debugger: Debugger, text: str) -> Location | None:
    """`12` or `file:12`, if that is what the text is."""
    names, match = debugger.names, re.fullmatch(r"(?:(.+):)?([0-9]{1,9})", text)
    if not match or text in names:
        return None
    here = names.place(debugger.address).location
    file = match[1] or (here.file if here else names.main_file)
    return Location(names.file(file), int(match[2]), 1)


def read_target(debugger: Debugger, text: str) -> Register | MemoryRange:
    """A register, or the byte at an address. An instruction's two bytes go together."""
    names = debugger.names
    if register := names.register(text, debugger.address):
        return register
    if text in COUNTERS and text not in names:
        if text in REGISTER_NAMES:
            return ProcessorRegister(text)
        raise ValueError(f"{text} can only be read, as in `print {text}`")
    address = read_address(debugger, text[1:-1] if re.fullmatch(r"\[[^][]*\]", text) else text)
    is_code = address < MEMORY_SIZE and names.code_marks[address]
    return MemoryRange(names.label(address), address, 2 if is_code else 1)


def read_watched(debugger: Debugger, words: list[str]) -> Register | MemoryRange:
    """A register, or an address with an optional length."""
    target = read_target(debugger, words[0]) if words else None
    if target is None or len(words) > (1 if isinstance(target, Register) else 2):
        raise ValueError("expected a register, or an address and perhaps a length")
    if isinstance(target, Register):
        if target.number is None and target.name != "i":
            raise ValueError(f"{target.name} cannot be followed: choose v0 to vF, i or memory")
        return target
    room = min(len(debugger.machine.memory), MEMORY_SIZE) - stoppable(target.start)
    if len(words) == 1:
        return target._replace(length=min(target.length, room))
    return target._replace(length=read_number(debugger, words[1], range(1, room + 1)))


def stoppable(address: int) -> int:
    """Refuse an address in the part of MEGA-CHIP's memory where the debugger cannot stop."""
    if address >= MEMORY_SIZE:
        raise ValueError(f"breakpoints, watches and `who` work only below 0x{MEMORY_SIZE:X}")
    return address
