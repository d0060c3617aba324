"""The loops in which a program only passes time."""

from itertools import compress

from chip8.debug.names import ProgramNames
from chip8.machine.core.tracing import IDLE
from octo.opcodes import Flow, decode, flow_of, matches, operands

_LONGEST_WAITING_LOOP = 32  # Bytes.
_READS_INPUT = ("FX07", "EX9E", "EXA1")
_SETS_UP_A_TEST = ("6XNN", "8XY0")


def waiting_loops(names: ProgramNames) -> bytes:
    """IDLE on each jump to itself, and each short loop that only tests the delay timer or keys."""
    marks = bytearray(0x10000)
    for end in compress(range(0x1000), names.code_marks):
        word = names.assembled(end) or 0
        start = operands(word).nnn
        if flow_of(word) is not Flow.JUMP or not 0 <= end - start <= _LONGEST_WAITING_LOOP:
            continue
        body = [names.assembled(address) or 0 for address in range(start, end, 2)]
        patterns = {opcode.pattern for opcode in map(decode, body) if opcode}
        if all(map(_only_tests, body)) and (not body or patterns.intersection(_READS_INPUT)):
            marks[start : end + 2] = bytes([IDLE]) * (end + 2 - start)
    return bytes(marks)


def _only_tests(word: int) -> bool:
    opcode = decode(word)
    return opcode is not None and (
        opcode.flow in (Flow.SKIP, Flow.JUMP)
        or opcode.pattern in _READS_INPUT + _SETS_UP_A_TEST
        or matches("8FYN", word)  # Octo compares for order by subtracting into vF.
    )
