"""The state as machine code finds it, the ports, interrupt routines, two pages, and faults."""

from pathlib import Path

import pytest
from programs import box, lit
from vip.programs import TWO_PAGE_ROUTINES, boot, two_pages

import chip8


def after(frames, *arguments, **changes):
    machine = boot(*arguments, **changes)
    machine.run_frames(frames)
    return machine


@pytest.mark.parametrize(("size", "page"), [(0x1000, 0xE00), (0x800, 0x600)])
def test_the_state_is_at_the_top_of_memory(size, page):
    machine = after(3, "6A42 A20C DBB1 2208 120A 120A 81", memory_size=size)
    assert machine.memory[page + 0xFA] == 0x42
    assert (machine.memory[page + 0xCD : page + 0xCF], machine.stack) == (b"\x02\x08", (0x208,))
    assert machine.memory[page + 0x100] == 0x81


def test_a_register_can_be_written_by_name_or_through_memory():
    machine = boot("8014 1202")
    machine.v[0], machine.memory[0xEF1] = 3, 4
    machine.step()
    assert (machine.v[0], machine.v[1], machine.memory[0xEF0]) == (7, 4, 7)


def test_a_deep_stack_runs_into_the_program_unchecked():
    machine = boot("2200")
    machine.step(40)
    assert (len(machine.stack), machine.memory[0xE7F:0xE81]) == (40, b"\x02\x02")


def test_the_font_is_above_memory():
    machine = after(3, "6007 F029 D115 1206")
    assert (machine.i, lit(machine)) == (0x8134, box(0, 0, 4, 1) | box(3, 0, 1, 5))


@pytest.mark.parametrize(
    ("previous", "r6", "r7"),
    [
        ("6A50", 0xEFA, 0xEF5), ("8340", 0xEF3, 0xEF4), ("8344", 0xEFF, 0xEF4),
        ("D340", 0xEFF, 0xE00), ("F365", 0xEF3, 0xEF4), ("6A50 00E0", 0xEFA, 0xEF5),
    ],
)  # fmt: skip
def test_machine_code_finds_what_the_interpreter_leaves(previous, r6, r7):
    steps = len(previous.split()) + 1
    machine = boot(f"{previous} 0934")
    machine.step(steps)
    cpu = machine.vip.cpu
    assert (machine.native_pc, cpu.p, cpu.x, cpu.d, cpu.df) == (0x934, 3, 2, 0x34, 1)
    assert cpu.r[2:8] == [0xECF, 0x934, 0x42, 0x200 + 2 * steps, r6, r7]


def test_machine_code_takes_an_argument_and_changes_the_state():
    """LDA R5, STR R6, PHI R8, PLO RA, SEP R4"""
    machine = boot({0x200: "6300 0300 77 1205", 0x300: "45 56 B8 AA D4"})
    machine.step(7)
    assert (machine.native_pc, machine.pc) == (None, 0x205)
    assert (machine.v[3], machine.delay, machine.i) == (0x77, 0x77, 0x77)


def test_machine_code_can_move_the_registers_and_the_display():
    machine = boot({0x200: "0300 6155 1204", 0x300: "F8 04 B6 F8 03 BB D4"})
    machine.run_frames(1)
    assert (machine.memory[0x4F1], machine.v[1]) == (0x55, 0x55)
    assert lit(machine) >= box(0, 0, 5, 1)  # It shows the F8 at 0300.


def test_machine_code_reads_the_keypad():
    """SEX R3, OUT 2 of key 7, and BN3 until it is down."""
    machine = after(5, {0x200: "0300 6101 1204", 0x300: "E3 62 07 3E 03 D4"})
    machine.press(6)
    machine.run_frames(2)
    assert (machine.v[1], machine.tested_keys) == (0, {7})
    machine.press(7)
    machine.run_frames(1)
    assert machine.v[1] == 1


def test_idle_ends_with_the_interrupt():
    machine = after(4, {0x200: "0300 7101 1200", 0x300: "00 D4"})
    assert machine.v[1] == 3


def test_a_short_pulse_of_q_is_heard():
    assert after(1, {0x200: "0300 1202", 0x300: "7B 7A D4"}).buzzing


def test_a_bare_two_page_program_has_64_rows_and_its_own_timer():
    machine = after(1, two_pages("603C F015 A26A D00F 1268" + "80" * 15))
    assert (machine.screen.shape, lit(machine)) == ((64, 64), set())
    machine.run_frames(10)
    assert (machine.screen.shape, lit(machine)) == ((64, 64), box(60, 60, 1, 4))
    assert (machine.delay, machine.pc, machine.native_pc, machine.hires) == (51, 0x268, None, True)


