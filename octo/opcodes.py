"""Every opcode, described once. The machine, the web page and all the tools read these rows.

An opcode is a 16-bit word. In a pattern, X and Y stand for register numbers, and N, NN and NNN for
a number of one, two or three hex digits. `i` is the index register, and vF doubles as the flag.
"""

from collections.abc import Callable, Container
from enum import Enum, IntFlag, auto
from functools import cache
from typing import NamedTuple

ORIGIN = 0x200
"""The address of a ROM's first byte, on most platforms."""

MEMORY_SIZE = 0x10000
MAX_ROM_SIZE = MEMORY_SIZE - ORIGIN

VARIANT_AT = {0x300: "chip8x", 0x600: "eti660"}
"""The extensions whose programs are loaded at another address."""

EXTENSION_TITLES = {
    "chip8": "CHIP-8",
    "schip10": "SUPER-CHIP",
    "schip11": "SUPER-CHIP 1.1",
    "xochip": "XO-CHIP",
    "xochip16": "XO-CHIP with four planes",
    "chip8x": "CHIP-8X",
    "eti660": "the ETI-660",
    "chip8e": "CHIP-8E",
    "megachip": "MEGA-CHIP",
    "dream6800": "the DREAM 6800",
}
"""An extension is the instructions that one interpreter added."""


class Flow(Enum):
    """Where execution goes after an instruction."""

    NEXT = auto()
    SKIP = auto()
    JUMP = auto()
    COMPUTED_JUMP = auto()
    CALL = auto()
    RETURN = auto()
    HALT = auto()


class Effect(IntFlag):
    """What an instruction touches, apart from vX, vF and the program counter."""

    NONE = 0
    SETS_I = auto()  # It gives `i` a new value, whatever that was before.
    ADDS_TO_I = auto()
    READS = auto()  # It reads memory at `i`.
    STORES = auto()  # It writes at most sixteen bytes at `i`.
    FILLS_REGISTERS = auto()  # It may write any of v0 to vF.
    DRAWS = auto()  # It draws a sprite.
    CHANGES_SCREEN = auto()  # It may change any pixel.
    SOUNDS = auto()
    SAVES_FLAGS = auto()
    RUNS_MACHINE_CODE = auto()  # Such code may do anything at all.


class Operands(NamedTuple):
    x: int
    y: int
    n: int
    nn: int
    nnn: int


def operands(word: int) -> Operands:
    return Operands(word >> 8 & 0xF, word >> 4 & 0xF, word & 0xF, word & 0xFF, word & 0xFFF)


@cache
def fixed_bits(pattern: str) -> tuple[int, int]:
    """The mask of the digits that a pattern fixes, and their value."""
    mask = "".join("0" if digit in "XYN" else "F" for digit in pattern)
    value = "".join("0" if digit in "XYN" else digit for digit in pattern)
    return int(mask, 16), int(value, 16)


def matches(pattern: str, word: int) -> bool:
    mask, value = fixed_bits(pattern)
    return word & mask == value


class Opcode(NamedTuple):
    pattern: str
    handler: str  # The function that carries it out, in the Python core and in the page's.
    syntax: str
    meaning: str
    effects: Effect = Effect.NONE
    flow: Flow = Flow.NEXT
    size: int = 2
    least_x: int = 0
    direction: int = 0  # For a jump of NN bytes from its own address: 1 forward, or -1 back.
    extension: str = "chip8"  # A platform has the opcode if this is among its `extensions`.

    @property
    def is_octo(self) -> bool:
        """Whether Octo has a statement for it."""
        return self not in VARIANT_OPCODES

    def matches(self, word: int) -> bool:
        return matches(self.pattern, word) and word >> 8 & 0xF >= self.least_x

    def target(self, word: int, next_word: int = 0, address: int = 0) -> int | None:
        """The address that the instruction names, if it names one. `address` is its own."""
        if self.direction:
            return address + self.direction * (word & 0xFF)
        if "{address}" not in self.syntax:
            return None
        digits = word & ~fixed_bits(self.pattern)[0]
        return digits << 16 | next_word if self.size == 4 else digits


def _extension(name: str, *rows: Opcode) -> tuple[Opcode, ...]:
    return tuple(row._replace(extension=name) for row in rows)


