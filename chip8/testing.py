"""Test an Octo program one subroutine at a time. docs/debugging.md has the guide.

    game = Harness.from_file("game.8o")
    game.call("add-points", points=5)
    assert game["score"] == 5

It needs nothing from pytest, so any test runner will do.
"""

import os
from collections.abc import Iterable
from typing import Self

import octo
from chip8.debug.faults import explain
from chip8.debug.names import ProgramNames
from chip8.debug.stepper import Stepper
from chip8.debug.targets import as_byte
from chip8.debug.views import backtrace_lines
from chip8.loading.game import load
from chip8.loading.settings import Overrides
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF, Platform

__all__ = ["CallError", "Harness"]


class CallError(AssertionError):
    """A subroutine did not return. The message gives the reason, the line and the backtrace."""


class Harness:
    """A program in a machine that has not started, with everything reachable by name.

    `harness[name]` is a register (`v3`, an alias, `i`, `delay` or `sound`), the byte at a label,
    or a constant. `_` may stand for `-` in any name.
    """

    def __init__(
        self, source: str | octo.Program, platform: str | Platform = "xochip", *, seed: int = 0
    ) -> None:
        self.program = octo.assemble(source) if isinstance(source, str) else source
        self.machine = Machine(self.program.rom, platform, seed=seed)
        self._names = ProgramNames(self.program)
        self._stepper = Stepper(self._names)
        self._scope: int | None = None  # The last subroutine called: its aliases come first.

    @classmethod
    def from_file(
        cls, file: str | os.PathLike[str], platform: str | Platform | None = None, *, seed: int = 0
    ) -> Self:
        """Any FILE that `chip8 run` takes, by default with the settings that it would use."""
        game = load(os.fspath(file), Overrides(seed=seed))
        return cls(game.program, platform or game.settings.platform, seed=seed)

    def call(self, label: str, /, *, limit: int = 1_000_000, **registers: int) -> int:
        """Set `registers`, then run a subroutine until it returns. Returns the instructions run.

        Raises `CallError` if it faults, halts, waits for a key or passes `limit` instructions.
        Frames pass and timers count down as usual. However it ends, `pc`, the stack and any key
        wait are then as they were before.
        """
        __tracebackhide__ = True  # pytest then points at the test's own line.
        machine = self.machine
        self._scope = entry = self.address(label)
        for name, value in registers.items():
            self[name] = value
        start = machine.instructions
        with machine.calling(entry):
            if failure := self._finish(limit):
                raise CallError(f"{label} {failure}")
        return machine.instructions - start

    def _finish(self, limit: int) -> str | None:
        """Why the subroutine did not return. The backtraces leave out this harness's own call."""
        machine, end = self.machine, self.machine.instructions + limit
        self._stepper.aim(machine, "out")
        try:
            while machine.instructions < end and not (machine.waiting or machine.halted):
                if self._stepper.run(machine, min(end - machine.instructions, MAX_IPF)):
                    return None
        except MachineError as error:
            report = explain(self._names, machine, error, self._stepper.probe)
            assert report  # A fault always has one.
            report.backtrace.pop()
            return f"faulted\n{report}"
        if machine.halted:
            reason = "halted the machine"
        elif machine.waiting:
            reason = "waits for a key"
        else:
            reason = f"did not return within {limit:,} instructions"
        return "\n".join([reason, *backtrace_lines(self._names, machine)[:-1]])

    def __getitem__(self, name: str) -> int:
        name = self._spelling(name)
        if register := self._names.register(name, self._scope):
            return register.read(self.machine)
        if name in self.program.labels:
            return self.read(name, 1)[0]
        return self._names.value(name)

    def __setitem__(self, name: str, value: int) -> None:
        if register := self._names.register(self._spelling(name), self._scope):
            register.write(self.machine, value)
        elif self._spelling(name) in self.program.constants:
            raise ValueError(f"{name} is a constant; to store at that address, use `write`")
        else:
            self.write(name, [as_byte(value, name)])

    def address(self, label: str) -> int:
        return self._names.value(self._spelling(label))

    def read(self, label: str, count: int) -> bytes:
        return bytes(self.machine.memory[self._span(label, count)])

    def write(self, label: str, values: Iterable[int]) -> None:
        content = bytes(iter(values))
        self.machine.memory[self._span(label, len(content))] = content

    def _span(self, label: str, count: int) -> slice:
        start = self.address(label)
        if not 0 <= start <= start + count <= len(self.machine.memory):
            raise ValueError(f"{count} bytes at {label} do not fit in memory")
        return slice(start, start + count)

    def _spelling(self, name: str) -> str:
        """A keyword argument cannot hold a hyphen."""
        hyphenated = name.replace("_", "-")
        return hyphenated if name not in self._names and hyphenated in self._names else name
