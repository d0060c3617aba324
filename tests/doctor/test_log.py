"""`chip8 doctor --rom --log`, on logs that emulator.py writes."""

import random
import subprocess
import tracemalloc
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path

import pytest
from random_programs import random_program

from chip8 import Machine
from chip8.doctor.log import follow
from chip8.machine.faults import MachineError
from chip8.machine.platforms import MAINLINE_PLATFORMS
from octo import assemble

ROMS = sorted((Path(__file__).parents[2] / "roms").glob("*.ch8"))
SEEDS = 25
GAME = """
: main
  loop
    v0 := random 0xFF  v1 := random 0x1F  v2 := random 3
    i := digits  bcd v0  i := digits  load v2
    i := hex v1  v3 := random 0xFF  v4 := random 0xFF  sprite v3 v4 5
    i := block  v3 := random 0xFF  sprite v3 v4 4
    v5 := random 7  v6 := random 7  v5 -= v6  v5 >>= v6  v5 |= v6
    delay := v6  v7 := delay  if v6 key then v8 += 1
    if v1 == 7 then v9 := key
    if v1 == 8 then clear
    i := hex v1  load v1  helper
  again
: helper  i := digits  save v1  ;
: digits 0 0 0
: block 0xFF 0x81 0x81 0xFF
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.ch8").write_bytes(assemble(GAME).rom)
    return tmp_path / "game.ch8"


@pytest.fixture
def log_of(emulator, tmp_path):
    def write(rom, *edits, settings=""):
        command = [*emulator(*edits, settings=settings), f"rom={rom}"]
        with (tmp_path / "game.log").open("wb") as file:
            subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=False)
        return tmp_path / "game.log"

    return write


@pytest.mark.parametrize("rom", ROMS, ids=lambda rom: rom.stem)
def test_a_real_game_raises_no_alarm(doctor, log_of, rom):
    report = doctor("--rom", rom, "--log", log_of(rom, settings="repeat=0 font=0 invert=0xF0"))

    assert (report["bugs"], report["warnings"], report["checked"]) == ([], [], 2999)


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        ("logic=1 repeat=0 font=0xF00", (False, True, "x+1", False)),
        ("shift=1 advance=-1 wrap=1 invert=0x3C stride=8 garbage=7", (True, False, "0", True)),
    ],
)
def test_quirks_fonts_keys_and_chance_are_adopted(doctor, log_of, game, settings, found):
    report = doctor("--rom", game, "--log", log_of(game, settings=f"{settings} steps=20000"))

    assert report["bugs"] == []
    names = ("shifts_in_place", "logic_clears_vf", "load_store_advance", "sprites_wrap")
    assert tuple(report["quirks"][name] for name in names) == found


@pytest.mark.parametrize(
    ("opcode", "old", "new"),
    [
        ("8XY5", "int(a >= b)", "int(a > b)"),
        ("CXNN", "random.randrange(256) & nn", "random.randrange(256)"),
        ("DXYN", "self.v[15] = hit", "self.v[15] = 0"),
        ("00EE", "self.stack.pop()", "self.stack.pop() + 2"),
        ("FX07", "max(self.delay - 1, 0)", "self.delay - 1 & 255"),
        ("FX29", "(v[x] & 15) * S.stride", "v[x]"),
        ("FX0A", "= self.pressed, None", "= self.pressed + 16, None"),
    ],
)
def test_the_first_wrong_instruction_is_named(doctor, log_of, game, opcode, old, new):
    log = log_of(game, (old, new), settings="steps=20000")

    (bug,) = doctor("--rom", game, "--log", log)["bugs"]

    assert bug["opcode"] == opcode
    line = log.read_text().splitlines()[bug["line"] - 1]
    assert int(line.split()[1], 16) == bug["address"]


def test_a_wrong_byte_leads_to_the_store_that_wrote_it(doctor, log_of, game):
    log = log_of(game, ("v[x] // 10 % 10", "v[x] // 10 + 1"))

    (bug,) = doctor("--rom", game, "--log", log)["bugs"]

    assert (bug["opcode"], bug["store"]) == (
        "FX65",
        {"opcode": "FX33", "line": 5, "address": 0x208},
    )
    assert "stored by FX33 (bcd vx)" in bug["message"]


def test_a_number_too_large_for_its_register_is_shown_as_printed():
    lines = [f"= {pc} 0 {v0}{' 00' * 15}\n" for pc, v0 in (("200", "FF"), ("202", "100"))]

    (bug,) = follow(bytes.fromhex("7001"), lines, "log").bugs

    assert "v0 should be 00, and is 100" in bug["message"]


@pytest.mark.parametrize(("size", "bugs"), [(2, 0), (4000, 1)])
def test_i_may_wrap_at_4k_only_if_the_game_fits(size, bugs):
    lines = [f"= {start} 02{' 00' * 15}\n" for start in ("200 FFF", "202 001")]

    assert len(follow(bytes.fromhex("F01E").ljust(size, b"\0"), lines, "log").bugs) == bugs


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_as_people_save_it_is_read(doctor, log_of, game, encoding):
    log = log_of(game)
    text = log.read_text().replace("\n", "\r\n=== other output, \N{EM DASH}\r\n", 5)
    log.write_bytes(text[:-2].encode(encoding))  # The last line is cut off within a number.

    report = doctor("--rom", game, "--log", log)

    assert (report["bugs"], report["checked"]) == ([], 2998)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "game.log: no line starts with `=`"),
        ("hello\n= 200 0 0\n", "game.log:2: a state is `=` and 18 hexadecimal numbers"),
        ("= 202" + " 0" * 17, "game.log:1: pc starts at 202"),
    ],
)
def test_a_bad_log_is_refused(cli, game, text, words):
    Path("game.log").write_text(text)

    result = cli("doctor", "--rom", game, "--log", "game.log")

    assert result.exit_code == 1
    assert words in result.stderr


def random_log(rng, platform):
    rom, lines = random_program(rng, platform), []
    machine = Machine(rom, platform, seed=1)
    machine.memory[:0x200] = rng.randbytes(0x200)
    with suppress(MachineError):
        for _ in range(200):
            lines.append(f"= {machine.pc:X} {machine.i:X} {machine.v.hex(' ')}\n")
            word = int.from_bytes(machine.memory[machine.pc % len(machine.memory) :][:2])
            if word & 0xF00E == 0x5002 and not platform.has("xochip"):
                break  # A VIP runs XO-CHIP's 5XY2 and 5XY3 as 5XY0. No real program counts on it.
            rng.choice([machine.press, machine.release])(rng.randrange(16))
            machine.advance(1)
    return rom, lines


@pytest.mark.parametrize("name", MAINLINE_PLATFORMS)
def test_random_programs_raise_no_alarm_on_our_platforms(name):
    for seed in range(SEEDS):
        rom, lines = random_log(random.Random(seed), MAINLINE_PLATFORMS[name])

        assert follow(rom, lines, "log").bugs == [], seed


def test_wild_numbers_in_a_log_are_a_bug_or_are_adopted():
    found = 0
    for seed in range(SEEDS):
        rom, lines = random_log(rng := random.Random(seed), MAINLINE_PLATFORMS["xochip"])
        for place in range(rng.randrange(1, 9), len(lines)):
            numbers = lines[place].split()
            numbers[rng.randrange(1, 19)] = rng.choice(["-1", "100", "FFFF", "123456"])
            lines[place] = " ".join(numbers) + "\n"
        found += len(follow(rom, lines, "log").bugs)
    assert found > SEEDS / 2


def test_a_long_log_is_not_kept_in_memory():
    def peak(count):
        lines = (
            f"= {0x200 + n % 2 * 2:X} 0 {(n + 1) // 2 % 256:X}{' 0' * 15}\n" for n in range(count)
        )
        tracemalloc.start()
        report = follow(bytes.fromhex("7001 1200"), chain(repeat("noise\n", 3), lines), "log")
        _, size = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert (report.bugs, report.checked) == ([], count - 1)
        return size

    assert peak(1000) + 100_000 > peak(10_000)
