"""The stepping engine: it runs a few instructions at a time, and says when the machine must stop.

It owns no machine and no loop. The window, the prompt, a test's harness and a search of the past
each call it with their own.
"""

import math
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Literal, NamedTuple

from chip8.debug import machine_code
from chip8.debug.expressions import Expression
from chip8.debug.faults import ExplainedError
from chip8.debug.names import ProgramNames
from chip8.debug.targets import MachinePart
from chip8.debug.views import backtrace, current_address
from chip8.machine.core.tracing import BREAK, Probe
from chip8.machine.engine import hot_module
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF
from octo.opcodes import Flow, flow_of
from octo.program import Location, Program

Move = Literal["step", "over", "out", "frame", "statement", "statement over"]

_ANY_DEPTH = 256


class Point(NamedTuple):
    """A breakpoint or, if it has a target, a watch."""

    description: str
    addresses: Mapping[int, Expression | None]  # A condition for each, as its aliases may differ.
    target: MachinePart | None = None
    condition: Expression | None = None  # Of a watch.
    sees_edits: bool = False  # A watch stops for the user's own changes too.
    # What the user typed, from which the point is made again after an edit of the source.
    place: str | Location | None = None  # A name or a line. A `:breakpoint` has none.
    condition_text: str | None = None

    def describe(self, number: int) -> str:
        condition = f" if {self.condition_text}" if self.condition_text else ""
        return f"{'Watch' if self.target else 'Breakpoint'} {number}, {self.description}{condition}"


class Change(NamedTuple):
    target: MachinePart
    old: int | bytes
    new: int | bytes
    frame: int
    address: int | None  # Of the instruction that made it; None if the user did.


class Hit(NamedTuple):
    number: int
    point: Point
    change: Change | None = None
    problem: str = ""  # Why its condition could not be worked out.


class Reason(Enum):
    DONE = auto()
    HIT = auto()
    # A Stepper gives only those two. The rest come from the Debugger's loop.
    WAITING = auto()
    HALTED = auto()
    FAULT = auto()
    SPINNING = auto()  # On a jump to itself.
    INTERRUPTED = auto()
    TOO_LONG = auto()
    BEGINNING = auto()


class Stop(NamedTuple):
    reason: Reason
    hits: tuple[Hit, ...] = ()
    explanation: ExplainedError | None = None

    @property
    def breakpoint(self) -> str | None:
        return next((hit.point.description for hit in self.hits if not hit.change), None)


class Goal(NamedTuple):
    """Where a move ends: at so many instructions or frames, or outside a statement or a call."""

    instructions: float = math.inf
    frames: float = math.inf
    waits_for_key: bool = False  # It does not end in the middle of `vx := key`.
    statement: range = range(0)  # It does not end at these addresses.
    deepest: int = -1  # Elsewhere it ends as soon as the stack holds at most so many calls.

    @property
    def is_open_ended(self) -> bool:
        return self.instructions == self.frames == math.inf

    def is_reached(self, machine: Machine) -> bool:
        return not (self.waits_for_key and machine.waiting) and (
            machine.instructions >= self.instructions
            or machine.frames >= self.frames
            or (machine.depth <= self.deepest and current_address(machine) not in self.statement)
        )


