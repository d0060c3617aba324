"""Why a stack overflows: usually a subroutine that goes back to its caller without returning."""

from collections import deque
from typing import NamedTuple

from chip8.debug.targets import word_at
from chip8.machine.machine import Machine
from octo.disassembler import RomImage
from octo.opcodes import Flow


class Leak(NamedTuple):
    subroutine: int
    address: int  # Of the instruction that leaves it.
    destination: int


def find_leak(machine: Machine) -> Leak | None:
    """The first subroutine on the stack whose way to the next call is through a caller's code."""
    origin = machine.platform.origin
    memory = RomImage(bytes(machine.memory[origin:]), origin, machine.platform.extensions)
    calls = [address - 2 for address in machine.stack]
    callers_code = set(_routes(memory, origin))
    for call, next_call in zip(calls, [*calls[1:], machine.pc], strict=True):
        entry = word_at(machine, call) & 0xFFF
        routes = _routes(memory, entry)
        if entry not in callers_code and next_call in callers_code and next_call in routes:
            destination = next_call
            while routes[destination] in callers_code:
                destination = routes[destination]
            return Leak(entry, routes[destination], destination)
        callers_code.update(routes)
    return None


def _routes(memory: RomImage, entry: int) -> dict[int, int]:
    """All that `entry` reaches, stepping over calls, each with the address before it on the way."""
    routes, pending = {entry: entry}, deque([entry])
    while pending:
        if step := memory.instruction(pending.popleft()):
            for address in [step.end] if step.opcode.flow is Flow.CALL else memory.successors(step):
                if address not in routes:
                    routes[address] = step.address
                    pending.append(address)
    return routes