# Where two rows match a word, the later one counts.
# Octo spells a skip by the condition under which it does *not* skip.
# fmt: off
OPCODES = (
    Opcode("0NNN", "call_machine_code", "native {address}",
           "Calls machine code at {address}, which needs a COSMAC VIP.", Effect.RUNS_MACHINE_CODE),
    Opcode("0000", "run_into_zeros", "native {address}",
           "Calls machine code at 0x000.", Effect.RUNS_MACHINE_CODE, Flow.HALT),
    Opcode("00E0", "clear", "clear", "Clears the display.", Effect.CHANGES_SCREEN),
    Opcode("00EE", "return_from_call", "return", "Returns from a subroutine.", flow=Flow.RETURN),
    Opcode("1NNN", "jump", "jump {address}", "Jumps to {address}.", flow=Flow.JUMP),
    Opcode("2NNN", "call", ":call {address}", "Calls the subroutine at {address}.", flow=Flow.CALL),
    Opcode("3XNN", "skip_if_equal", "if {vx} != {nn} then",
           "Skips the next instruction if {vx} is {nn}.", flow=Flow.SKIP),
    Opcode("4XNN", "skip_if_unequal", "if {vx} == {nn} then",
           "Skips the next instruction unless {vx} is {nn}.", flow=Flow.SKIP),
    Opcode("5XY0", "skip_if_same", "if {vx} != {vy} then",
           "Skips the next instruction if {vx} equals {vy}.", flow=Flow.SKIP),
    Opcode("6XNN", "set_byte", "{vx} := {nn}", "Sets {vx} to {nn}."),
    Opcode("7XNN", "add_byte", "{vx} += {nn}", "Adds {nn} to {vx}, modulo 256, with no carry."),
    Opcode("8XY0", "copy", "{vx} := {vy}", "Copies {vy} to {vx}."),
    Opcode("8XY1", "bitwise_or", "{vx} |= {vy}", "Sets {vx} to {vx} OR {vy}."),
    Opcode("8XY2", "bitwise_and", "{vx} &= {vy}", "Sets {vx} to {vx} AND {vy}."),
    Opcode("8XY3", "bitwise_xor", "{vx} ^= {vy}", "Sets {vx} to {vx} XOR {vy}."),
    Opcode("8XY4", "add", "{vx} += {vy}", "Adds {vy} to {vx}. vF becomes 1 on a carry, or else 0."),
    Opcode("8XY5", "subtract", "{vx} -= {vy}",
           "Subtracts {vy} from {vx}. vF becomes 0 on a borrow, or else 1."),
    Opcode("8XY6", "shift_right", "{vx} >>= {vy}",
           "Sets {vx} to {vy} shifted right. vF becomes the bit shifted out."),
    Opcode("8XY7", "subtract_from", "{vx} =- {vy}",
           "Sets {vx} to {vy} minus {vx}. vF becomes 0 on a borrow, or else 1."),
    Opcode("8XYE", "shift_left", "{vx} <<= {vy}",
           "Sets {vx} to {vy} shifted left. vF becomes the bit shifted out."),
    Opcode("9XY0", "skip_if_different", "if {vx} == {vy} then",
           "Skips the next instruction unless {vx} equals {vy}.", flow=Flow.SKIP),
    Opcode("ANNN", "set_index", "i := {address}", "Points i at {address}.", Effect.SETS_I),
    Opcode("BNNN", "jump_with_offset", "jump0 {address}",
           "Jumps to {address} plus v0.", flow=Flow.COMPUTED_JUMP),
    Opcode("CXNN", "set_random", "{vx} := random {mask}", "Sets {vx} to a random byte AND {nn}."),
    Opcode("DXYN", "draw", "sprite {vx} {vy} {n}",
           "Flips the pixels of the sprite at i, at {vx}, {vy}. vF tells if any went dark.",
           Effect.READS | Effect.DRAWS),
    Opcode("EX9E", "skip_if_key_down", "if {vx} -key then",
           "Skips the next instruction if the key in {vx} is down.", flow=Flow.SKIP),
    Opcode("EXA1", "skip_if_key_up", "if {vx} key then",
           "Skips the next instruction if the key in {vx} is up.", flow=Flow.SKIP),
    Opcode("FX07", "read_delay", "{vx} := delay", "Sets {vx} to the delay timer."),
    Opcode("FX0A", "wait_for_key", "{vx} := key",
           "Waits until a key is released, and puts it in {vx}."),
    Opcode("FX15", "set_delay", "delay := {vx}",
           "Sets the delay timer to {vx}. It counts down once a frame."),
    Opcode("FX18", "set_sound", "buzzer := {vx}",
           "Sounds the buzzer for {vx} frames.", Effect.SOUNDS),
    Opcode("FX1E", "add_to_index", "i += {vx}", "Adds {vx} to i.", Effect.ADDS_TO_I),
    Opcode("FX29", "point_at_digit", "i := hex {vx}",
           "Points i at the small glyph for the digit in {vx}.", Effect.SETS_I),
    Opcode("FX33", "save_decimal", "bcd {vx}",
           "Stores the three decimal digits of {vx} in memory at i.", Effect.STORES),
    Opcode("FX55", "save", "save {vx}", "Stores v0 to {vx} in memory at i.", Effect.STORES),
    Opcode("FX65", "load", "load {vx}",
           "Loads v0 to {vx} from memory at i.", Effect.READS | Effect.FILLS_REGISTERS),
    *_extension(
        "schip10",
        Opcode("00FD", "halt", "exit", "Ends the program.", flow=Flow.HALT),
        Opcode("00FE", "enter_lores", "lores",
               "Switches to low resolution, 64 by 32.", Effect.CHANGES_SCREEN),
        Opcode("00FF", "enter_hires", "hires",
               "Switches to high resolution, 128 by 64.", Effect.CHANGES_SCREEN),
        Opcode("FX30", "point_at_large_digit", "i := bighex {vx}",
               "Points i at the large glyph for the digit in {vx}.", Effect.SETS_I),
        Opcode("FX75", "save_flags", "saveflags {vx}",
               "Stores v0 to {vx} in the flag registers, which outlast the program.",
               Effect.SAVES_FLAGS),
        Opcode("FX85", "load_flags", "loadflags {vx}", "Loads v0 to {vx} from the flag registers.",
               Effect.FILLS_REGISTERS),
    ),
    *_extension(
        "schip11",
        Opcode("00CN", "scroll_down", "scroll-down {n}",
               "Scrolls the display down by {n} pixels.", Effect.CHANGES_SCREEN),
        Opcode("00FB", "scroll_right", "scroll-right",
               "Scrolls the display right by 4 pixels.", Effect.CHANGES_SCREEN),
        Opcode("00FC", "scroll_left", "scroll-left",
               "Scrolls the display left by 4 pixels.", Effect.CHANGES_SCREEN),
    ),
    *_extension(
        "xochip",
        Opcode("00DN", "scroll_up", "scroll-up {n}",
               "Scrolls the display up by {n} pixels.", Effect.CHANGES_SCREEN),
        Opcode("5XY2", "save_range", "save {vx} - {vy}",
               "Stores {vx} to {vy} in memory at i, which stays as it is.", Effect.STORES),
        Opcode("5XY3", "load_range", "load {vx} - {vy}",
               "Loads {vx} to {vy} from memory at i, which stays as it is.",
               Effect.READS | Effect.FILLS_REGISTERS),
        Opcode("F000", "set_long_index", "i := long {address}",
               "Points i at {address}.", Effect.SETS_I, size=4),
        Opcode("FX01", "select_planes", "plane {x}",
               "Selects the planes that drawing, clearing and scrolling affect."),
        Opcode("F002", "set_pattern", "audio",
               "Loads the buzzer's pattern from the 16 bytes at i.", Effect.READS | Effect.SOUNDS),
        Opcode("FX3A", "set_pitch", "pitch := {vx}",
               "Sets the buzzer's pitch to {vx}; 64 plays 4,000 bits a second.", Effect.SOUNDS),
    ),
)

