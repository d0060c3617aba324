"""Checks on a whole program: its language, known traps, and what its platform lacks."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from octo.assembler.assembly import Assembly
from octo.assembler.errors import diagnose_all
from octo.assembler.limits import MAX_DIAGNOSTICS
from octo.assembler.preprocess.project import Project, Target
from octo.assembler.source import Note, Source, SourceError, Span, quote
from octo.assembler.stream import Finding
from octo.errors import Diagnostic
from octo.filetypes import foreign_text, is_binary
from octo.opcodes import EXTENSION_TITLES, Effect, decode, matches, operands, size_of

_BINARY = "binary data; if it is a ROM, give it the extension .ch8, or else save it as UTF-8"

# A line for another assembler, such as `ld v3, 7` or `spin: JP spin`, and a line of Octo.
_MNEMONIC = r"(?im)^[ \t]*(?:\w+:[ \t]*)?([a-z]+[ \t]+(?:v[0-9a-f]|i)[ \t]*,|(?:cls|ret|jp|jmp)\b)"
_OCTO = r"(?m)^[ \t]*(?::[a-z]*|\S+[ \t]+[-+:]=)[ \t]"


def not_a_source(name: str, what: str = _BINARY) -> Diagnostic:
    return Diagnostic("error", f"this is not Octo source, but {what}", name, 1, 1)


def check_language(source: Source) -> list[Diagnostic]:
    """For a source that has errors: one to show in their place, if it never was Octo."""
    if what := _BINARY if is_binary(source.text) else foreign_text(source.text):
        return [not_a_source(source.name, what)]
    mnemonics = [match.span(1) for match in re.finditer(_MNEMONIC, source.text)]
    if len(mnemonics) <= len(re.findall(_OCTO, source.text)):
        return []
    message = (
        "this source is in mnemonics, for another assembler; "
        "Octo writes 'v3 := 7' for 'LD V3, 7', and `chip8 disasm` turns a ROM into Octo"
    )
    return [Span(source, *mnemonics[0]).diagnose("error", message)]


def find_warnings(assembly: Assembly, project: Project) -> list[Diagnostic]:
    """The preprocessor's warnings and notes, and then the traps in the code."""
    traps = chain(_constants_called(assembly), _partial_skips(assembly), assembly.stream.warnings)
    return project.remarks[:MAX_DIAGNOSTICS] + diagnose_all("warning", traps)


def _constants_called(assembly: Assembly) -> Iterator[Finding]:
    """A name that stands alone is a call, even if it is a constant that was meant as data."""
    code = {each.address: each for each in assembly.memory.emissions if each.kind == "code"}
    for emission in code.values():
        if len(emission.words) > 1 or emission.words[0].value not in assembly.names.constants:
            continue
        word, instruction = emission.words[0], assembly.memory.opcode_at(emission.address)
        if matches("2NNN", instruction) and (address := operands(instruction).nnn) not in code:
            message = (
                f"constant {quote(word.value)} alone is a call to 0x{address:03X}; "
                f"write {quote(f':byte {word.value}')} for data, "
                f"or {quote(f':call {word.value}')} if a call is meant"
            )
            yield Finding(SourceError(message, word.span), emission.expansion)


def _partial_skips(assembly: Assembly) -> Iterator[Finding]:
    """`then` skips one instruction, even if the statement or macro after it emits several."""
    emissions = assembly.memory.emissions
    for index, (test, guarded) in enumerate(pairwise(emissions)):
        if test.words[-1].value != "then" or test.words[0].value != "if":
            continue
        if guarded.kind != "code" or guarded.address != test.address + test.size:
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
    own = decode(instruction, target.extensions) or opcode  # A variant may have its own meaning.
    if own.handler == "do_nothing" and opcode.extension in target.extensions:
        return f"does nothing on {target.name}"
    is_alike = own is not opcode and own.effects & opcode.effects & (Effect.READS | Effect.STORES)
    if opcode.extension not in target.extensions and not is_alike:
        return f"needs {EXTENSION_TITLES[opcode.extension]}; {target.name} lacks it"
    if matches("DXY0", instruction) and "schip10" not in target.extensions:
        return f"draws 16x16 pixels, which needs SUPER-CHIP; {target.name} lacks it"
    if opcode.pattern in ("FX75", "FX85") and operands(instruction).x >= target.flag_registers:
        return f"needs more flag registers than the {target.flag_registers} of {target.name}"
    return None
