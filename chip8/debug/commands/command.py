"""What a command is, and how it reads the arguments that the user typed."""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chip8.debug import wording
from chip8.debug.debugger import Debugger
from chip8.debug.expressions import COUNTERS, Expression, parse, split_arguments
from chip8.debug.faults import ExplainedError
from chip8.debug.machine_code import REGISTER_NAMES, ProcessorRegister
from chip8.debug.stepper import Stop
from chip8.debug.targets import MemoryRange, Pixel, Register
from chip8.debug.views import current_address
from octo.opcodes import MEMORY_SIZE

MAX_LINE_LENGTH = 2000
_MOST = 10**15


class Arguments:
    """Each method raises ValueError, with a message for the user."""

    def __init__(self, debugger: Debugger, text: str, usage: str) -> None:
        self._debugger = debugger
        self._names = debugger.names
        self._usage = usage
        self.text = text
        self.words = split_arguments(text)

    def expect(self, fewest: int, most: int) -> None:
        if not fewest <= len(self.words) <= most:
            raise ValueError(f"usage: {self._usage}")

    def take_condition(self) -> str | None:
        """Remove `if CONDITION` from the end."""
        self.text, *condition = re.split(r"(?:^|\s+)if(?:\s+|$)", self.text, maxsplit=1)
        self.words = split_arguments(self.text)
        return condition[0] if condition else None

    def expression(self, text: str, scope: int | None = None) -> Expression:
        here = current_address(self._debugger.machine)
        return parse(text, self._names, here if scope is None else scope)

    def value(self, text: str) -> int:
        return self.expression(text)(self._debugger.machine)

    def number(self, index: int, default: int, allowed: range = range(1, _MOST)) -> int:
        if index >= len(self.words):
            return default
        if (value := self.value(self.words[index])) not in allowed:
            top = f"to {allowed[-1]:,}" if allowed.stop < _MOST or value >= _MOST else "up"
            raise ValueError(f"expected a number from {allowed[0]} {top}, not {value}")
        return value

    def count(self) -> int:
        self.expect(0, 1)
        return self.number(0, 1)

    def address(self, text: str) -> int:
        size, address = len(self._debugger.machine.memory), self.value(text)
        if not 0 <= address < size:
            raise ValueError(f"{text} is outside memory, which runs from 0 to 0x{size - 1:X}")
        return address

    def address_or(self, index: int, default: int) -> int:
        return self.address(self.words[index]) if index < len(self.words) else default

    def line(self) -> tuple[str, int] | None:
        """`12` or `file:12`, if that is what the text is."""
        match = re.fullmatch(r"(?:(.+):)?([0-9]{1,9})", self.text)
        if not match or self.text in self._names:
            return None
        here = self._names.place(current_address(self._debugger.machine)).location
        file = match[1] or (here.file if here else self._names.main_file)
        return self._names.file(file), int(match[2])

    def target(self, text: str) -> Register | MemoryRange:
        """A register, or the byte at an address. An instruction's two bytes go together."""
        if register := self._names.register(text, current_address(self._debugger.machine)):
            return register
        if text in COUNTERS and text not in self._names:
            if text in REGISTER_NAMES:
                return ProcessorRegister(text)
            raise ValueError(f"{text} can only be read, as in `print {text}`")
        address = self.address(text[1:-1] if re.fullmatch(r"\[[^][]*\]", text) else text)
        label = self._names.label(address)
        is_code = address < MEMORY_SIZE and self._names.code_marks[address]
        return MemoryRange(label, address, 2 if is_code else 1)

    def target_with_length(self) -> Register | MemoryRange:
        self.expect(1, 2)
        target = self.target(self.words[0])
        if isinstance(target, Register):
            self.expect(1, 1)
            return target
        room = min(len(self._debugger.machine.memory), MEMORY_SIZE) - followed(target.start)
        return target._replace(length=self.number(1, min(target.length, room), range(1, room + 1)))

    def pixel(self) -> Pixel:
        """`pixel X Y`, in the coordinates that `sprite` takes. The HP-48 doubles them in lores."""
        self.expect(3, 3)
        machine = self._debugger.machine
        height, width = machine.screen.shape
        scale = 1 if machine.hires else width // machine.platform.screen_width
        x, y = self.number(1, 0, range(width // scale)), self.number(2, 0, range(height // scale))
        return Pixel(f"pixel {x} {y}", x * scale, y * scale)

    def keypad_keys(self) -> list[int]:
        """A hex digit is that key; anything else is an expression, such as a constant."""
        self.expect(1, 16)
        keys, keypads = [], self._debugger.machine.platform.keypads
        for word in self.words:
            key = int(word, 16) if re.fullmatch("[0-9a-fA-F]", word) else self.value(word)
            if key not in range(16 * keypads):
                second = ", and 0x10 to 0x1F on the second keypad" if keypads > 1 else ""
                raise ValueError(f"the keys are 0 to F{second}, not {word}")
            keys.append(key)
        return keys


OutputItem = str | ExplainedError | NDArray[np.uint8]  # A line, a fault's report or the screen.
Output = Iterator[OutputItem]
Handler = Callable[[Debugger, Arguments], Output]


class Quit(BaseException):
    """The user has asked to leave."""


class Command(NamedTuple):
    name: str
    usage: str
    short: tuple[str, ...]
    repeats: bool  # On an empty line.
    run: Handler

    @property
    def help(self) -> str:
        return inspect.getdoc(self.run) or ""


def command(usage: str, *short: str, repeats: bool = False) -> Callable[[Handler], Command]:
    """The handler's docstring is its help."""
    return lambda handler: Command(usage.split()[0], usage, short, repeats, handler)


def report(debugger: Debugger, stop: Stop) -> Output:
    if stop.explanation:
        yield stop.explanation
        yield f"Stopped in frame {debugger.machine.frames:,}. `back` and `who` can look further."
    else:
        yield from wording.stop_lines(debugger, stop)


def followed(address: int) -> int:
    """Only MEGA-CHIP has more memory than the debugger can stop on."""
    if address >= MEMORY_SIZE:
        raise ValueError(f"breakpoints, watches and `who` work only below 0x{MEMORY_SIZE:X}")
    return address
