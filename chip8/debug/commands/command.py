"""What a command is."""

import inspect
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chip8.debug import wording
from chip8.debug.commands.arguments import Arguments
from chip8.debug.debugger import Debugger
from chip8.debug.faults import ExplainedError
from chip8.debug.stepper import Stop

MAX_LINE_LENGTH = 2000

Output = Iterator[str | ExplainedError | NDArray[np.uint8]]
"""Lines of text, faults' explanations and pictures of the screen, for a terminal to show."""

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
