"""A small emulator that shares nothing with ours. The tests plant bugs in a copy of its source.

Each argument, such as `shift=1`, changes a setting. With `rom=PATH` it prints a log of that game.
"""

import random
import sys

SETTINGS = {
    "shift": 0,
    "logic": 0,
    "advance": 1,  # What i gains beyond X, or -1 if it stays.
    "jump": 0,
    "wrap": 0,
    "index_mask": 0xFFFF,
    "key_mask": 0xF,
    "big": 0,  # The width in bytes of a low-resolution sprite of height 0.
    "font": 0x50,
    "stride": 5,
    "invert": 0,  # XORed with the font, for other glyphs.
    "repeat": 1,  # Does a waiting FX0A repeat itself?
    "double": 0,  # Does `screen` double low resolution?
    "garbage": 0,  # What the registers start with.
    "chatty": 0,
    "steps": 3000,
    "rom": "",
}
for argument in sys.argv[1:]:
    name, value = argument.split("=", 1)
    SETTINGS[name] = value if name == "rom" else int(value, 0)
S = type("Settings", (), SETTINGS)
DIGITS = "F999F26227F1F8FF1F1F99F11F8F1FF8F9FF1244F9F9FF9F1FF9F99E9E9EF888FE999EF8F8FF8F88"
STATE = "=" + " %02X" * 18
FONTS = bytearray(0x1000)
for place, digit in enumerate(DIGITS):
    row = int(digit, 16) << 4 ^ S.invert
    FONTS[S.font + place // 5 * S.stride + place % 5] = FONTS[0x100 + place * 2] = row


class Chip8:
    def load(self, path):
        self.memory = bytearray(0x10000)
        self.memory[:0x1000] = FONTS
        with open(path, "rb") as file:  # noqa: PTH123 (pathlib takes long to import)
            rom = file.read()
        self.memory[0x200 : 0x200 + len(rom)] = rom
        self.pc, self.i, self.v = 0x200, S.garbage, [S.garbage] * 16
        self.stack, self.flags = [], [0] * 16
        self.delay = self.sound = self.keys = 0
        self.waiting = self.pressed = None
        self.width, self.height, self.planes = 64, 32, 1
        self.pixels = bytearray(2048)

    def tick(self):
        self.delay = max(self.delay - 1, 0)
        self.sound = max(self.sound - 1, 0)

    def skip(self, condition):
        if condition:
            self.pc += 4 if self.memory[self.pc : self.pc + 2] == b"\xf0\x00" else 2

    def got_key(self, x):
        if self.pressed is None and self.keys:
            self.pressed = self.keys.bit_length() - 1
        if self.pressed is None or self.keys >> self.pressed & 1:
            return False
        self.v[x], self.pressed = self.pressed, None
        return True

    def step(self):
        if self.waiting is not None:
            self.waiting = None if self.got_key(self.waiting) else self.waiting
            return
        v, memory = self.v, self.memory
        op = memory[self.pc] << 8 | memory[self.pc + 1]
        self.pc += 2
        x, y, n, nn, nnn = op >> 8 & 15, op >> 4 & 15, op & 15, op & 255, op & 0xFFF
        span = range(x, y + 1) if x <= y else range(x, y - 1, -1)
        match op >> 12:
            case 0:
                self.system(op)
            case 1:
                self.pc = nnn
            case 2:
                self.stack.append(self.pc)
                self.pc = nnn  # Call.
            case 3:
                self.skip(v[x] == nn)
            case 4:
                self.skip(v[x] != nn)
            case 5 if n == 2:
                memory[self.i : self.i + len(span)] = [v[r] for r in span]
            case 5 if n == 3:
                for offset, r in enumerate(span):
                    v[r] = memory[self.i + offset]
            case 5:
                self.skip(v[x] == v[y])
            case 6:
                v[x] = nn
            case 7:
                v[x] = v[x] + nn & 255
            case 8:
                self.arithmetic(x, y, n)
            case 9:
                self.skip(v[x] != v[y])
            case 10:
                self.i = nnn
            case 11:
                self.pc = nnn + v[x if S.jump else 0]
            case 12:
                v[x] = random.randrange(256) & nn
            case 13:
                self.draw(v[x] % self.width, v[y] % self.height, n)
            case 14:
                self.skip((self.keys >> (v[x] & S.key_mask) & 1) == (nn == 0x9E))
            case 15:
                self.other(x, nn)

    def system(self, op):
        if op == 0xE0:
            self.pixels = bytearray(pixel & ~self.planes for pixel in self.pixels)
        elif op == 0xEE:
            self.pc = self.stack.pop()
        elif op == 0xFD:
            sys.exit()
        elif op in (0xFE, 0xFF):
            self.width, self.height = (128, 64) if op == 0xFF else (64, 32)
            self.pixels = bytearray(self.width * self.height)
        elif op in (0xFB, 0xFC):
            self.scroll(4 if op == 0xFB else -4, 0)
        elif op >> 4 in (0xC, 0xD):
            self.scroll(0, op & 15 if op >> 4 == 0xC else -(op & 15))

    def scroll(self, right, down):
        old = self.pixels
        self.pixels = bytearray(pixel & ~self.planes for pixel in old)
        for place in [place for place, pixel in enumerate(old) if pixel]:
            x, y = place % self.width + right, place // self.width + down
            if 0 <= x < self.width and 0 <= y < self.height:
                self.pixels[y * self.width + x] |= old[place] & self.planes

    def arithmetic(self, x, y, n):
        v = self.v
        a, b = v[x], v[y]
        shifted = a if S.shift else b
        if n < 4:
            v[x] = (b, a | b, a & b, a ^ b)[n]
            if n and S.logic:
                v[15] = 0
        elif n == 4:
            v[x], v[15] = a + b & 255, int(a + b > 255)
        elif n == 5:
            v[x], v[15] = a - b & 255, int(a >= b)
        elif n == 6:
            v[x], v[15] = shifted >> 1, shifted & 1
        elif n == 7:
            v[x], v[15] = b - a & 255, int(b >= a)
        elif n == 14:
            v[x], v[15] = shifted << 1 & 255, shifted >> 7

    def draw(self, left, top, n):
        size = 1 if n else 2 if self.width == 128 else S.big
        address, hit = self.i, 0
        for plane in (plane for plane in (1, 2) if self.planes & plane):
            for y in range(top, top + (n or 16)):
                bits = int.from_bytes(self.memory[address : address + size])
                address += size
                for column in range(8 * size):
                    x = left + column
                    is_shown = S.wrap or (x < self.width and y < self.height)
                    if bits >> 8 * size - 1 - column & 1 and is_shown:
                        place = y % self.height * self.width + x % self.width
                        hit |= bool(self.pixels[place] & plane)
                        self.pixels[place] ^= plane
        self.v[15] = hit

    def other(self, x, nn):
        v, memory, i = self.v, self.memory, self.i
        if nn == 0x00:
            self.i = memory[self.pc] << 8 | memory[self.pc + 1]
            self.pc += 2  # Long.
        elif nn == 0x01:
            self.planes = x
        elif nn == 0x07:
            v[x] = self.delay
        elif nn == 0x0A and not S.repeat:
            self.waiting = x
        elif nn == 0x0A:
            self.pc -= 0 if self.got_key(x) else 2
        elif nn == 0x15:
            self.delay = v[x]
        elif nn == 0x18:
            self.sound = v[x]
        elif nn == 0x1E:
            self.i = i + v[x] & S.index_mask
        elif nn == 0x29:
            self.i = S.font + (v[x] & 15) * S.stride
        elif nn == 0x30:
            self.i = 0x100 + (v[x] & 15) * 10
        elif nn == 0x33:
            memory[i : i + 3] = v[x] // 100, v[x] // 10 % 10, v[x] % 10
        elif nn == 0x55:
            memory[i : i + x + 1] = v[: x + 1]
        elif nn == 0x65:
            v[: x + 1] = memory[i : i + x + 1]
        elif nn == 0x75:
            self.flags[: x + 1] = v[: x + 1]
        elif nn == 0x85:
            v[: x + 1] = self.flags[: x + 1]
        if nn in (0x55, 0x65) and S.advance >= 0:
            self.i = i + x + S.advance & S.index_mask

    def state(self):
        return STATE % (self.pc, self.i, *self.v)

    def screen(self):
        digits = self.pixels.hex()[1::2]
        if S.double and self.width == 64:
            wide = "".join(digit * 2 for digit in digits)
            digits = "".join(wide[start : start + 128] * 2 for start in range(0, 4096, 128))
        return "= " + digits


def play(chip8):
    chip8.load(S.rom)
    random.seed(1)
    for step in range(S.steps):
        print(chip8.state())
        chip8.step()
        if step % 15 == 0:
            chip8.tick()
        if step % 100 == 0:
            chip8.keys = 0 if chip8.keys else 1 << random.randrange(16)


def serve(chip8):
    for line in sys.stdin:
        command, _, rest = line.rstrip("\n").partition(" ")
        if S.chatty:
            print("===", command, "===")
            print("debug:", command, file=sys.stderr)
        if command == "load":
            chip8.load(rest)
        elif command == "keys":
            chip8.keys = int(rest, 16)
        elif answer := getattr(chip8, command)():
            print(answer, flush=True)


(play if S.rom else serve)(Chip8())
