"""Frames, keys, faults, and the checks at the machine's boundary."""

import pickle

import numpy as np
import pytest
from programs import boot

import chip8
from chip8.machine.platforms import PLATFORMS

NESTED = " ".join(f"level{n} : level{n}" for n in range(14)) + " loop again"


def test_key_wait_ends_the_frame_and_completes_on_release():
    machine = boot("v0 := 9 delay := v0 v1 := key v2 := 1 loop again")
    machine.press(7)  # Before the wait begins.
    machine.run_frames(3)
    machine.release(3)  # Never pressed.
    assert (machine.waiting, machine.instructions, machine.delay) == (True, 3, 6)
    machine.release(7)
    machine.run_frames(1)
    assert (machine.waiting, machine.v[1], machine.v[2]) == (False, 7, 1)


@pytest.mark.parametrize("ipf", [1, 2, 3, 4, 5, 6, 7, 100])
@pytest.mark.parametrize(
    "source",
    [
        "v0 := 3 delay := v0 loop v1 := delay if v1 != 0 then again v2 += 1 jump main",
        "v0 := 3 delay := v0 loop v1 := delay if v1 != 2 then again loop again",
        "loop i := 0x300 i += v0 v0 += 1 if v0 != 9 then again v1 := key",
    ],
)
def test_shortcuts_give_the_same_state_as_single_steps(source, ipf):
    whole, stepped = boot(source, ipf=ipf), boot(source, ipf=ipf)
    for frame in range(1, 12):
        whole.run_frames(1)
        while stepped.frames < frame:
            stepped.step()
        assert stepped.snapshot() == whole.snapshot()


@pytest.mark.parametrize(("ending", "ran_off"), [("clear", True), ("exit", False)])
def test_running_off_the_end_may_halt(ending, ran_off):
    machine = boot(ending, "schip", running_off_halts=True)
    assert not machine.ran_off
    machine.run_frames(1)
    assert (machine.halted, machine.ran_off) == (True, ran_off)


def test_the_keys_that_a_program_tests_are_noted():
    machine = boot("v0 := 4 v1 := 6 v2 := 99 if v0 key then ; if v1 -key then if v2 key then ;")
    machine.run_frames(1)
    assert machine.tested_keys == chip8.Machine.restore(machine.snapshot()).tested_keys == {4, 6}


@pytest.mark.parametrize("size", [0x1000, 0x10000])
def test_a_run_of_long_skips_wraps_at_the_end_of_memory(size):
    machine = boot("exit", memory_size=size, pc_wraps=True)
    machine.memory[-600:], machine.pc = bytes.fromhex("3000 F000 0000") * 100, size - 600
    machine.memory[:2] = b"\x00\xfd"
    machine.run_frames(1)
    assert (machine.pc, machine.instructions) == (2, 101)


def test_steps_cross_frames_but_advance_does_not():
    machine = boot("loop v0 += 1 again", ipf=10)
    machine.step(25)
    assert (machine.frames, machine.instructions) == (2, 25)
    assert (machine.advance(100), machine.frames) == (5, 3)


def test_slowing_down_below_what_is_spent_ends_the_frame():
    machine = boot("loop v0 += 1 again", ipf=10)
    machine.step(8)
    machine.ipf = 3
    machine.step()
    assert (machine.frames, machine.instructions) == (1, 9)


