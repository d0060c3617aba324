"""Bugs of the kinds that public emulators have, each planted in emulator.py.

A comment names the report on GitHub that a bug is drawn from, where there is one.
"""

from collections import Counter
from typing import NamedTuple

import pytest


class Planted(NamedTuple):
    opcode: str
    old: str
    new: str
    words: str  # What the finding must say.


ADD = "v[x], v[15] = a + b & 255, int(a + b > 255)"
SUBTRACT = "v[x], v[15] = a - b & 255, int(a >= b)"
RIGHT = "v[x], v[15] = shifted >> 1, shifted & 1"
LEFT = "v[x], v[15] = shifted << 1 & 255, shifted >> 7"
INDEX = "self.i = i + v[x] & S.index_mask"
GLYPH = "self.i = S.font + (v[x] & 15) * S.stride"
RANDOM = "random.randrange(256) & nn"
BCD = "v[x] // 100, v[x] // 10 % 10, v[x] % 10"
LOAD = "v[: x + 1] = memory[i : i + x + 1]"
SAVE = "memory[i : i + x + 1] = v[: x + 1]"
SHOWN = "is_shown = S.wrap or (x < self.width and y < self.height)"
HIT = "hit |= bool(self.pixels[place] & plane)"
START = "self.draw(v[x] % self.width, v[y] % self.height, n)"
JUMP = "self.pc = nnn + v[x if S.jump else 0]"

