"""Lay a ROM's instructions and data out as Octo source."""

from octo import cdp1802
from octo.disassembler.data import LARGEST_LIKELY_SPRITE, find_uses, pixels
from octo.disassembler.flow import Instruction, RomImage, follow
from octo.disassembler.guesses import find_code
from octo.disassembler.native import NativeInstruction, find_native_code
from octo.disassembler.structure import find_loops, name_addresses
from octo.errors import InputError
from octo.opcodes import MEMORY_SIZE, ORIGIN, Flow, spell

INDENT = "  "
DEEPEST_INDENT = 12
BYTES_PER_LINE = 8


class Writer:
    def __init__(self, image: RomImage) -> None:
        if len(image.bytes) > MEMORY_SIZE and not image.has_far_addresses:
            size, room = len(image.addresses), MEMORY_SIZE - image.origin
            raise InputError(f"the ROM has {size:,} bytes, and memory holds {room:,}")
        self.image = image
        guessed = find_code(image)
        # Data often reads as a call to machine code, so only a sure one makes a hybrid.
        is_hybrid = any(step.is_native for step in follow(image).values())
        self.native = find_native_code(image, guessed.values() if is_hybrid else ())
        in_native = {at for step in self.native.values() for at in range(step.address, step.end)}
        self.code = {
            at: step for at, step in guessed.items() if in_native.isdisjoint(range(at, step.end))
        }
        self.uses = find_uses(self.image, self.code)
        self.loops = find_loops(self.code)
        self.loop_starts = set(self.loops.values())
        self.names = name_addresses(self.image, self.code, self.uses, self.loops)
        for step in self.native.values():
            if step.target in self.native:
                self.names.setdefault(step.target, f"native-{step.target:03X}")
        self.constants = [f":origin 0x{image.origin:03X}"] * (image.origin != ORIGIN)
        if len(image.bytes) > MEMORY_SIZE:
            self.constants.append("# This is for reading. Octo assembles only the first 64K.")
        self.lines: list[str] = []
        self.depth = 1

    def source(self) -> str:
        self.lines.append(": main")
        address = self.image.origin
        while address in self.image.addresses:
            if address in self.code:
                address = self._write_code(address)
            elif address in self.native:
                address = self._write_native(address)
            else:
                address = self._write_data(address)
        return "\n".join([*self.constants, *[""] * bool(self.constants), *self.lines, ""])

    def _write(self, text: str) -> None:
        self.lines.append(INDENT * min(self.depth, DEEPEST_INDENT) + text)

    def _write_label(self, address: int, *, apart: bool) -> None:
        if address == self.image.origin:
            return
        name = self.names.get(address)
        if apart or (name and name.startswith(("sub", "cases"))):
            self.lines.append("")
        if name:
            self.lines.append(f": {name}")

    def _write_code(self, address: int) -> int:
        """Write instructions up to the next data, and return its address."""
        start = address
        while step := self.code.get(address):
            self._write_label(address, apart=address == start)
            self._write_inner_names(step)
            if address in self.loop_starts:
                self._write("loop")
                self.depth += 1
            if address in self.loops:
                self.depth -= 1
                self._write("again")
            elif self.lines[-1].endswith(" then") and step.opcode.flow is not Flow.SKIP:
                self.lines[-1] += f" {self._spell(step)}"
            else:
                self._write(self._spell(step))
            address = step.end
            if step.arguments and self._end_of_data(address - 1) >= address + step.arguments:
                row = self.image.bytes[address : address + step.arguments]
                self._write(f"{_numbers(row)}  # read by the machine code")
                address += step.arguments
        return address

    def _write_inner_names(self, step: Instruction | NativeInstruction) -> None:
        """Self-modifying code points into the middle of instructions, where no label can stand."""
        for address in range(step.address + 1, step.end):
            if name := self.names.get(address):
                if address == step.address + 1:
                    self._write(f":next {name}")
                else:
                    self.constants.append(f":const {name} 0x{address:03X}")

    def _spell(self, step: Instruction) -> str:
        target = step.target or 0
        if step.opcode.flow is Flow.CALL and (target in self.code and target in self.names):
            return self.names[target]
        text = spell(step.word, target, self._name, self.image.extensions)
        if step.opcode.is_octo:
            return text
        return f"{_numbers(self.image.bytes[step.address : step.end])}  # {text}"

    def _name(self, address: int) -> str:
        return self.names.get(address, f"0x{address:03X}")

    def _write_native(self, address: int) -> int:
        """Write machine code as bytes, an instruction a line, and return the address after it."""
        start = address
        while step := self.native.get(address):
            self._write_label(address, apart=address == start)
            self._write_inner_names(step)
            text = cdp1802.spell(step.code, address, self._name)
            self._write(f"{_numbers(step.code):14}  # {text}")
            address = step.end
        return address

    def _write_data(self, start: int) -> int:
        """Write bytes up to the next name or instruction, and return its address."""
        self._write_label(start, apart=True)
        end = self._end_of_data(start)
        block = self.image.bytes[start:end]

        drawn = 0
        if (use := self.uses.get(start)) and use.size:
            drawn = len(block) if len(block) <= LARGEST_LIKELY_SPRITE else use.size
            for row in _rows(block[:drawn], use.row_size):
                self._write(f"{_numbers(row)}  # {pixels(row)}")
        for row in _rows(block[drawn:], BYTES_PER_LINE):
            self._write(_numbers(row))
        return end

    def _end_of_data(self, start: int) -> int:
        end, stops = start + 1, (self.names, self.code, self.native)
        while end in self.image.addresses and not any(end in addresses for addresses in stops):
            end += 1
        return end


def _rows(block: bytes, size: int) -> list[bytes]:
    return [block[start : start + size] for start in range(0, len(block), size)]


def _numbers(row: bytes) -> str:
    return " ".join(f"0x{byte:02X}" for byte in row)
