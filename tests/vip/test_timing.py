"""What each instruction costs, and where in the field things happen."""

import pytest
from programs import box, lit
from vip.programs import boot

import chip8

FIELD = 3668
SOLID = "FF" * 15


def cost_of_last(code, platform="cosmac"):
    """The cycles of the last instruction, without any wait for the picture."""
    machine = boot(code, platform)
    machine.step(len(code.split()) - 1)
    before = machine.cycles
    machine.step()
    return machine.cycles - before


@pytest.mark.parametrize(
    ("code", "cycles"),
    [
        ("00E0", 3118), ("2202 00EE", 50), ("004B", 48), ("0300", 40),
        ("1200", 80), ("2200", 94), ("6000", 74), ("7001", 78), ("8010", 80), ("A000", 80),
        ("3001", 78), ("3000", 82), ("4000", 78), ("4001", 82),
        ("6001 5010", 82), ("5017", 86), ("9010", 82), ("6001 9017", 86),
        *[(f"801{n}", 112) for n in "1234567E"],
        ("6001 B2FE", 90), ("6002 B2FE", 92), ("C0FF", 104), ("E09E", 82), ("E0A1", 86),
        ("F007", 78), ("F015", 78), ("F018", 78), ("F029", 88),
        ("A3FE 6001 F01E", 84), ("A3FF 6001 F01E", 90),
        ("A400 60C7 F033", 152 + 16 * 19), ("A400 F055", 100), ("A400 FF65", 310),
        ("D010", 134 + 2 + 26),
        ("D015", 134 + 5 * 46 + 2 + 26 + 5 * 50),
        ("6003 D015", 134 + 5 * (46 + 60) + 2 + 26 + 5 * 50),
        ("6038 D015", 134 + 5 * 46 + 2 + 26 + 5 * 34),
        ("611E D015", 134 + 5 * 46 + 2 + 26 + 2 * 50 - 4),
        ("6006 F129 D015 D015", 134 + 5 * (46 + 120) + 2 + 26 + 5 * 50 + 10 * 4),
    ],
)  # fmt: skip
def test_an_instruction_costs_what_it_does_on_a_vip(code, cycles):
    assert cost_of_last(code) == cycles


@pytest.mark.parametrize(
    ("code", "cycles"),
    [
        ("02A0", 48), ("5011", 96), ("6001 5010", 90), ("5012", 94), ("E0F2", 82), ("E0F5", 86),
        ("F0F8", 78), ("B023", 80 + 2 + 46 + 3 * 16),
        ("6020 6130 B020", 80 + 2 + 78 + 3 * (22 + 4 * 78)),
    ],
)  # fmt: skip
def test_an_instruction_costs_what_it_does_in_chip8x(code, cycles):
    assert cost_of_last(code, "chip8x") == cycles


@pytest.mark.parametrize(("setting", "interrupt"), [("6000", 1832), ("F015", 1840), ("F018", 1836)])
def test_the_program_gets_what_the_interrupt_leaves(setting, interrupt):
    machine = boot(f"60FF {setting} 1204")
    machine.run_frames(1)
    before = machine.cycles
    machine.run_frames(200)
    assert machine.cycles - before == pytest.approx(200 * (FIELD - interrupt), abs=80)


@pytest.mark.parametrize(("slow", "seen"), [(5, 9), (6, 8)])
def test_an_action_comes_after_an_interrupt_that_is_due_before_it(slow, seen):
    """The first interrupt is 1,514 cycles in, and FX07 reads at 1,512 or at 1,518."""
    padding = "6100 " * (17 - slow) + "A000 " * slow
    machine = boot(f"6009 F015 {padding} F207")
    machine.step(20)
    assert machine.v[2] == seen


def test_a_sprite_shows_in_the_frame_after_its_wait():
    machine = boot(f"A206 D002 1204 {SOLID}")
    machine.run_frames(1)
    assert (lit(machine), machine.pc) == (set(), 0x202)
    machine.step()
    assert (lit(machine), machine.pixel(7, 1)) == (set(), 1)
    machine.run_frames(1)
    assert lit(machine) == box(0, 0, 8, 2)


def test_a_picture_catches_clear_half_done():
    machine = boot("00E0 1202")
    machine.memory[0xF00:] = b"\xff" * 256
    machine.run_frames(1)
    assert machine.screen.sum() == 8 * (256 - 122)  # (1514 - 50) / 12 bytes are gone,
    assert machine.screen[0].all()  # and those are the last.


@pytest.mark.parametrize(("patch", "sprites"), [("6000", 9), ("60C4", 43)])
def test_a_patch_takes_the_wait_out_of_drawing(patch, sprites):
    machine = boot(f"{patch} A0AC F055 D221 7101 1206")
    machine.run_frames(10)
    assert machine.v[1] == sprites


def test_the_timers_stand_still_and_the_picture_is_blank_while_the_display_is_off():
    machine = boot({0x200: "6005 F015 0300 1206 004B 120A", 0x300: "61 22 D4"})
    machine.memory[0xF00] = 0x80
    machine.run_frames(20)
    assert (machine.frames, machine.delay, lit(machine)) == (20, 5, set())
    machine.pc = 0x208
    machine.run_frames(2)
    assert (machine.delay, lit(machine)) == (3, {(0, 0)})


def test_waiting_for_a_key_beeps_until_it_is_let_go():
    machine = boot("F30A 1202")
    machine.run_frames(3)
    assert (machine.waiting, machine.pc, machine.buzzing) == (True, 0x202, False)
    machine.press(0xB)
    machine.run_frames(30)
    assert (machine.waiting, machine.buzzing) == (True, True)
    machine.release(0xB)
    machine.run_frames(5)
    assert (machine.waiting, machine.buzzing) == (True, False)
    machine.run_frames(1)
    assert (machine.waiting, machine.v[3], machine.tested_keys) == (False, 0xB, frozenset())


def test_the_tone_lasts_as_many_frames_as_were_asked_for():
    machine = boot("6003 F018 1204")
    heard = []
    for _ in range(5):
        machine.run_frames(1)
        heard.append(bool(machine.audio().any()))
    assert heard == [True, True, True, False, False]


def test_speed_and_quirks_are_not_for_changing():
    with pytest.raises(ValueError, match="counts cycles"):
        chip8.Machine(b"\x12\x00", "cosmac", ipf=30)
    with pytest.raises(ValueError, match="sprites_wrap cannot be changed; the vip platform"):
        boot("1200", sprites_wrap=True)
