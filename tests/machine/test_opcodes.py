"""Every instruction, as XO-CHIP runs it. test_quirks.py has the other platforms' differences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from programs import UNTIMED_PLATFORMS, boot, box, lit, run

import chip8
from octo.opcodes import OPCODES, VARIANT_OPCODES

BYTES = st.integers(0, 255)
SOLID = ": solid " + "0xFF " * 64

ARITHMETIC = {
    ":=": lambda x, y: (y, 9),
    "|=": lambda x, y: (x | y, 9),
    "&=": lambda x, y: (x & y, 9),
    "^=": lambda x, y: (x ^ y, 9),
    "+=": lambda x, y: ((x + y) % 256, x + y > 255),
    "-=": lambda x, y: ((x - y) % 256, x >= y),
    "=-": lambda x, y: ((y - x) % 256, y >= x),
    ">>=": lambda x, y: (y // 2, y % 2),
    "<<=": lambda x, y: (y * 2 % 256, y >= 128),
}


def compute(statement, **registers):
    machine = boot(statement)
    for name, value in registers.items():
        machine.v[int(name[1], 16)] = value
    machine.step()
    return machine.v


@pytest.mark.parametrize("operator", ARITHMETIC)
@given(x=BYTES, y=BYTES)
def test_arithmetic_gives_result_and_flag(operator, x, y):
    v = compute(f"v1 {operator} v2", v1=x, v2=y, vf=9)
    assert (v[1], v[0xF]) == ARITHMETIC[operator](x, y)


@pytest.mark.parametrize("operator", ["+=", "-=", "=-", ">>=", "<<="])
@given(x=BYTES, y=BYTES)
def test_vf_is_read_first_and_the_flag_written_last(operator, x, y):
    result, flag = ARITHMETIC[operator](x, y)
    assert compute(f"vf {operator} v2", vf=x, v2=y)[0xF] == flag
    assert compute(f"v1 {operator} vf", v1=x, vf=y)[1] == result


def test_adding_a_byte_or_to_i_sets_no_flag():
    machine = run("v1 := 200 v1 += 100 i := 0xFFF i += v1")
    assert (machine.v[1], machine.i, machine.v[0xF]) == (44, 0x102B, 0)


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("v1 == 5", True), ("v1 == 6", False), ("v1 != 5", False), ("v1 != 6", True),
        ("v1 == v2", True), ("v1 == v3", False), ("v1 != v2", False), ("v1 != v3", True),
        ("v1 key", True), ("v3 key", False), ("v1 -key", False), ("v3 -key", True),
    ],
)  # fmt: skip
def test_skips(condition, holds):
    machine = boot(f"v1 := 5 v2 := 5 if {condition} then v4 := 1 v5 := 1 loop again")
    machine.press(5)
    machine.run_frames(1)
    assert (machine.v[4], machine.v[5]) == (holds, 1)


def test_calls_nest_and_return():
    machine = boot("outer v0 := 1 loop again : outer inner ; : inner ;")
    machine.step(2)
    assert machine.stack == (0x202, 0x208)
    machine.run_frames(1)
    assert (machine.stack, machine.v[0]) == ((), 1)


def test_jump0_may_leave_the_first_4k():
    machine = boot("v0 := 0x10 jump0 0xFFF")
    machine.step(2)
    assert machine.pc == 0x100F


def test_long_load():
    assert run("i := long 0xBEEF").i == 0xBEEF


def test_bcd():
    machine = run("v3 := 209 i := 0x400 bcd v3")
    assert (list(machine.memory[0x400:0x403]), machine.i) == ([2, 0, 9], 0x400)


def test_save_and_load():
    machine = run("v0 := 1 v1 := 2 v2 := 3 v3 := 4 i := 0x400 save v2 i := 0x401 load v1")
    assert list(machine.memory[0x400:0x404]) == [1, 2, 3, 0]
    assert list(machine.v[:4]) == [2, 3, 3, 4]


def test_register_ranges_run_either_way_and_leave_i():
    machine = run("v1 := 1 v2 := 2 v3 := 3 i := 0x400 save v3 - v1 load v5 - v7 load va - v8")
    assert list(machine.memory[0x400:0x404]) == [3, 2, 1, 0]
    assert (list(machine.v[5:11]), machine.i) == ([3, 2, 1, 1, 2, 3], 0x400)


def test_memory_wraps_at_its_end():
    machine = run("v0 := 7 v1 := 8 i := long 0xFFFF save v1")
    assert (machine.memory[0xFFFF], machine.memory[0], machine.i) == (7, 8, 1)


def test_an_instruction_may_straddle_the_end_of_memory():
    machine = boot("clear")
    machine.memory[0xFFFF], machine.memory[0], machine.pc = 0x63, 0x21, 0xFFFF
    machine.step()
    assert (machine.v[3], machine.pc) == (0x21, 1)


def test_rewritten_code_takes_effect_at_once():
    machine = boot("loop : target v5 += 1 v0 := 0x76 i := target save v0 again")
    machine.step(15)
    assert (machine.v[5], machine.v[6]) == (1, 2)
    machine.memory[0x200:0x202] = b"\x67\x09"
    machine.step()
    assert machine.v[7] == 9


def test_flag_registers():
    machine = run("v0 := 1 vf := 2 saveflags vf v0 := 0 vf := 0 loadflags v0")
    assert (machine.flags[0], machine.flags[15], machine.v[0], machine.v[15]) == (1, 2, 1, 0)


@given(seed=st.integers(0, 2**32 - 1), mask=BYTES)
def test_random_follows_the_documented_generator(seed, mask):
    machine = boot(f"loop v0 := random {mask} again", seed=seed)
    for _ in range(3):
        seed = (seed + 0x9E3779B9) % 2**32
        z = (seed ^ seed >> 16) * 0x85EBCA6B % 2**32
        z = (z ^ z >> 13) * 0xC2B2AE35 % 2**32
        machine.step(2)
        assert machine.v[0] == z >> 24 & mask


def test_digits_use_the_low_nibble():
    assert run("v0 := 0x1A i := hex v0").i == 50
    assert run("v0 := 0x1A i := bighex v0").i == 0x50 + 100


def test_timers_count_down_to_zero():
    machine = boot("v0 := 3 delay := v0 buzzer := v0 loop v1 := delay again")
    seen = []
    for _ in range(5):
        machine.run_frames(1)
        seen.append((machine.v[1], machine.delay, machine.sound))
    assert seen == [(3, 2, 2), (2, 1, 1), (1, 0, 0), (0, 0, 0), (0, 0, 0)]


def test_sprites_xor_and_collide():
    machine = boot(f"i := solid v1 := 4 sprite v0 v0 2 sprite v1 v0 1 {SOLID}")
    machine.step(3)
    assert (lit(machine), machine.v[0xF]) == (box(0, 0, 8, 2), 0)
    machine.step()
    assert (lit(machine), machine.v[0xF]) == (box(0, 0, 8, 2) ^ box(4, 0, 8, 1), 1)


def test_sprite_reads_vf_before_clearing_it():
    assert lit(run("i := solid vf := 3 sprite vf vf 1", data=SOLID)) == box(3, 3, 8, 1)


def test_two_planes_take_consecutive_data():
    machine = run("plane 3 i := art sprite v0 v0 1", data=": art 0b11000000 0b10100000")
    assert machine.screen[0, :4].tolist() == [3, 1, 2, 0]


def test_plane_zero_changes_nothing():
    code = "i := solid sprite v0 v0 1 plane 0 vf := 1 sprite v0 v0 1 clear scroll-down 1"
    machine = run(code, data=SOLID)
    assert (lit(machine), machine.v[0xF]) == (box(0, 0, 8, 1), 0)


def test_clear_wipes_only_the_selected_planes():
    assert run("plane 3 i := solid sprite v0 v0 1 plane 1 clear", data=SOLID).screen.max() == 2


@pytest.mark.parametrize(("mode", "shape"), [("lores", (32, 64)), ("hires", (64, 128))])
def test_a_mode_switch_wipes_every_plane_and_keeps_the_mask(mode, shape):
    machine = run(f"plane 3 i := solid sprite v0 v0 1 plane 2 {mode}", data=SOLID)
    assert (machine.screen.shape, lit(machine), machine.planes) == (shape, set(), 2)


@pytest.mark.parametrize("ending", ["exit", "0 0"])
def test_halting_keeps_the_picture(ending):
    machine = run(f"i := solid sprite v0 v0 1 {ending} clear", data=SOLID)
    assert (machine.halted, machine.instructions, lit(machine)) == (True, 3, box(0, 0, 8, 1))


@pytest.mark.parametrize("platform", UNTIMED_PLATFORMS.values(), ids=UNTIMED_PLATFORMS)
def test_the_machine_runs_just_what_the_opcode_table_lists(platform):
    listed = [row for row in (*OPCODES, *VARIANT_OPCODES) if platform.has(row.extension)]
    listed = [row for row in listed if row.pattern != "0NNN"]
    for opcode in (*OPCODES, *listed):
        if opcode.pattern in ("0000", "0NNN", "00EE"):
            continue
        word = int(opcode.pattern.translate(str.maketrans("XYN", "121")), 16)
        machine = chip8.Machine(word.to_bytes(2), platform)
        is_comparison = word >> 12 == 0x5 and platform.compare_ignores_n
        if is_comparison or any(row.matches(word) for row in listed):
            machine.step()
            assert machine.instructions == 1
        else:
            with pytest.raises(chip8.MachineError, match="does not have"):
                machine.step()
