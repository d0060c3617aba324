"""The adapters of docs/doctor.md, each around a toy machine that shows which command reached it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from chip8.doctor.protocol import Emulator, State

PAGE = (Path(__file__).parents[2] / "docs/doctor.md").read_text(encoding="utf-8")
C = """
#include <stdio.h>
typedef struct { unsigned pc, i; unsigned char v[16], keys[16], pixels[2048]; } Chip8;
void reset_and_load(Chip8 *c, char *path) {
    *c = (Chip8){.pc = 0x200, .v = {fgetc(fopen(path, "rb"))}};
}
void step(Chip8 *c) { c->pc += 2; c->v[15] = c->keys[11] + 2 * c->keys[1]; c->pixels[67] = 1; }
void tick_timers(Chip8 *c) { c->i += 0xAB; }
ADAPTER
int main(void) { Chip8 chip8; doctor(&chip8); }
"""
PYTHON = """
class Chip8:
    def __init__(self, path):
        self.pc, self.i, self.pixels = 0x200, 0, [False] * 2048
        self.v = [open(path, "rb").read()[0]] + [0] * 15
    def step(self):
        self.pc, self.v[15], self.pixels[67] = self.pc + 2, self.keys[11] + 2 * self.keys[1], True
    def tick_timers(self):
        self.i += 0xAB
ADAPTER
doctor()
"""
RUST = """
struct Chip8 { pc: u16, i: u16, v: [u8; 16], keys: [bool; 16], pixels: [bool; 2048] }
impl Chip8 {
    fn new(rom: &[u8]) -> Self {
        let mut v = [0; 16];
        v[..rom.len()].copy_from_slice(rom);
        Chip8 { pc: 0x200, i: 0, v, keys: [false; 16], pixels: [false; 2048] }
    }
    fn step(&mut self) {
        self.pc += 2;
        self.v[15] = self.keys[11] as u8 + 2 * self.keys[1] as u8;
        self.pixels[67] = true;
    }
    fn tick_timers(&mut self) { self.i += 0xAB; }
}
ADAPTER
fn main() { doctor(); }
"""
JAVASCRIPT = """
class Chip8 {
  pc = 0x200; i = 0; v = new Uint8Array(16); keys = []; pixels = new Uint8Array(2048);
  constructor(rom) { this.v.set(rom); }
  step() { this.pc += 2; this.v[15] = this.keys[11] + 2 * this.keys[1]; this.pixels[67] = 1; }
  tickTimers() { this.i += 0xab; }
}
ADAPTER
doctor();
"""


@pytest.mark.parametrize(
    ("language", "tool", "name", "toy"),
    [
        ("c", "cc", "toy.c", C),
        ("python", sys.executable, "toy.py", PYTHON),
        ("rust", "rustc", "toy.rs", RUST),
        ("javascript", "node", "toy.js", JAVASCRIPT),
    ],
    ids=["c", "python", "rust", "javascript"],
)
def test_the_adapter_speaks_the_protocol(tmp_path, language, tool, name, toy):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    (adapter,) = re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.M | re.S)
    (tmp_path / name).write_text(toy.replace("ADAPTER", adapter))
    (rom := tmp_path / "a rom.ch8").write_bytes(b"\xc7")
    command = [tool, str(tmp_path / name)]
    if language in ("c", "rust"):
        subprocess.run([*command, "-o", tmp_path / "toy.exe"], check=True)
        command = [str(tmp_path / "toy.exe")]
    emulator = Emulator(command, timeout=30)

    state, screen = emulator.ask([f"load {rom}", "keys 0801", "step", "tick", "state", "screen"])
    emulator.close()

    assert state == State(0x202, 0xAB, bytes([0xC7, *[0] * 14, 1]))
    assert (screen.shape, screen.sum(), screen[1, 3]) == ((32, 64), 1, 1)
