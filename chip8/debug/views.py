"""What the prompt and the window's pause panel show of a stopped machine."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

from chip8.debug import machine_code
from chip8.debug.names import ProgramNames, SourcePlace
from chip8.machine.machine import Machine
from octo import cdp1802
from octo.opcodes import OPCODES, VARIANT_OPCODES, size_of, spell
from octo.program import Location, Monitor
from octo.text import printable

_BUILT_IN_ALIASES = ("unpack-hi", "unpack-lo", "compare-temp")
_REGISTER_SET_BY = {"select_planes": "planes", "set_pitch": "pitch", "set_tone": "pitch"}


class SourceLine(NamedTuple):
    number: int
    text: str  # Printable, with spaces for tabs.
    marked: range | None  # On the current line, the columns of the current statement.


class RegisterRow(NamedTuple):
    name: str
    value: int
    note: str  # Its aliases, or for i and pc the label that it points to.


def current_address(machine: Machine) -> int:
    """The next instruction's address. In a key wait or a halt, `pc` is already past it."""
    if machine.native_pc is not None:
        return machine.native_pc
    return (machine.pc - 2 * (machine.waiting or machine.halted)) % len(machine.memory) & 0xFFFF


def source_around(names: ProgramNames, address: int, radius: int) -> list[SourceLine]:
    """The source lines around an address, or none if that is outside the program."""
    statement = names.program.statement_at(address)
    if statement is None:
        return []
    place = statement.location
    text = names.program.source_line(place)
    start = place.column - 1
    marked = range(
        len(_plain(text[:start])), len(_plain(text[: start + names.extent(statement, place)]))
    )
    return [
        line._replace(marked=marked) if line.number == place.line else line
        for line in source_lines(names, place, radius)
    ]


def source_lines(names: ProgramNames, place: Location, radius: int) -> list[SourceLine]:
    count = names.program.sources[place.file].rstrip("\n").count("\n") + 1
    return [
        SourceLine(number, _plain(names.program.source_line(place._replace(line=number))), None)
        for number in range(max(place.line - radius, 1), min(place.line + radius, count) + 1)
    ]


def _plain(text: str) -> str:
    return printable(text).expandtabs(4)


def instructions(
    names: ProgramNames, machine: Machine, address: int
) -> Iterator[tuple[int, str, str]]:
    """What memory holds from here on, without end: each address, its bytes in hex, and its text."""
    is_native = _starts_machine_code(names, machine, address)
    extensions = machine.platform.extensions
    while True:
        if is_native:
            code = machine_code.code_at(machine, address)
            yield address, code.hex(" ").upper(), cdp1802.spell(code, address, names.label)
            address += len(code)
        else:
            words = machine.word_at(address), machine.word_at(address + 2)
            size = size_of(words[0], extensions)
            digits = " ".join(f"{word:04X}" for word in words[: size // 2])
            yield address, digits, spell(*words, names.label, extensions)
            address += size


def _starts_machine_code(names: ProgramNames, machine: Machine, address: int) -> bool:
    """Is the 1802 here, or does a call or an interrupt lead here?"""
    if machine.vip is None or address == current_address(machine):
        return address == machine.native_pc
    routines = machine_code.calls(names, machine.platform).values()
    return address in (machine.vip.cpu.r[1], *routines)


def is_overwritten(names: ProgramNames, machine: Machine, address: int) -> bool:
    assembled = names.assembled(address)
    return assembled is not None and machine.word_at(address) != assembled


def registers(names: ProgramNames, machine: Machine) -> list[RegisterRow]:
    """v0 to vF, then i, pc, delay and sound, then the planes and the pitch if they can be set."""
    address = current_address(machine)
    nearby = {word for line in source_around(names, address, 5) for word in line.text.split()}
    # A scratch register may have dozens of aliases. Prefer those used nearby, then the newest.
    newest_first = list(names.aliases_at(address).items())[::-1]
    aliases = sorted(newest_first, key=lambda alias: alias[0] not in nearby)
    rows = []
    for number, value in enumerate(machine.v):
        own = [name for name, its in aliases if its == number and name not in _BUILT_IN_ALIASES]
        rows.append(RegisterRow(f"v{number:X}", value, printable(" ".join(own[:2]))))
    for name, value in (("i", machine.i), ("pc", machine.pc)):
        label = names.label(value)
        rows.append(RegisterRow(name, value, "" if label.startswith("0x") else printable(label)))
    known = (row for row in OPCODES + VARIANT_OPCODES if machine.platform.has(row.extension))
    settable = {_REGISTER_SET_BY.get(row.handler) for row in known}
    others = ["delay", "sound", *(name for name in ("planes", "pitch") if name in settable)]
    return rows + [RegisterRow(name, getattr(machine, name), "") for name in others]


def registers_in_use(names: ProgramNames, machine: Machine) -> list[RegisterRow]:
    """CHIP-8's registers and the platform's own or, in machine code, the 1802's main twenty."""
    if machine.native_pc is None:
        return registers(names, machine)
    return [RegisterRow(*row) for row in machine_code.register_rows(machine)][:20]


def backtrace(names: ProgramNames, machine: Machine) -> list[tuple[str, SourcePlace]]:
    """The current instruction, then each call that led to it: its label and its place."""
    calls = [(address - 2) % len(machine.memory) & 0xFFFF for address in reversed(machine.stack)]
    if machine.vip:
        calls[:0] = reversed(machine.vip.callers)
    return [
        (printable(names.label(at)), names.place(at)) for at in (current_address(machine), *calls)
    ]


def backtrace_lines(names: ProgramNames, machine: Machine) -> list[str]:
    calls = backtrace(names, machine)
    width = max(len(label) for label, _ in calls)
    lines, depth = [], 0
    for (label, place), run in groupby(calls):
        count = len(list(run))
        repeats = f"  ({count} times)" if count > 1 else ""
        lines.append(printable(f"  #{depth:<2} {label:<{width}}  {place}{repeats}"))
        depth += count
    return lines


def monitors(names: ProgramNames, machine: Machine) -> tuple[tuple[str, str], ...]:
    """Each `:monitor`'s name and its text, which may have several lines."""
    return tuple(
        (printable(monitor.name), printable(_monitor_text(monitor, machine)))
        for monitor in names.program.monitors
    )


def _monitor_text(monitor: Monitor, machine: Machine) -> str:
    source = machine.v if monitor.on_registers else machine.memory
    content = bytes(source[monitor.start : monitor.start + monitor.length])
    if monitor.format is None:
        if monitor.on_registers:
            return f"0x{content.hex().upper()}"
        return " ".join(f"0x{byte:02X}" for byte in content)

    unread = BytesIO(content)

    def field(match: re.Match[str]) -> str:
        size = min(int(match[1] or 1), len(source))
        chunk = unread.read(size).ljust(size, b"\0")
        match match[2]:
            case "b":
                return "".join(f"{byte:08b}" for byte in chunk)
            case "c":
                return "".join(chr(byte & 0x7F) for byte in chunk if byte & 0x7F)
            case "i":
                return str(int.from_bytes(chunk[-8:]))
            case _:
                return chunk.hex().upper()

    return re.sub(r"%([0-9]*)([bcix])", field, monitor.format)