# Octo has no statement for these, so in a disassembly they are bytes, and their syntax a comment.
VARIANT_OPCODES = (
    Opcode("FX01", "select_planes", "plane {x}",
           "Selects the planes that drawing, clearing and scrolling affect.",
           least_x=4, extension="xochip16"),
    *_extension(
        "chip8x",  # Only the VIP's core runs these.
        Opcode("02A0", "next_background", "next background colour",
               "Turns the background blue, black, green or red.", Effect.CHANGES_SCREEN),
        Opcode("5XY1", "add_digits", "{vx} += {vy}, each digit modulo 8",
               "Adds each hex digit of {vy} to that of {vx}, modulo 8."),
        Opcode("BXYN", "color_rows", "colour {vy} for {n} rows at {vx}",
               "Gives the colour in {vy} to {n} rows of 8 pixels.", Effect.CHANGES_SCREEN),
        Opcode("BXY0", "color_zone", "colour {vy} for the zones at {vx}",
               "Gives the colour in {vy} to zones of 8 by 4 pixels.", Effect.CHANGES_SCREEN),
        Opcode("EXF2", "skip_on_key", "skip if key {vx} is down on keypad 2",
               "Skips if the second keypad's key in {vx} is down.", flow=Flow.SKIP),
        Opcode("EXF5", "skip_on_key", "skip if key {vx} is up on keypad 2",
               "Skips if the second keypad's key in {vx} is up.", flow=Flow.SKIP),
        Opcode("FXF8", "set_tone", "tone := {vx}", "Sets the tone to {vx}.", Effect.SOUNDS),
        Opcode("FXFB", "wait_for_input", "{vx} := input port",
               "Waits for a byte at the input port, and puts it in {vx}."),
    ),
    *_extension(
        "eti660",
        Opcode("00F8", "switch_display_on", "display on",
               "Switches the display on.", Effect.CHANGES_SCREEN),
        Opcode("00FC", "switch_display_off", "display off",
               "Switches the display off. Drawing goes on unseen.", Effect.CHANGES_SCREEN),
        Opcode("00FF", "do_nothing", "do nothing", "Does nothing."),
        Opcode("FX00", "set_pitch", "tone := {vx}", "Sets the tone to {vx}.", Effect.SOUNDS),
    ),
    *_extension(
        "chip8e",
        Opcode("00ED", "halt", "stop", "Ends the program.", flow=Flow.HALT),
        Opcode("00F2", "do_nothing", "do nothing", "Does nothing."),
        Opcode("0151", "wait_for_delay", "wait until delay is 0",
               "Waits until the delay timer is 0."),
        Opcode("0188", "skip_always", "skip", "Skips the next instruction.", flow=Flow.SKIP),
        Opcode("5XY1", "skip_if_greater", "skip if {vx} > {vy}",
               "Skips the next instruction if {vx} is more than {vy}.", flow=Flow.SKIP),
        Opcode("5XY2", "save_and_advance", "save {vx} to {vy}, moving i",
               "Stores {vx} to {vy} in memory at i, and moves i past them.", Effect.STORES),
        Opcode("5XY3", "load_and_advance", "load {vx} to {vy}, moving i",
               "Loads {vx} to {vy} from memory at i, and moves i past them.",
               Effect.READS | Effect.FILLS_REGISTERS),
        Opcode("BBNN", "jump_back", "jump back {nn} bytes",
               "Jumps back {nn} bytes from this instruction.", flow=Flow.JUMP, direction=-1),
        Opcode("BFNN", "jump_forward", "jump forward {nn} bytes",
               "Jumps forward {nn} bytes from this instruction.", flow=Flow.JUMP, direction=1),
        Opcode("FX03", "do_nothing", "output port := {vx}", "Sends {vx} to an unconnected port."),
        Opcode("FX1B", "skip_bytes", "skip {vx} bytes", "Skips {vx} bytes.", flow=Flow.SKIP),
        Opcode("FX4F", "sleep", "wait {vx} frames",
               "Sets the delay timer to {vx}, and waits until it is 0."),
        Opcode("FXE3", "read_port", "{vx} := input port, when ready", "Sets {vx} to the port's 0."),
        Opcode("FXE7", "read_port", "{vx} := input port", "Sets {vx} to the port's 0."),
    ),
    *_extension(
        "dream6800",  # Its interpreter passes over the instructions that RCA never documented.
        *(Opcode(pattern, "do_nothing", "do nothing", "Does nothing on the DREAM 6800.")
          for pattern in ("0000", "8XY3", "8XY6", "8XY7", "8XYE")),
        Opcode("F000", "halt", "stop", "Ends the program.", flow=Flow.HALT),
        Opcode("FX18", "sound_and_wait", "sound for {vx} frames, and wait",
               "Sounds the buzzer for {vx} frames, and waits.", Effect.SOUNDS),
    ),
    *_extension(
        "megachip",
        Opcode("0010", "switch_mega_mode", "mega off", "Leaves mega mode.", Effect.CHANGES_SCREEN),
        Opcode("0011", "switch_mega_mode", "mega on",
               "Switches to 256 by 192 pixels in colour.", Effect.CHANGES_SCREEN),
        Opcode("00BN", "scroll_up", "scroll-up {n}",
               "Scrolls the display up by {n} pixels.", Effect.CHANGES_SCREEN),
        Opcode("01NN", "set_mega_index", "i := long {address}",
               "Points i at {address}.", Effect.SETS_I, size=4),
        Opcode("02NN", "load_palette", "load {nn} colours",
               "Loads colours 1 to {nn} from i, as alpha, red, green and blue.", Effect.READS),
        Opcode("03NN", "set_sprite_width", "sprite width := {nn}",
               "Makes sprites {nn} pixels wide; 0 means 256."),
        Opcode("04NN", "set_sprite_height", "sprite height := {nn}",
               "Makes sprites {nn} pixels high; 0 means 256."),
        Opcode("05NN", "do_nothing", "opacity := {nn}", "Asks for a fade, which is ignored."),
        Opcode("060N", "play_sample", "play sample, mode {n}",
               "Plays the sample at i, in a loop if N is 0.", Effect.READS | Effect.SOUNDS),
        Opcode("0700", "stop_sample", "stop sample", "Stops the sample.", Effect.SOUNDS),
        Opcode("080N", "set_blend_mode", "blend mode := {n}",
               "Chooses how a sprite mixes with the colours beneath it."),
        Opcode("09NN", "set_collision_index", "collision colour := {nn}",
               "Makes drawing over colour {nn} a collision."),
    ),
)
# fmt: on

