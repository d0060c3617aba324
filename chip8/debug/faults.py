"""The report of a fault: its line, what led to it, and the backtrace."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from chip8.debug.names import ProgramNames
from chip8.debug.targets import callee
from chip8.debug.views import backtrace_lines, current_address, is_overwritten
from chip8.machine.diagnosis import knows
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from octo.disassembler import RomImage
from octo.errors import Diagnostic, InputError
from octo.opcodes import Effect, Flow, effects_of, flow_of
from octo.text import printable

_TRANSFERS: dict[Flow | None, str] = {
    Flow.JUMP: "jumped to",
    Flow.COMPUTED_JUMP: "jumped to",
    Flow.CALL: "called",
    Flow.RETURN: "returned to",
    Flow.SKIP: "skipped to",
}


class RunHistory(Protocol):
    """The run before the fault: a Probe that saw it, or a search that repeats it."""

    def last_write(self, address: int) -> tuple[int, int] | None:
        """The address of the instruction that changed this byte, and the frame."""

    @property
    def departure(self) -> tuple[int, int] | None:
        """The addresses from and to which execution last left the assembled code."""


class Remark(NamedTuple):
    severity: str
    address: int
    message: str


class ExplainedError(InputError):
    def __init__(self, names: ProgramNames, remarks: list[Remark], backtrace: list[str]) -> None:
        super().__init__()
        self.names = names
        self.remarks = remarks
        self.backtrace = backtrace

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def render(self, *, color: bool = False) -> str:
        report = "".join(text for each in self.remarks for text in self._render(each, color))
        return report + "".join(f"{line}\n" for line in ("backtrace:", *self.backtrace))

    def _render(self, remark: Remark, color: bool) -> Iterator[str]:
        statement = self.names.program.statement_at(remark.address)
        if statement is None:
            yield printable(f"{self.names.main_file}: {remark.severity}: {remark.message}\n")
            return
        places = [(statement.location, remark.severity, remark.message)]
        if statement.call_site:
            places.append((statement.call_site, "note", "in the macro that is called here"))
        for place, severity, message in places:
            length = self.names.extent(statement, place)
            line = self.names.program.source_line(place)
            yield Diagnostic(severity, message, *place, length, line).render(color=color)


def explain(
    names: ProgramNames, machine: Machine, error: MachineError | None, history: RunHistory
) -> ExplainedError | None:
    """Explain a fault or, without one, a halt on 0000, where XO-CHIP stops. Otherwise None."""
    address = current_address(machine)
    if error:
        remarks = [Remark("error", error.address, _headline(names, machine, error))]
    elif machine.ran_off and not machine.vip:
        remarks = [Remark("warning", address, f"the program halted on 0000 at 0x{address:03X}")]
    else:
        return None
    if machine.native_pc is None:
        remarks += _causes(names, machine, history)
    if error and flow_of(error.opcode) is Flow.CALL and machine.stack:
        remarks += _unreturned_calls(names, machine)
    return ExplainedError(names, remarks, backtrace_lines(names, machine))


def _headline(names: ProgramNames, machine: Machine, error: MachineError) -> str:
    """The machine's own message, unless the program shows that this is data or was overwritten."""
    address, opcode = error.address, error.opcode
    illegal = not knows(machine.platform, opcode)
    calls_machine_code = Effect.RUNS_MACHINE_CODE in effects_of(opcode)
    senseless = opcode == 0x0000 or (illegal and (calls_machine_code or not error.suggestion))
    is_data = names.program.statement_at(address) and not names.program.is_code(address)
    if senseless and names.code_marks[address] and is_overwritten(names, machine, address):
        return str(MachineError(address, opcode, "this instruction has been overwritten"))
    if opcode == 0x0000 and is_data:
        return str(MachineError(address, opcode, "this is data, not an instruction"))
    return str(error)