# No probe of one of these needs the opcode of another, so several share an examination.
TOGETHER = [
    # kpmiller/emulator101#30
    Planted("8XY5", "int(a >= b)", "int(a > b)", "vF wrongly when vX equals vY"),
    Planted("8XY7", "int(b >= a)", "int(b > a)", "compare with >=, not >"),
    # massung/CHIP-8#12
    Planted("8XY4", ADD, "v[x] = a + b & 255; v[15] = int(v[x] < v[y])", "when X equals Y"),
    Planted("8XY5", SUBTRACT, "v[15] = int(a >= b); v[x] = a - v[y] & 255; v[15] = int(a >= b)",
            "when Y is F"),
    Planted("FX1E", INDEX, f"{INDEX}; v[15] = 1 if self.i > 0xFFF else v[15]", "i passes FFF"),
    # f0lg0/CHIP-8#8
    Planted("8XY4", ADD, "v[15], v[x] = int(a + b > 255), a + b & 255", "when X is F"),
    # kurtjd/jaxe#21
    Planted("8XY6", RIGHT, "v[15], v[x] = shifted & 1, shifted >> 1", "when X is F"),
    Planted("8XYE", LEFT, "v[15], v[x] = shifted >> 7, shifted << 1 & 255", "vF last"),
    # diamant3/chip-walo#2
    Planted("8XY5", "int(a >= b)", "int(a < b)", "vF should be 01, and is 00"),
    # Diesel-Net/kiwi-8#22
    Planted("FX1E", INDEX, f"{INDEX}; v[15] = int(self.i > 0xFFF)", "vF stays as it is"),
    # Timendus/chip8-test-suite#28
    Planted("5XY0", "self.skip(v[x] == v[y])", "pass", "does nothing"),
    # Lonami/chip8-asm64-emu#1
    Planted("FX55", SAVE, "memory[i : i + x] = v[:x]", "vX is included"),
    # jerryshell/rsc8#7
    Planted("FX29", GLYPH, "self.i = S.font + v[x] * 5", "when vX is above F"),
    # Redcrafter/multiEmu#3
    Planted("DXYN", f"{SHOWN}\n", "is_shown = y < self.height; y, x = y + x // 64, x % 64\n",
            "crosses the edge"),
    Planted("FX0A", "self.keys.bit_length() - 1", "1", "v1 should be 05, and is 01"),
    # craigthomas/Chip8Python#51
    Planted("DXYN", START, "self.draw(v[x], v[y], n)", "starts off the screen"),
    Planted("BNNN", JUMP, "self.pc = nn + v[x]", "add all of NNN"),
    # willdurand/chipolata#78
    Planted("FX0A", "self.pc -= 0 if", "self.pc -= -2 if", "v2 should be 01, and is 00"),
    # jamesmcm/chip8go#1
    Planted("DXYN", SHOWN, "is_shown = y < self.height", "crosses the edge"),
    # ColinEberhardt/wasm-rust-chip8#7
    Planted("8XYE", "shifted >> 7", "shifted & 0x80", "vF should be 01, and is 80"),
    Planted("8XY7", "v[x], v[15] = b - a & 255, int(b >= a)",
            "v[15], v[x] = int(b >= a), b - a & 255", "when X is F"),
    # Timendus/chip8-test-suite#7
    Planted("8XY5", SUBTRACT, "v[15], v[x] = int(a >= b), a - b & 255", "when X is F"),
    # mattmikolay/chip-8#4
    Planted("8XY6", RIGHT, "v[x] = v[y] = b >> 1; v[15] = b & 1", "v2 should be 04, and is 02"),
    Planted("8XYE", LEFT, "v[x] = v[y] = b << 1 & 255; v[15] = b >> 7", "v2 should be 04"),
    # Timendus/chip8-test-suite#19
    Planted("EXA1", "== (nn == 0x9E))", "== 1 and nn == 0x9E)", "does nothing"),
    # Diesel-Net/kiwi-8#78
    Planted("EX9E", "(v[x] & S.key_mask)", "(range(16)[v[x]] if nn == 0x9E else v[x] & 15)",
            "ends the emulator when vX is above F"),
    Planted("EXA1", "(v[x] & S.key_mask)", "(range(16)[v[x]] if nn == 0xA1 else v[x] & 15)",
            "IndexError"),
    # Other common slips.
    Planted("EXA1", "== (nn == 0x9E)", "== 1", "pc should be 204, and is 206"),
    Planted("8XY5", SUBTRACT, "v[x] = a - b & 255; v[15] = int(v[x] >= b)", "before you subtract"),
    Planted("FX29", GLYPH, "self.i = S.font + x * 5", "the digits are 0 apart"),
    Planted("DXYN", HIT, "hit = bool(self.pixels[place] & plane)", "when sprites overlap"),
    Planted("DXYN", HIT, "hit += bool(self.pixels[place])", "vF should be 01, and is 02"),
    Planted("DXYN", "^= plane", "|= plane", "XOR each pixel"),
    Planted("DXYN", START, f"v[15] = 0; {START}", "when vF is a coordinate"),
    Planted("DXYN", "self.v[15] = hit", "self.v[15] = hit or self.v[15]", "nothing collides"),
    Planted("7XNN", "v[x] + nn & 255", "v[x] + nn", "v1 should be 00, and is 100"),
    Planted("7XNN", "v[x] = v[x] + nn & 255", "v[x] = (v[x] + nn) % 255 if v[x] + nn > 255 "
            "else v[x] + nn", "when the sum passes FF"),
    Planted("8XY4", "a + b > 255", "a + b >= 255", "when the sum is FF"),
    Planted("8XY4", "int(a + b > 255)", "int(a + b > 255) or v[15]", "vF is already set"),
    Planted("8XY5", "a - b & 255", "abs(a - b)", "3 - 5 is FE"),
    Planted("8XYE", "shifted << 1 & 255", "shifted << 1", "the result has 8 bits"),
    Planted("8XY3", "a & b, a ^ b", "a & b, a | b", "v1 should be 06, and is 07"),
    Planted("5XY0", "self.skip(v[x] == v[y])", "self.skip(v[x] == y)", "sets pc wrongly"),
    Planted("9XY0", "self.skip(v[x] != v[y])", "self.skip(v[x] != y)", "pc should be 206"),
    Planted("4XNN", "self.skip(v[x] != nn)", "self.skip(v[x] != n)", "after 6105 4185"),
    Planted("BNNN", JUMP, f"{JUMP} + 2", "do not add 2"),
    Planted("CXNN", RANDOM, "random.randrange(nn + 1)", "use &, not %"),
    Planted("CXNN", RANDOM, "random.Random(1).randrange(256) & nn", "seed the generator once"),
    Planted("FX33", BCD, "v[x] // 100, v[x] // 10, v[x] % 10", "v1 should be 03, and is 0D"),
    Planted("FX33", BCD, "v[x] % 10, v[x] // 10 % 10, v[x] // 100", "v0 should be 01"),
    Planted("FX29", GLYPH, "self.i = (v[x] & 15) * 5", "the digit is blank"),
    Planted("FX29", GLYPH, "self.i = S.font + v[x]", "the digits are 1 apart"),
    Planted("FX1E", INDEX, "self.i = v[x]", "i should be 305"),
    Planted("00EE", "self.stack.pop()", "self.stack.pop() - 2", "pc should be 202, and is 200"),
    Planted("00EE", "self.stack.pop()", "self.stack.pop(0)", "several calls"),
    Planted("00E0", "self.pixels = bytearray(pixel & ~self.planes for pixel in self.pixels)",
            "self.pixels[:2047] = bytes(2047)", "pixel (63, 31) should be 0"),
    Planted("FX18", "self.sound = v[x]", "self.delay = v[x]", "two timers are separate"),
    Planted("FX0A", "self.v[x], self.pressed = self.pressed, None", "self.v[x] = self.pressed",
            "when it runs again"),
    Planted("FX0A", "if self.pressed is None or", "if not self.pressed or", "which may be 0"),
]  # fmt: skip
# Other probes need these opcodes, so each of these groups has an examination to itself.
APART = [
    [
        # cookerlyk/Chip8#4
        Planted("DXYN", "top + (n or 16)", "self.height", "leaves the wrong picture"),
        # stianeklund/chip8#2
        Planted("FX65", LOAD, SAVE, "v0 should be C5"),
        Planted("FX15", "max(self.delay - 1, 0)", "self.delay - 1 & 255", "stops at 0"),
        Planted("2NNN", "append(self.pc)", "append(([self.pc] * 8)[len(self.stack)])",
                "nested 12 deep"),
    ],
    [
        # Timendus/chip8-test-suite#23
        Planted("FX65", "nn in (0x55, 0x65)", "nn == 0x55", "unlike FX55"),
        Planted("FX07", "v[x] = self.delay", "v[x] = self.sound", "not the sound timer"),
        Planted("8XYE", LEFT, "v[x], v[15] = a << 1 & 255, a >> 7", "unlike 8XY6"),
    ],
    [
        # Lonami/chip8-asm64-emu#1
        Planted("FX65", LOAD, "v[:x] = memory[i : i + x]", "vX is included"),
        Planted("FX33", BCD, "v[x] // 100, v[x] // 10 % 10, v[x] & 15", "wrong picture"),
        # Redcrafter/multiEmu#3
        Planted("DXYN", SHOWN, "is_shown = x < 64 and range(32)[y] >= 0", "ends the emulator when"),
    ],
    [Planted("6XNN", "self.pc += 2\n        x,", "self.pc += 1\n        x,", "by 2, once")],
    [Planted("6XNN", "op = memory", "op = -(memory[self.pc + 1] & 128) | memory", "are signed")],
    [Planted("ANNN", "self.i = nnn", "self.i = nn", "i should be 300, and is 000")],
    [Planted("load", "self.pixels = bytearray(2048)",
             "self.pixels = getattr(self, 'pixels', bytearray(2048))", "leaves something behind")],
]  # fmt: skip
EXTENDED = [
    Planted("00FB", "4 if op == 0xFB", "2 if op == 0xFB", "wrong picture"),
    Planted("00DN", "else -(op & 15)", "else op & 15", "wrong picture"),
    Planted("00E0", "bytearray(pixel & ~self.planes for pixel in self.pixels)",
            "bytearray(len(self.pixels))", "when planes are selected"),
    Planted("5XY2", "[v[r] for r in span]", "[v[r] for r in sorted(span)]", "count down"),
    Planted("FX30", "0x100 + (v[x] & 15) * 10", "0x100 + (v[x] & 15) * 5", "5 apart"),
    Planted("FX75", "self.flags[: x + 1] = v[: x + 1]", "self.flags[:x] = v[:x]", "inclusive"),
    Planted("3XNN", "self.pc += 4 if", "self.pc += 2 if", "F000 NNNN"),
    Planted("00FD", "sys.exit()", "pass", "does nothing"),
]  # fmt: skip


def rounds():
    """The bugs of each examination. In one, no two have the same opcode."""
    seen, shared = Counter(), {}
    for bug in TOGETHER:
        shared.setdefault(seen[bug.opcode], []).append(bug)
        seen[bug.opcode] += 1
    return [*shared.values(), *APART, EXTENDED]


@pytest.mark.parametrize("bugs", rounds(), ids=lambda bugs: " ".join(bug.opcode for bug in bugs))
def test_each_bug_is_one_finding_that_explains_it(doctor, emulator, focus_on, bugs):
    focus_on(*[bug.opcode for bug in bugs])
    platform = "xochip" if bugs[0] in EXTENDED else "chip8"
    command = emulator(*[(bug.old, bug.new) for bug in bugs])

    found = doctor("--platform", platform, "--", *command)["bugs"]

    assert sorted(bug["opcode"] for bug in found) == sorted(bug.opcode for bug in bugs)
    messages = {bug["opcode"]: bug["message"] for bug in found}
    assert [messages[bug.opcode] for bug in bugs if bug.words not in messages[bug.opcode]] == []
