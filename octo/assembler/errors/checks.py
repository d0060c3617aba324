"""Checks on a program that assembled: known traps, and what its platform lacks."""

from collections.abc import Iterator
from itertools import pairwise

from octo.assembler.assembly import Assembly
from octo.assembler.errors import Finding
from octo.assembler.memory import truncate
from octo.assembler.preprocess.project import Target
from octo.assembler.source import Note, SourceError, quote
from octo.opcodes import EXTENSION_TITLES, decode, matches, operands, size_of


def find_warnings(assembly: Assembly) -> Iterator[Finding]:
    yield from _constants_called(assembly)
    yield from _partial_skips(assembly)
    for word, expansion, target in assembly.control.wrapped_jumps:
        message = (
            f"this '{word.value}' needs a jump to 0x{target:X}, but jumps only reach 0xFFF, "
            f"so it goes to 0x{target & 0xFFF:03X}"
        )
        yield Finding(SourceError(message, word.span), expansion)
    for word, expansion, value, other in assembly.calculator.rounding_hazards:
        message = (
            f"this comes to {value!r}, so a last digit decides between {truncate(value)} and "
            f"{truncate(other)}, and Octo may differ; round it, as with 'floor 0.5 + ...'"
        )
        yield Finding(SourceError(message, word.span), expansion)


def _constants_called(assembly: Assembly) -> Iterator[Finding]:
    memory, calls = assembly.memory, assembly.instructions.bare_constants
    code = {each.address for each in memory.emissions if each.kind == "code"} if calls else set()
    for word, expansion, address in calls:
        if address not in code:
            message = (
                f"constant {quote(word.value)} alone is a call to 0x{address:03X}; "
                f"write {quote(f':byte {word.value}')} for data, "
                f"or {quote(f':call {word.value}')} if a call is meant"
            )
            yield Finding(SourceError(message, word.span), expansion)


def _partial_skips(assembly: Assembly) -> Iterator[Finding]:
    """`then` skips one instruction, even if the statement or macro after it emits several."""
    emissions = assembly.memory.emissions
    for index, (test, guarded) in enumerate(pairwise(emissions)):
        if guarded.kind != "code" or guarded.address != test.address + test.size:
            continue
        if test.words[-1].value != "then" or test.words[0].value != "if":
            continue
        # The outermost macro call that holds the guarded instruction but not its test.
        around_test = set(test.calls)
        call = next((each for each in reversed(guarded.calls) if each not in around_test), None)
        following = emissions[index + 2] if index + 2 < len(emissions) else None
        if call and following and following.kind == "code" and call in following.calls:
            word, what = call.call, f"macro {quote(call.call.value)}"
        elif guarded.size > size_of(assembly.memory.opcode_at(guarded.address)):
            word, what = guarded.words[0], f"this {quote(guarded.words[0].value)}"
        else:
            continue
        message = (
            f"{what} is several instructions, but 'then' skips only the first; "
            "use 'begin' and 'end'"
        )
        then = test.words[-1].span
        notes = [] if then.line == word.span.line else [Note("the 'then' is here", then)]
        expansion = call.caller if call and word is call.call else guarded.expansion
        yield Finding(SourceError(message, word.span, *notes), expansion)


def check_target(assembly: Assembly, target: Target) -> Iterator[Finding]:
    memory = assembly.memory
    end = memory.origin + target.max_rom_size
    beyond = [emission for emission in memory.emissions if emission.address + emission.size > end]
    first_beyond = min(beyond, key=lambda emission: emission.address, default=None)
    for emission in memory.emissions:
        opcode = memory.opcode_at(emission.address)
        if emission.kind == "code" and (problem := _why_unsupported(opcode, target)):
            text = quote(" ".join(word.spelling for word in emission.words))
            mistake = SourceError(f"{text} {problem}", emission.words[0].span)
            yield Finding(mistake, emission.expansion)
        if emission is first_beyond:
            size = len(memory.rom)
            message = (
                f"the program outgrows {target.name} here: it has {size:,} bytes, "
                f"{size - target.max_rom_size:,} more than the {target.max_rom_size:,} that fit"
            )
            word = emission.word_at(max(end, emission.address))
            yield Finding(SourceError(message, word.span), emission.expansion)


def _why_unsupported(instruction: int, target: Target) -> str | None:
    opcode = decode(instruction)
    if opcode is None:
        return None
    if opcode.pattern == "BNNN" and "chip8x" in target.extensions:
        return f"sets colours on {target.name}, which has no computed jump"
    if opcode.extension not in target.extensions:
        return f"needs {EXTENSION_TITLES[opcode.extension]}; {target.name} lacks it"
    if matches("DXY0", instruction) and "schip10" not in target.extensions:
        return f"draws 16x16 pixels, which needs SUPER-CHIP; {target.name} lacks it"
    if opcode.pattern in ("FX75", "FX85") and operands(instruction).x >= target.flag_registers:
        return f"needs more flag registers than the {target.flag_registers} of {target.name}"
    return None