# These extend one another, so a word means the same on all that have it. The others reuse words.
OCTO_EXTENSIONS = ("chip8", "schip10", "schip11", "xochip", "xochip16")


@cache
def rows_for(word: int) -> tuple[Opcode, ...]:
    """Every row that matches a word, on any platform, the one that counts first."""
    return tuple(row for row in _rows_starting_with(word >> 12) if row.matches(word))


@cache
def _rows_starting_with(digit: int) -> list[Opcode]:
    return [row for row in reversed(OPCODES + VARIANT_OPCODES) if int(row.pattern[0], 16) == digit]


def decode(word: int, extensions: Container[str] = ()) -> Opcode | None:
    """The row for a word, or None. It is Octo's, unless one of the `extensions` has its own."""
    for row in rows_for(word):
        if row.extension in extensions or row.extension in OCTO_EXTENSIONS:
            return row
    return None


def effects_of(word: int, extensions: Container[str] = ()) -> Effect:
    return row.effects if (row := decode(word, extensions)) else Effect.NONE


def flow_of(word: int, extensions: Container[str] = ()) -> Flow | None:
    return row.flow if (row := decode(word, extensions)) else None


def size_of(word: int, extensions: Container[str] = ()) -> int:
    return row.size if (row := decode(word, extensions)) else 2


