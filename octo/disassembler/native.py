"""Follow the CDP1802 machine code that a program calls with `0NNN`."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from octo import cdp1802
from octo.disassembler.flow import Instruction, RomImage, follow

TWO_PAGE_HEADER = b"\x12\x60\x01\x7a"
TWO_PAGE_ROUTINES = (0x206, 0x230, 0x245)  # The interrupt, clearing, and choosing the page.
INTERRUPT_REGISTER = 1
ENDINGS = (0xD4, 0xD0)  # SEP R4 goes back to CHIP-8, and SEP R0 starts a program afresh.


class NativeInstruction(NamedTuple):
    address: int
    code: bytes

    @property
    def end(self) -> int:
        return self.address + len(self.code)

    @property
    def target(self) -> int | None:
        return cdp1802.target(self.code, self.address)


def find_native_code(
    image: RomImage, callers: Collection[Instruction]
) -> dict[int, NativeInstruction]:
    """The instructions by address, in order. None overlaps another, or code that surely runs."""
    pending = [step.target for step in callers if step.is_native and step.target]
    if image.bytes.startswith(TWO_PAGE_HEADER, image.origin):
        pending += TWO_PAGE_ROUTINES
    if not pending:
        return {}

    found: dict[int, NativeInstruction] = {}
    taken = {at for step in follow(image).values() for at in range(step.address, step.end)}
    while pending:
        run = []
        for step in _run(image, pending.pop(0)):
            if not taken.isdisjoint(span := range(step.address, step.end)):
                break
            taken.update(span)
            run.append(step)
        found.update((step.address, step) for step in run)
        pending += _entered_from(run)
    return dict(sorted(found.items()))


def _run(image: RomImage, address: int) -> Iterator[NativeInstruction]:
    """Straight on, up to an instruction that never comes back."""
    may_be_skipped = address
    while address in image.addresses:
        opcode = image.bytes[address]
        step = NativeInstruction(address, image.bytes[address : address + cdp1802.size(opcode)])
        if opcode == cdp1802.UNDEFINED or len(step.code) < cdp1802.size(opcode):
            return
        yield step
        name = cdp1802.mnemonic(opcode)
        if (opcode in ENDINGS or name in ("BR", "LBR", "RET")) and step.end > may_be_skipped:
            return
        if name.startswith(("LS", "SKP")):
            may_be_skipped = step.end + (1 if name == "SKP" else 2)
        address = step.end


def _entered_from(run: list[NativeInstruction]) -> Iterator[int]:
    """Branches, and addresses loaded into a register that becomes a program counter."""
    halves: dict[tuple[str, int], int] = {}
    accumulator = None
    for step in run:
        name, register = cdp1802.mnemonic(step.code[0]), step.code[0] & 0xF
        if step.target is not None:
            yield step.target
        if name in ("PHI", "PLO") and accumulator is not None:
            halves[name, register] = accumulator
        else:
            accumulator = step.code[1] if name == "LDI" else None
            if (name, register) == ("GHI", 3):  # The routine's own page.
                accumulator = step.address >> 8
        is_started = name == "SEP" or (name in ("PHI", "PLO") and register == INTERRUPT_REGISTER)
        if is_started and ("PHI", register) in halves and ("PLO", register) in halves:
            yield halves["PHI", register] << 8 | halves["PLO", register]