class Stepper:
    """Make a new one for a new program. The machine may be swapped between any two calls."""

    def __init__(self, names: ProgramNames, *points: Point) -> None:
        self.names = names
        self.goal = Goal()
        self.probe: Probe = hot_module("tracing").Probe()
        self._machine: Machine | None = None
        self._was_waiting = False
        self._seen: dict[MachinePart, int | bytes] = {}  # What each watched part last held.
        self._hits: list[Hit] = []  # Not yet reported.
        self.set_points(dict(enumerate(points, 1)))

    def set_points(self, points: Mapping[int, Point]) -> None:
        """Replace all breakpoints and watches. The keys are their numbers."""
        self.points = points
        self.probe.disarm(self.names.code_marks)
        for point in points.values():
            for address in point.addresses:
                self.probe.marks_buffer[address & 0xFFFF] |= BREAK
            if point.target:
                point.target.arm(self.probe)
        if self._machine:
            self._remember(self._machine)

    def follow(self, machine: Machine) -> None:
        """Switch to this machine. If it is a different one, forget the goal."""
        if machine is not self._machine:
            self._machine, self.goal, self.probe.armed_from = machine, Goal(), 0
            self._remember(machine)

    def aim(
        self, machine: Machine, move: Move | None, count: int = 1, *, waits_for_key: bool = True
    ) -> None:
        """Stop after `count` instructions or frames, a statement or a call, or once this returns.

        None clears the goal. The end of a key wait counts as a step. In main, `out` is one step.
        """
        self.follow(machine)
        depth, opcode = machine.depth, machine.word_at(machine.pc)
        calls = flow_of(opcode) is Flow.CALL or machine_code.is_call(machine.platform, opcode)
        if move in (None, "frame"):
            self.goal = Goal(frames=machine.frames + count) if move else Goal()
            return
        self.pass_breakpoint(machine)
        if move in ("statement", "statement over"):
            self.aim_past_statement(machine, depth if move == "statement over" else _ANY_DEPTH)
        elif move == "out" and depth:
            self.goal = Goal(deepest=depth - 1)
        elif move == "over" and calls and not machine.waiting and machine.native_pc is None:
            self.goal = Goal(statement=range(machine.pc, machine.pc + 2), deepest=depth)
        else:
            last = machine.instructions + count - machine.waiting
            self.goal = Goal(instructions=last, waits_for_key=waits_for_key)

    def aim_past_statement(self, machine: Machine, deepest: int) -> None:
        """Stop at the next statement with at most so many calls on the stack.

        All that one macro call produced is one statement.
        """
        self.follow(machine)
        address = current_address(machine)
        if machine.depth > deepest:  # It is inside a call, whose statement has yet to end.
            address = backtrace(self.names, machine)[-1 - deepest][1].address
        self.goal = Goal(statement=self.names.statement_span(address), deepest=deepest)

    def run(self, machine: Machine, limit: int = MAX_IPF) -> Stop | None:
        """`advance`, with a `look` before and after."""
        if stop := self.look(machine):
            return stop
        self.advance(machine, limit)
        return self.look(machine)

    def advance(self, machine: Machine, limit: int) -> None:
        """Run up to `limit` instructions of this frame, or until it is time for a `look`.

        Raises MachineError.
        """
        frame, goal = machine.frames, self.goal
        self.probe.stop_outside(goal.statement.start, goal.statement.stop, goal.deepest)
        limit = int(min(limit, max(goal.instructions - machine.instructions, 1)))
        self.probe.run(machine.core, limit)
        self._hits += self._watch_hits(machine, frame, self.probe.last_pc)

    def look(self, machine: Machine) -> Stop | None:
        """Should the machine stop here? A breakpoint is reported once, so that it can run on."""
        hits = (*self.changes(machine), *self._breakpoint_hits(machine))
        if not (hits or self.goal.is_reached(machine)):
            return None
        self.goal = Goal()
        return Stop(Reason.HIT if hits else Reason.DONE, hits)

    def changes(self, machine: Machine) -> tuple[Hit, ...]:
        """The watches' hits since the last call. A key that ends a wait changes a register too."""
        self.follow(machine)
        wait = machine.pc - 2 if self._was_waiting and not machine.waiting else None
        hits, self._hits = (*self._hits, *self._watch_hits(machine, machine.frames, wait)), []
        return hits

    def pass_breakpoint(self, machine: Machine) -> None:
        """Do not stop for a breakpoint on the instruction that is about to run."""
        self.follow(machine)
        if not machine.waiting:
            self.probe.armed_from = machine.instructions + 1

    def _breakpoint_hits(self, machine: Machine) -> Iterator[Hit]:
        if machine.waiting or machine.halted or machine.instructions < self.probe.armed_from:
            return
        self.pass_breakpoint(machine)
        address = current_address(machine)
        for number, point in self.points.items():
            if address in point.addresses:
                yield from _if_it_holds(Hit(number, point), point.addresses[address], machine)

    def _watch_hits(self, machine: Machine, frame: int, address: int | None) -> Iterator[Hit]:
        before = self._seen
        self._remember(machine)
        for number, point in self.points.items():
            if (target := point.target) and (address is not None or point.sees_edits):
                change = Change(target, before[target], self._seen[target], frame, address)
                if change.old != change.new:
                    yield from _if_it_holds(Hit(number, point, change), point.condition, machine)

    def _remember(self, machine: Machine) -> None:
        targets = (point.target for point in self.points.values())
        self._seen = {target: target.read(machine) for target in targets if target}
        self._was_waiting = machine.waiting


def own_breakpoints(program: Program) -> list[Point]:
    """Those of `:breakpoint`."""
    return [Point(f"'{name}'", {address: None}) for address, name in program.breakpoints.items()]


def _if_it_holds(hit: Hit, condition: Expression | None, machine: Machine) -> Iterator[Hit]:
    try:
        if condition is None or condition(machine):
            yield hit
    except ValueError as error:
        yield hit._replace(problem=str(error))
