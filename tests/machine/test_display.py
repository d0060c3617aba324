"""The word-based display against a model that handles one pixel at a time."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import chip8

BYTES = st.integers(0, 255)
SCROLLS = {0x00FB: (4, 0), 0x00FC: (-4, 0)}
SCROLLS |= {0x00C0 + n: (0, n) for n in range(16)} | {0x00D0 + n: (0, -n) for n in range(16)}
ACTIONS = st.tuples(
    st.integers(0, 15),
    st.sampled_from(sorted(SCROLLS)) | st.integers(0xD010, 0xD01F) | st.integers(0xD010, 0xD01F),
    BYTES,
    BYTES,
)


def draw(screen, planes, data, x, y, n, wrap):
    rows, columns = screen.shape
    if rows == 48 and not wrap and (y := y % 64) >= rows:
        return n
    bits = iter(np.unpackbits(np.frombuffer(data, np.uint8)))
    hit = False
    for plane in (plane for plane in (1, 2, 4, 8) if planes & plane):
        for down in range(y % rows, y % rows + (n or 16)):
            for across in range(x % columns, x % columns + (8 if n else 16)):
                if next(bits) and (wrap or (down < rows and across < columns)):
                    hit |= bool(screen[down % rows, across % columns] & plane)
                    screen[down % rows, across % columns] ^= plane
    return hit


def scroll(screen, planes, right, down):
    moved = np.roll(np.pad(screen, 16), (down, right), (0, 1))[16:-16, 16:-16]
    screen[:] = screen & (15 - planes) | moved & planes


def execute(machine, opcode):
    machine.memory[0x200:0x202], machine.pc = opcode.to_bytes(2), 0x200
    machine.step()


@given(
    st.sampled_from([(32, 64), (48, 64), (64, 128)]),
    st.booleans(),
    st.binary(min_size=128, max_size=128),
    st.lists(ACTIONS, min_size=8),
)
def test_drawing_and_scrolling_match_the_model(shape, wrap, data, actions):
    platform = chip8.Platform(sprites_wrap=wrap, plane_count=4, screen_height=shape[0])
    machine = chip8.Machine(bytes(2) + data, platform)
    machine.i = 0x202
    execute(machine, 0x00FF if shape[1] == 128 else 0x00FE)
    model = np.zeros(shape, np.uint8)
    for planes, opcode, x, y in actions:
        machine.v[:2] = x, y
        execute(machine, 0xF001 | planes << 8)
        execute(machine, opcode)
        if opcode in SCROLLS:
            scroll(model, planes, *SCROLLS[opcode])
        else:
            assert machine.v[0xF] == draw(model, planes, data, x, y, opcode & 0xF, wrap)
        assert np.array_equal(machine.screen, model)


@given(st.booleans(), st.binary(min_size=128, max_size=128), st.lists(ACTIONS, min_size=8))
def test_doubled_pixels_look_like_low_resolution(wrap, data, actions):
    plain, doubled = (
        chip8.Machine(bytes(2) + data, chip8.Platform(sprites_wrap=wrap, mode_switch_clears=clears))
        for clears in (True, False)
    )
    for planes, opcode, x, y in actions:
        for machine in (plain, doubled):
            machine.i, machine.v[:2] = 0x202, (x, y)
            execute(machine, 0xF001 | planes << 8)
            execute(machine, opcode)
        assert doubled.v == plain.v
        assert np.array_equal(doubled.screen, plain.screen.repeat(2, 0).repeat(2, 1))