@pytest.mark.parametrize(
    ("source", "platform", "address", "cause", "suggestion"),
    [
        ("clear 0x81 0x28", "xochip", 0x202, "unknown opcode", None),
        ("hires", "vip", 0x200, "vip does not have", "schip"),
        ("scroll-left", "schip10", 0x200, "schip10 does not have", "schip"),
        ("plane 2", "schip", 0x200, "schip does not have", "xochip"),
        ("return", "xochip", 0x200, "stack underflow", None),
        ("main", "vip", 0x200, "more than 12 nested calls", None),
        (NESTED, "vip", 0x218, "more than 12 nested calls", "chip8"),
        ("main", "xochip", 0x200, "more than 16 nested calls", None),
        ("native 0x202 0xD4", "vip", 0x200, "machine code at 0x202", "cosmac"),
        ("native 0x345", "vip", 0x200, "machine code at 0x345", None),
        ("hires native 0x204 0xD4", "schip", 0x202, "machine code at 0x204", None),
        ("native 0x202 0xD4 :org 0x2000 1", "xochip", 0x200, "machine code at 0x202", None),
        ("native 0x0EB", "eti660", 0x600, "ETI-660's monitor", None),
        ("native 0x602 0xD4", "eti660", 0x600, "on the ETI-660, which is not supported", None),
        ("scroll-right", "eti660", 0x600, "eti660 does not have", None),
        ("0x51 0x21", "chip8", 0x200, "CHIP-8E and to CHIP-8X", None),
        ("0xF1 0x4F", "chip8", 0x200, "CHIP-8E", "chip8e"),
        ("native 0x202 0x39", "dream6800", 0x200, "on the DREAM 6800, which is not", None),
        ("native 0x202 0x39", "chip8", 0x200, "for a DREAM 6800, which is not", None),
        ("0xF1 0xF8", "vip", 0x200, "CHIP-8X", None),
        ("clear", "chip8", 0x202, "empty memory", None),
        ("i := 0xFFF save v1", "schip11", 0x202, "i passes 0xFFF", "schip"),
    ],
)
def test_faults_explain_themselves_and_change_nothing(source, platform, address, cause, suggestion):
    machine = boot(source, platform)
    with pytest.raises(chip8.MachineError, match=cause) as caught:
        machine.run_frames(1)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.address, machine.pc, error.suggestion) == (address, address, suggestion)
    assert error.opcode == int.from_bytes(machine.memory[address : address + 2])
    before = machine.snapshot()
    with pytest.raises(chip8.MachineError):
        machine.step()
    assert machine.snapshot() == before


@pytest.mark.parametrize("platform", PLATFORMS.values(), ids=PLATFORMS)
def test_roms_must_fit(platform):
    machine = chip8.Machine(b"\1" * platform.max_rom_size, platform.name)
    assert machine.memory[platform.origin - 1 + platform.max_rom_size] == 1
    with pytest.raises(ValueError, match=f"{platform.name} holds at most"):
        chip8.Machine(bytes(platform.max_rom_size + 1), platform)
    with pytest.raises(ValueError, match="empty"):
        chip8.Machine(b"", platform)


def test_a_rom_is_bytes_however_it_is_held():
    assert chip8.Machine(np.array([0x12, 0x34])).memory[0x200:0x203] == b"\x12\x34\0"
    with pytest.raises(TypeError, match="the ROM must be bytes, not str"):
        chip8.Machine("game.ch8")


def test_state_is_writable():
    machine = boot("loop again")
    machine.v, machine.i, machine.pc, machine.delay, machine.sound = np.arange(16), 1, 2, 3, 4
    assert list(machine.v) == list(range(16))
    assert (machine.i, machine.pc, machine.delay, machine.sound) == (1, 2, 3, 4)


@pytest.mark.parametrize(
    ("name", "value"),
    [("pc", -1), ("pc", 2**16), ("i", 2**70), ("delay", 256), ("sound", -1), ("ipf", 0),
     ("v", b"short"), ("memory", b""), ("flags", [1])],
)  # fmt: skip
def test_impossible_values_are_refused(name, value):
    with pytest.raises(ValueError, match=name):
        setattr(boot("loop again"), name, value)


@pytest.mark.parametrize("name", ["v", "memory", "flags"])
def test_buffers_cannot_be_resized(name):
    machine = boot("loop again")
    with pytest.raises(BufferError):
        getattr(machine, name).clear()


@pytest.mark.parametrize("call", ["press", "release", "step", "run_frames", "advance", "audio"])
def test_negative_arguments_are_refused(call):
    with pytest.raises(ValueError, match="must be from"):
        getattr(boot("loop again"), call)(-1)