def _causes(names: ProgramNames, machine: Machine, history: RunHistory) -> Iterator[Remark]:
    address = current_address(machine)
    yield from _overwrites(names, machine, address, history)
    if names.code_marks[address] or not (departure := history.departure):
        return
    source, destination = departure
    flow = flow_of(machine.word_at(source), machine.platform.extensions)
    did_not_skip = flow is Flow.SKIP and destination == source + 2
    if names.program.is_code(destination):
        kind = "the middle of an instruction"
    elif names.program.statement_at(destination):
        kind = "data"
    else:
        kind = "memory outside the program"
    where = _named(names, destination)
    cause = f" from here, on to {where}; is a `return` or `jump` missing?"
    if flow in _TRANSFERS and not did_not_skip:
        cause = f": this {_TRANSFERS[flow]} {where}"
    yield Remark("note", source, f"execution ran into {kind}{cause}")
    yield from _overwrites(names, machine, source, history)


def _overwrites(
    names: ProgramNames, machine: Machine, address: int, history: RunHistory
) -> Iterator[Remark]:
    """If the word at `address` is not the assembled one, name the lines that changed it."""
    word, assembled = machine.word_at(address), names.assembled(address)
    fills_empty_memory = assembled is None and word and address >= names.program.origin
    if not (is_overwritten(names, machine, address) or fills_empty_memory):
        return
    what = f"{_named(names, address)}, which was {assembled or 0:04X} and is now {word:04X}"
    changed = word ^ (assembled or 0)
    places = [address + offset for offset, bits in enumerate(changed.to_bytes(2)) if bits]
    found = [history.last_write(place % len(machine.memory)) for place in places]
    writes = dict(sorted((write for write in found if write), key=lambda write: write[1]))
    for writer, frame in writes.items():
        yield Remark("note", writer, f"in frame {frame:,} this overwrote {what}")
    if not writes:
        yield Remark("note", address, f"something overwrote {what}")


def _unreturned_calls(names: ProgramNames, machine: Machine) -> Iterator[Remark]:
    """Why the stack overflowed. Deep nesting is rare: usually some subroutine never returns."""
    calls = [address - 2 for address in machine.stack]
    entry, count = Counter(callee(machine, call) for call in calls).most_common(1)[0]
    if leak := _find_leak(names, machine, calls):
        yield leak
    elif count > 1:
        call = next(call for call in calls if callee(machine, call) == entry)
        message = f"{names.label(entry)} has been called {count} times, and none has returned"
        yield Remark("note", call, message)


def _named(names: ProgramNames, address: int) -> str:
    label = names.label(address)
    return label if label.startswith("0x") else f"{label} (0x{address:03X})"


def _find_leak(names: ProgramNames, machine: Machine, calls: list[int]) -> Remark | None:
    """The first subroutine on the stack that gets to the next call through a caller's code."""
    origin = machine.platform.origin
    memory = RomImage(bytes(machine.memory[origin:]), origin, machine.platform.extensions)
    callers_code = set(_routes(memory, origin))
    for call, next_call in zip(calls, [*calls[1:], machine.pc], strict=True):
        entry = callee(machine, call)
        routes = _routes(memory, entry)
        if entry not in callers_code and next_call in callers_code and next_call in routes:
            destination = next_call
            while routes[destination] in callers_code:
                destination = routes[destination]
            message = (
                f"{names.label(entry)} does not return: it goes from here to "
                f"{_named(names, destination)}, in its caller, so its call stays on the stack"
            )
            return Remark("note", routes[destination], message)
        callers_code.update(routes)
    return None


def _routes(memory: RomImage, entry: int) -> dict[int, int]:
    """Map each address that `entry` reaches, stepping over calls, to the one before it."""
    routes, pending = {entry: entry}, deque([entry])
    while pending:
        if step := memory.instruction(pending.popleft()):
            for address in [step.end] if step.opcode.flow is Flow.CALL else memory.successors(step):
                if address not in routes:
                    routes[address] = step.address
                    pending.append(address)
    return routes