def test_a_program_patches_the_interpreter_for_two_pages_and_restarts_it():
    machine = after(
        8,
        {
            0x200: "1260 017A",
            **TWO_PAGE_ROUTINES,
            0x244: "9B FF 01 BB D4",  # Lower the display by a page.
            0x250: "0244 1280",  # What goes to 01FA.
            0x260: "A250 F365 A1FA F355 603F A07E F055 0270",
            0x270: "F8 00 B0 A0 D0",  # Jump to 0000.
            0x280: "6028 A288 D001 1286 80",
        },
    )
    assert (machine.screen.shape, machine.screen[40, 40]) == ((64, 64), 1)
    assert machine.memory[0xDF0] == 40


def test_an_interrupt_routine_that_never_rewinds_r0_shows_128_rows():
    routine = "72 70 22 78 22 52 C4 F8 0A B0 F8 00 A0 E2 E2 E2 E2 E2 3C 14 34 16 30 02"
    program = {0x200: "1230", 0x202: routine, 0x230: "0240 1232", 0x240: "F8 02 B1 F8 04 A1 D4"}
    machine = boot(program)
    machine.memory[0xA00 + 127 * 8] = 0x80
    machine.run_frames(3)
    assert (machine.screen.shape, lit(machine)) == ((128, 64), {(0, 127)})


def test_a_subroutine_can_be_called_from_outside_in_the_middle_of_a_picture():
    machine = after(3, two_pages("7101 1260 6207 00EE"))
    with machine.calling(0x264):
        machine.step(2)
    count = machine.v[1]
    machine.run_frames(3)
    assert (machine.v[2], machine.stack, machine.v[1] > count) == (7, (), True)


@pytest.mark.parametrize("program", ["0204 D001 61 22 D4", "0202 61 00"])
def test_waiting_for_a_display_that_is_off_counts_as_a_halt(program):
    machine = boot(program)
    machine.step(20)
    assert (machine.halted, machine.pc - 2) == (True, 0x202 if "D001" in program else 0x200)


def test_an_interrupt_routine_that_never_returns_can_still_be_stepped():
    machine = boot("0204 1202 F8 02 B1 F8 0B A1 D4 1C 30 0B")
    machine.step(100)
    assert (machine.halted, machine.native_pc in (0x20B, 0x20C)) == (False, True)


@pytest.mark.parametrize(
    ("program", "address", "cause", "suggestion"),
    [
        ("6000 0123", 0x202, "machine code at 0x123 needs RCA's own", None),
        ("1100", 0x100, "left the program, and needs RCA's own", None),
        ("1006", 0x006, "left the program, and needs RCA's own", None),
        ("0202 C0 80 00", 0x200, "its machine code came to 0x8000, which needs RCA's own", None),
        ("0202 C0 00 00", 0x200, "came to 0x000, which needs RCA's own", None),
        ("0202 C4 68", 0x200, "came to 0x203, where 68 is no 1802 instruction", None),
        ("0204 1202 F8 01 B1 D4", 0x202, "the interrupt routine came to 0x146", None),
        ("6000", 0x202, "empty memory", None),
        ("00FF", 0x200, "cosmac does not have", "schip"),
        ("8008", 0x200, "unknown opcode", None),
        ("E0F2", 0x200, "belongs to CHIP-8X", None),
        (two_pages("00E0"), 0x260, "has no `clear`", None),
    ],
)
def test_a_fault_says_why_and_changes_nothing(program, address, cause, suggestion):
    machine = boot(program)
    with pytest.raises(chip8.MachineError, match=cause) as caught:
        machine.run_frames(2)
    assert (caught.value.address, caught.value.suggestion) == (address, suggestion)
    before = machine.snapshot()
    with pytest.raises(chip8.MachineError, match=cause):
        machine.step()
    assert machine.snapshot() == before


@pytest.mark.parametrize("version", [2, 3])
def test_a_stored_snapshot_still_opens(version):
    """It was taken in the middle of the interrupt routine, while a sprite waited."""
    sample = Path(__file__).parent.parent / "samples" / f"snapshot-v{version}-cosmac.bin"
    stored = chip8.Machine.restore(sample.read_bytes())
    stored.run_frames(5)
    fresh = after(10, two_pages("603C F015 F129 D115 7105 1264"))
    assert (stored.v, stored.delay, lit(stored)) == (fresh.v, fresh.delay, lit(fresh))
    assert lit(stored)


def test_version_2_keeps_what_was_set_just_before_the_snapshot():
    sample = Path(__file__).parent.parent / "samples" / "snapshot-v2-cosmac-edited.bin"
    stored = chip8.Machine.restore(sample.read_bytes())
    assert (stored.pc, stored.i, stored.delay, stored.sound) == (0x204, 0x345, 7, 8)
    assert list(stored.v[:3]) == [5, 99, 77]


def test_the_registers_are_the_bytes_in_memory():
    machine = chip8.Machine(bytes.fromhex("1200"), "cosmac")
    machine.v[3], machine.memory[0xEF4], machine.i = 30, 40, 0x123
    assert (machine.memory[0xEF3], machine.v[4], machine.vip.cpu.r[0xA]) == (30, 40, 0x123)
