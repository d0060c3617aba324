"""Give names to addresses, and find the backward jumps that are loops."""

from collections.abc import Container, Mapping

from octo.disassembler.data import Use
from octo.disassembler.flow import Instruction, RomImage
from octo.opcodes import Flow

_CODE_KINDS = {Flow.CALL: "sub", Flow.JUMP: "label", Flow.COMPUTED_JUMP: "cases"}


def find_loops(code: Mapping[int, Instruction]) -> dict[int, int]:
    """From the address of each `again` to that of its `loop`.

    A loop is unbroken code within one subroutine, and lies wholly inside or outside any other.
    """
    entries = {step.target for step in code.values() if step.opcode.flow is Flow.CALL}
    block_start, previous_end = 0, None
    candidates: dict[int, int] = {}
    for step in code.values():
        if step.address != previous_end or step.address in entries:
            block_start = step.address
        previous_end = step.end
        jumps_to_code = step.opcode.handler == "jump" and step.target in code
        if jumps_to_code and step.target and block_start <= step.target <= step.address:
            candidates[step.target] = step.address  # Of several jumps back, the last closes it.

    # Short loops are the likeliest to be meant, so they win where two cross.
    loops: dict[int, int] = {}
    for start, again in sorted(candidates.items(), key=lambda loop: loop[1] - loop[0]):
        if not any(
            (start <= head <= again) != (start <= tail <= again) for tail, head in loops.items()
        ):
            loops[again] = start
    return loops


def name_addresses(
    image: RomImage, code: Mapping[int, Instruction], uses: Mapping[int, Use], loops: Container[int]
) -> dict[int, str]:
    """A name for each address in the ROM that an instruction mentions."""
    inside_code = {address for step in code.values() for address in range(step.address, step.end)}
    kinds: dict[int, str] = {}
    for step in sorted(code.values(), key=lambda step: step.opcode.flow is Flow.CALL):
        if step.target is None or step.target not in image.addresses or step.address in loops:
            continue
        if step.sets_i:
            use = uses.get(step.target)
            is_patch = use and use.kind in ("buffer", "digits") and step.target in inside_code
            kinds.setdefault(step.target, "patch" if is_patch else use.kind if use else "data")
        else:
            kinds[step.target] = _CODE_KINDS.get(step.opcode.flow, "native")

    names = {address: f"{kind}-{address:03X}" for address, kind in kinds.items()}
    return names | {image.origin: "main"}