def spell(
    word: int,
    next_word: int = 0,
    name_address: Callable[[int], str] = "0x{:03X}".format,
    extensions: Container[str] = (),
) -> str:
    """An instruction in Octo's words, if it has any. Only one of four bytes reads `next_word`."""
    opcode = decode(word, extensions)
    if opcode is None:
        return f"0x{word >> 8:02X} 0x{word & 0xFF:02X}"
    target = opcode.target(word, next_word)
    return fill_in(opcode.syntax, word, "" if target is None else name_address(target), "x")


def explain(word: int, next_word: int = 0, extensions: Container[str] = ()) -> str:
    """What an instruction does, as a sentence."""
    opcode = decode(word, extensions)
    if opcode is None:
        return "This is no instruction."
    return fill_in(opcode.meaning, word, f"0x{opcode.target(word, next_word) or 0:03X}")


def fill_in(text: str, word: int, address: str = "", digits: str = "X") -> str:
    """Put a word's operands in place of {vx}, {nn} and the like. `digits` is "x" or "X"."""
    x, y, n, nn, _ = operands(word)
    vx, vy = f"v{x:{digits}}", f"v{y:{digits}}"
    return text.format(vx=vx, vy=vy, x=x, n=n, nn=nn, mask=f"0x{nn:02X}", address=address)
