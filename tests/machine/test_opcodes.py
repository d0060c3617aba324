"""What a single case in cases/ cannot say about an instruction."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from programs import UNTIMED_PLATFORMS, boot

import chip8
from octo.opcodes import OPCODES, VARIANT_OPCODES

BYTES = st.integers(0, 255)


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


def test_memory_written_from_outside_takes_effect_at_once():
    machine = boot("loop v5 += 1 again")
    machine.step(4)
    machine.memory[0x200:0x202] = b"\x67\x09"
    machine.step()
    assert machine.v[7] == 9


@given(seed=st.integers(0, 2**32 - 1), mask=BYTES)
def test_random_follows_the_documented_generator(seed, mask):
    machine = boot(f"loop v0 := random {mask} again", seed=seed)
    for _ in range(3):
        seed = (seed + 0x9E3779B9) % 2**32
        z = (seed ^ seed >> 16) * 0x85EBCA6B % 2**32
        z = (z ^ z >> 13) * 0xC2B2AE35 % 2**32
        machine.step(2)
        assert machine.v[0] == z >> 24 & mask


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
