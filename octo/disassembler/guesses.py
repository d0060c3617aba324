"""Find the code that only a computed jump or a self-modifying program leads to."""

from itertools import islice

from octo.disassembler.flow import JUMP_TABLE_REACH, Instruction, RomImage, Walk, follow
from octo.opcodes import Flow, matches, operands

CALLABLE_END = 0x1000  # Jumps and calls have 12 bits.
LOOK_AHEAD = 48  # Instructions that must make sense before unreached bytes count as code.
ROUNDS = 12  # Each guess may lead to others; real programs settle within a few rounds.


def find_code(image: RomImage) -> dict[int, Instruction]:
    """The instructions by address, in order, none overlapping another."""
    search = _Search(image)
    for _ in range(ROUNDS):
        known = len(search.code)
        search.resume_broken_runs()
        search.follow_computed_jumps()
        search.sweep_gaps()
        if len(search.code) == known:
            break

    # Where two readings overlap, the one that was found first is the surer.
    taken: set[int] = set()
    chosen = []
    for step in search.code.values():
        if taken.isdisjoint(span := range(step.address, step.end)):
            taken.update(span)
            chosen.append(step)
    return {step.address: step for step in sorted(chosen)}


class _Search:
    def __init__(self, image: RomImage) -> None:
        self.image = image
        self.walk = Walk(image)
        self.code = self.walk.code = follow(image)
        self._covered: set[int] = set()
        self._pointed_at: set[int] = set()
        self._noted = 0
        self._note_new_code()

    def resume_broken_runs(self) -> None:
        """Go on where flow gave up, as it does at a placeholder that the program overwrites."""
        for step in list(self.code.values()):
            for address in self.image.successors(step):
                # After a skip comes code, even if it then runs into 0000.
                is_sure = step.opcode.flow is Flow.SKIP
                if address not in self.code and (is_sure or self._score(address)):
                    self._enter(address)
                self._skip_placeholder(address)

    def _skip_placeholder(self, address: int) -> None:
        while self._is_patched(address) and self._is_free(address, address + 2):
            if placeholder := self.image.instruction(address):
                self.code[address] = placeholder
            address += 2
            self._enter(address)

    def follow_computed_jumps(self) -> None:
        """Cases of `jump0`, and the calls and jumps that `:unpack` builds in two registers."""
        for step in list(self.code.values()):
            if step.opcode.flow is Flow.COMPUTED_JUMP and step.target is not None:
                self._follow_cases(step.target)
            elif matches("6X1N", step.word) or matches("6X2N", step.word):
                high, second = operands(step.word), self.image.word(step.end)
                address = high.n << 8 | operands(second).nn
                if matches(f"6{high.x + 1 & 0xF:X}NN", second) and self._score(address) >= 4:
                    self._enter(address)

    def _follow_cases(self, start: int) -> None:
        """Cases stand one after another, perhaps with zeros to give them one size."""
        address = start
        while address < start + JUMP_TABLE_REACH:
            if address not in self.code and self._score(address):
                self._enter(address)
            if address in self.code:
                address = self.code[address].end
            elif self.image.bytes[address : address + 1] == b"\0":
                address += 1
            else:
                return

    def sweep_gaps(self) -> None:
        """Bytes that nothing reads as data, and that make good sense as code."""
        end = min(self.image.addresses.stop, CALLABLE_END)
        for address in range(self.image.addresses.start, end):
            if address in self._covered or address in self._pointed_at:
                continue
            needed = 3 if address - 1 in self._covered else 8
            if self._score(address) >= needed:
                self._enter(address)

    def _score(self, start: int) -> int:
        """How much speaks for code at `start`: 0 if anything speaks against it."""
        seen: dict[int, Instruction] = {}
        pending, links = [start], 0
        while pending and len(seen) < LOOK_AHEAD:
            address = pending.pop()
            if address in self.code:
                links += 2
            elif address not in seen:
                step = self.image.instruction(address)
                if step is None or step.is_native or not self._is_free(address, step.end):
                    is_own = any(each.sets_i and each.target == address for each in seen.values())
                    if not (is_own or (address != start and self._is_patched(address))):
                        return 0
                    links += 2 * is_own  # A placeholder, which this very code overwrites.
                    continue
                seen[address] = step
                links += step.opcode.flow is Flow.RETURN or step.target in self._pointed_at
                pending += self.image.successors(step)
        # Pictures repeat their rows, and code seldom repeats a word.
        variety = len({step.word for step in seen.values()})
        return variety + links if links or variety > 8 else min(variety, 2)

    def _is_patched(self, address: int) -> bool:
        return address in self._pointed_at or address + 1 in self._pointed_at

    def _is_free(self, start: int, end: int) -> bool:
        return self._covered.isdisjoint(range(start, end))

    def _enter(self, address: int) -> None:
        self.walk.enter(address)
        self._note_new_code()

    def _note_new_code(self) -> None:
        for step in islice(reversed(self.code.values()), len(self.code) - self._noted):
            self._covered.update(range(step.address, step.end + step.arguments))
            if step.sets_i and step.target is not None:
                self._pointed_at.add(step.target)
        self._noted = len(self.code)
