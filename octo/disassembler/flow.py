"""Follow control flow from a ROM's first byte, to learn which bytes are surely instructions."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from octo import cdp1802
from octo.opcodes import (
    MEMORY_SIZE,
    ORIGIN,
    VARIANT_AT,
    Effect,
    Flow,
    Opcode,
    decode,
    flow_of,
    operands,
    size_of,
)

JUMP_TABLE_REACH = 0x100  # `jump0` adds one byte to its operand.
ARGUMENT_REACH = 40  # Instructions of machine code searched for the bytes that it reads.


class Instruction(NamedTuple):
    address: int
    word: int
    opcode: Opcode
    target: int | None  # The address that it names, if any.
    arguments: int = 0  # The bytes after a call that its machine code reads.

    @property
    def end(self) -> int:
        return self.address + self.opcode.size

    @property
    def sets_i(self) -> bool:
        """Does it point `i` at an address that it names?"""
        return self.target is not None and Effect.SETS_I in self.opcode.effects

    @property
    def is_native(self) -> bool:
        return Effect.RUNS_MACHINE_CODE in self.opcode.effects


def as_rom(rom: Iterable[int]) -> bytes:
    """One byte for each number. Plain `bytes` would copy an array's memory, or count out zeros."""
    try:
        return rom if isinstance(rom, bytes) else bytes(iter(rom))
    except (TypeError, ValueError) as error:
        raise type(error)(f"a ROM is bytes, or integers from 0 to 255, not {rom!r:.40}") from None


class RomImage:
    """A ROM at its load address, read as instructions."""

    def __init__(
        self, rom: Iterable[int], origin: int = ORIGIN, extensions: Collection[str] = ()
    ) -> None:
        self.bytes = bytes(origin) + as_rom(rom)
        self.origin = origin
        self.addresses = range(origin, len(self.bytes))
        self.extensions = {*extensions, VARIANT_AT.get(origin, "chip8")}
        self.has_far_addresses = size_of(0x0100, self.extensions) == 4  # MEGA-CHIP's 01NN NNNN.
        self._code_end = min(len(self.bytes), MEMORY_SIZE)
        self.instruction = cache(self._decode)

    def word(self, address: int) -> int:
        return int.from_bytes(self.bytes[address : address + 2])

    def _decode(self, address: int) -> Instruction | None:
        """What stands at this address, if it is an instruction."""
        word = self.word(address)
        opcode = decode(word, self.extensions)
        if opcode is None or address < self.origin or address + opcode.size > self._code_end:
            return None
        target = opcode.target(word, self.word(address + 2), address)
        arguments = self._arguments(word) if opcode.handler == "call_machine_code" else 0
        return Instruction(address, word, opcode, target, arguments)

    def _arguments(self, address: int) -> int:
        """How far machine code moves R5, CHIP-8's program counter, before its first decision."""
        count = 0
        for _ in range(ARGUMENT_REACH):
            if address not in self.addresses:
                break
            code = self.bytes[address : address + 3]
            name, target = cdp1802.mnemonic(code[0]), cdp1802.target(code, address)
            if name == "SEP" or (target is not None and name not in ("BR", "LBR")):
                return count
            count += name in ("LDA", "INC") and code[0] & 0xF == 5
            address = address + cdp1802.size(code[0]) if target is None else target
        return 0

    def successors(self, instruction: Instruction) -> list[int]:
        """Where execution may go next, if every call returns."""
        target, end = instruction.target or 0, instruction.end
        match instruction.opcode.flow:
            case Flow.NEXT:
                return [end + instruction.arguments]
            case Flow.SKIP:
                return [end, end + size_of(self.word(end), self.extensions)]
            case Flow.JUMP:
                return [target]
            case Flow.CALL:
                return [target, end]
            case Flow.COMPUTED_JUMP:
                return list(self._jump_table(target))
            case _:
                return []

    def _jump_table(self, start: int) -> Iterator[int]:
        for address in range(start, start + JUMP_TABLE_REACH, 2):
            word = self.word(address)
            if flow_of(word) is not Flow.JUMP or operands(word).nnn not in self.addresses:
                return
            yield address


def reachable(
    rom: Iterable[int], origin: int = ORIGIN, extensions: Collection[str] = ()
) -> Mapping[int, int]:
    """The opcode word at each address that control flow reaches. When in doubt, it is left out."""
    code = follow(RomImage(rom, origin, extensions))
    return {address: code[address].word for address in sorted(code)}


def follow(image: RomImage) -> dict[int, Instruction]:
    """The instructions that are reached from the start, without a guess."""
    walk = Walk(image, dead_ends=_never_returning(image))
    walk.enter(image.origin)
    return walk.code


class Walk:
    """Gathers code one straight run at a time.

    A branch may never be taken, with data behind it. So a run counts only if it ends as code
    does: in a jump, a skip, a call, a return or other code.
    """

    def __init__(self, image: RomImage, dead_ends: Container[int] = ()) -> None:
        self.image = image
        self.code: dict[int, Instruction] = {}
        self._dead_ends = dead_ends
        self._refused: set[int] = set()  # Every address in a run that did not count.

    def enter(self, start: int) -> None:
        """Add all that is reached from `start`, whose run is trusted: it may end in anything.

        So may the runs that it jumps to, since they are just as sure to be executed.
        """
        pending, trusted = [start], True
        while pending:
            address = pending.pop()
            if address in self.code or address not in self.image.addresses:
                continue
            run, is_whole = self._run(address, trusted)
            if not (is_whole or trusted):
                self._refused.update(step.address for step in run)
                continue
            trusted = trusted and is_whole and run[-1].opcode.flow is Flow.JUMP
            self.code.update((step.address, step) for step in run)
            if is_whole:
                is_stuck = run[-1].opcode.flow is Flow.CALL and run[-1].target in self._dead_ends
                pending += self.image.successors(run[-1])[: 1 if is_stuck else None]

    def _run(self, address: int, trusted: bool) -> tuple[list[Instruction], bool]:
        """The instructions from here on, and whether they end as code does."""
        run: list[Instruction] = []
        while address not in self.code:
            step = self.image.instruction(address)
            if step is None or (step.is_native and step.target not in self.image.addresses):
                return run, False
            if address in self._refused and not trusted:
                return run, False
            run.append(step)
            # Machine code may read more of the bytes after its call, so a run ends there too.
            if step.opcode.flow is not Flow.NEXT or step.is_native:
                break
            address = step.end
        return run, True


def _never_returning(image: RomImage) -> set[int]:
    """The addresses from which no path leads to a `return`. Data may follow a call to one."""
    comes_from: dict[int, list[Instruction]] = defaultdict(list)
    seen, pending, returning = {image.origin}, [image.origin], []
    while pending:
        address = pending.pop()
        step = image.instruction(address)
        # What cannot be read now may be written while the program runs, and return.
        if step is None or step.word == 0 or step.opcode.flow in (Flow.RETURN, Flow.COMPUTED_JUMP):
            returning.append(address)
        if step is not None:
            for successor in image.successors(step):
                comes_from[successor].append(step)
                if successor not in seen:
                    seen.add(successor)
                    pending.append(successor)

    stuck = seen.difference(returning)
    while returning:
        for step in comes_from[returning.pop()]:
            waits = step.opcode.flow is Flow.CALL and (step.target in stuck or step.end in stuck)
            if step.address in stuck and not waits:
                stuck.remove(step.address)
                returning.append(step.address)
    return stuck
