"""What a ROM gets when nobody says how to run it."""

import hashlib
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import octo
from chip8.loading.game import load
from octo.errors import InputError

HYBRID = bytes.fromhex("6001 0208 6102 1206 F8F3 A6F8 2A56 D4")  # Its machine code sets v3.
FOUR_PLANES = bytes.fromhex("FF01 A208 D001 1206 55330F00")


def assembled(source):
    return octo.assemble(f": main {source}").rom


def known_as(cli, rom, **entry):
    programs = [{"title": "Known", "roms": {hashlib.sha1(rom).hexdigest(): entry}}]
    Path("programs.json").write_text(json.dumps(programs))
    assert cli("database", "import", ".").exit_code == 0


def final_state(cli, rom, *flags):
    Path("a.ch8").write_bytes(rom)
    result = cli("run", "a.ch8", "--json", *flags)
    return json.loads(result.stdout), result


@pytest.mark.parametrize(
    ("name", "rom", "platform", "reason"),
    [
        ("a.ch8", HYBRID, "cosmac", "machine code at 0x208"),
        ("a.ch8", bytes.fromhex("1260017A"), "cosmac", "a header for two-page hires"),
        ("A.C8X", bytes.fromhex("1300"), "chip8x", "extension .c8x"),
        ("a.ch8", bytes.fromhex("02A0 1302"), "chip8x", "jumps that fit a start at 0x300"),
        ("a.ch8", bytes.fromhex("00FF 1602"), "eti660", "jumps that fit a start at 0x600"),
        ("a.hex", b":02060000600098\n:00000001FF\n", "eti660", "load address 0x600"),
        ("a.mc8", bytes.fromhex("1200"), "megachip", "extension .mc8"),
        ("a.ch8", bytes.fromhex("1204 FFFF 0011 1206"), "megachip", "opcode 0011 at 0x204"),
        ("a.ch8", bytes.fromhex("0151 1202"), "chip8e", "opcode 0151 at 0x200"),
        ("a.c8e", bytes.fromhex("1200"), "chip8e", "extension .c8e"),
        ("a.ch10", bytes.fromhex("1200"), "chip10", "extension .ch10"),
        ("a.ch8", assembled("v1 := 1 0 0 loop again"), "dream6800", "opcode 0000 at 0x202"),
        ("a.ch8", assembled("v1 := 1 0 0 0x60 0x60"), "chip8", "default"),
        ("a.ch8", assembled("i := a v0 := 0x60 save v0 : a 0 0 loop again"), "chip8", "default"),
        ("a.ch8", FOUR_PLANES, "xochip16", "opcode FF01 at 0x200"),
        ("a.ch8", assembled("jump far :org 0x600 : far loop again"), "chip8", "default"),
        ("a.ch8", assembled("loop again native main"), "chip8", "default"),
        ("a.ch8", assembled("hires native main loop again"), "schip", "opcode 00FF at 0x200"),
        ("a.8o", b": main 0xFF 0x01 loop again", "xochip16", "opcode FF01 at 0x200"),
        ("a.8o", b":origin 0x600 : main loop again", "eti660", "load address 0x600"),
    ],
)
def test_the_machine_is_picked_unasked(info, name, rom, platform, reason):
    shown = info(name, rom=rom)
    assert shown["platform"] == (platform, reason)
    assert platform in shown["notice"]


@pytest.mark.parametrize(
    ("source", "field", "value", "reason"),
    [
        ("v1 <<= v0 v2 >>= v0", "shifts_in_place", "yes", "every shift has Y = 0, as 810E"),
        ("v1 <<= v5 v2 >>= v5", "shifts_in_place", "yes", "every shift has Y = 5"),
        ("v1 <<= v0 v2 >>= v2", "shifts_in_place", "no", "shifts name a second register"),
        ("hires v1 <<= v3 v2 >>= v2", "shifts_in_place", "no", "shifts name a second register"),
        ("hires v1 <<= v1", "shifts_in_place", "yes", "platform schip"),
        ("v1 <<= v0 plane 1", "shifts_in_place", "no", "platform xochip"),
        ("v1 <<= v0", "load_store_advance", "0", "shifts in place"),
        ("hires v1 <<= v3 v2 >>= v2", "load_store_advance", "x+1", "shifts read vY"),
        ("load v1 v0 += 1 save v1", "load_store_advance", "0", "a load, then a save"),
        ("save v0 sprite v0 v0 1", "load_store_advance", "0", "a save, then a sprite"),
        ("hires load v1 load v1", "load_store_advance", "x+1", "two loads in a row at 0x202"),
        ("hires load v1 save v1", "load_store_advance", "x+1", "a load, then at once a save"),
        ("load v1 v0 += 1 i := 0 save v1", "load_store_advance", "x+1", "platform chip8"),
        ("loop again load v1 v0 += 1 save v1", "load_store_advance", "x+1", "platform chip8"),
    ],
)
def test_quirks_are_inferred_from_reachable_code(info, source, field, value, reason):
    shown_value, origin = info("a.ch8", rom=assembled(f"{source} loop again"))[field]
    assert (shown_value, origin[: len(reason)]) == (value, reason)


def test_nothing_is_inferred_over_a_named_platform(info):
    shown = info("a.ch8", "--platform", "chip8", rom=assembled("v1 <<= v0 loop again"))
    assert shown["shifts_in_place"] == ("no", "platform chip8")


def test_a_guessed_xo_chip_rom_runs_fast_unless_a_speed_is_given(info):
    assert info("a.xo8")["ipf"][0] == "1000"
    Path("a.json").write_text('{"tickrate": 50}')
    assert info("a.xo8")["ipf"][0] == "50"


def test_only_a_plain_rom_with_no_platform_flag_survives_leaked_calls(cli):
    source = ": main v0 += 1 if v0 != 0 then main v1 := 4 loop again"
    rom = octo.assemble(source).rom
    assert final_state(cli, rom)[0]["v"][1] == 4
    assert "stack" in final_state(cli, rom, "--platform", "chip8")[0]["fault"]
    Path("a.8o").write_text(source)
    assert cli("run", "a.8o").exit_code == 1


def test_a_plain_rom_that_runs_off_its_end_halts_with_a_warning(cli):
    state, result = final_state(cli, assembled("v1 := 3"))
    assert (state["halted"], result.exit_code, "warning" in result.stderr) == (True, 0, True)
    assert final_state(cli, assembled("v1 := 3"), "--platform", "chip8")[1].exit_code == 1


@pytest.mark.parametrize(
    ("rom", "listed", "taken"),
    [
        (assembled("hires loop again"), "originalChip8", "schip"),
        (HYBRID, "originalChip8", "cosmac"),
        (FOUR_PLANES, "xochip", "xochip16"),
    ],
)
def test_the_guess_replaces_a_database_platform_that_lacks_an_instruction(
    cli, info, rom, listed, taken
):
    known_as(cli, rom, platforms=[listed], tickrate=44)
    shown = info("a.ch8", rom=rom)
    assert shown["platform"][0] == taken
    assert f"runs on {taken} in place of" in shown["notice"]
    assert taken == "cosmac" or (shown["ipf"][0], shown["shifts_in_place"][0]) == ("44", "no")


def test_the_databases_hybrids_count_cycles(cli, info):
    known_as(cli, bytes.fromhex("1200"), platforms=["hybridVIP"], tickrate=44)
    shown = info("a.ch8")
    assert (shown["platform"], shown["notice"]) == (("cosmac", "database"), "")


def test_a_speed_for_a_machine_that_counts_cycles_is_ignored_aloud(cli):
    state, result = final_state(cli, HYBRID, "--ipf", 500)
    assert (state["v"][3], "ignored --ipf" in result.stderr) == (42, True)


def test_a_load_address_that_the_platform_does_not_have_is_refused(cli):
    Path("a.hex").write_text(":02060000600098\n:00000001FF\n")
    result = cli("run", "a.hex", "--platform", "vip")
    assert (result.exit_code, "loads at 0x600" in result.stderr) == (1, True)


def test_sixteen_colours_reach_the_picture_and_the_text(cli):
    rom = bytes.fromhex("FF01 A208 D000 1206") + b"".join(
        bytes.fromhex(row) * 16 for row in ("5555", "3333", "0F0F", "00FF")
    )
    state, _ = final_state(cli, rom, "--screenshot", "a.png", "--gif", "a.gif", "--frames", 9)
    assert state["screen"][0].startswith("0123456789abcdef")
    assert cli("run", "a.ch8").stdout.startswith(".#+@456789abcdef")
    for name in ("a.png", "a.gif"):
        with Image.open(name) as image:
            image.seek(getattr(image, "n_frames", 1) - 1)
            assert len(image.convert("RGB").getcolors()) == 16


@pytest.mark.parametrize(("rom", "size"), [("1600", (512, 384)), (HYBRID.hex(), (512, 256))])
def test_a_picture_has_the_shape_of_the_platforms_screen(cli, rom, size):
    final_state(cli, bytes.fromhex(rom), "--screenshot", "a.png", "--frames", 2)
    with Image.open("a.png") as image:
        assert image.size == size


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(min_size=1, max_size=64), st.sampled_from(["a", "a.ch8", "a.c8x", "a.hex"]))
def test_any_bytes_load_or_are_refused_by_name(cli, data, name):
    Path(name).write_bytes(data)
    try:
        machine = load(name).machine()
    except InputError as error:
        refusal = str(error)
    else:
        refusal = None
    assert refusal.startswith(name) if refusal else machine.frames == 0


def registers_after(cli, rom, *flags):
    Path("game.ch8").write_bytes(bytes.fromhex(rom))
    result = cli("run", "game.ch8", "--frames", 30, "--json", *flags)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["v"], result.stderr


# A computed jump hides what follows it from the guess. The shift before it works in place.
HIDING = "610C 8106 B206"


@pytest.mark.parametrize(
    ("hidden", "platform"),
    [("00FF", "schip"), ("00FF F301", "xochip")],
)
def test_a_guess_that_proves_too_small_is_enlarged_with_its_quirks(cli, hidden, platform):
    v, message = registers_after(cli, f"{HIDING} {hidden} 6307 F00A")
    assert (v[1], v[3], f"moved to {platform} " in message) == (6, 7, True)


@pytest.mark.parametrize(
    "command", ["playtest --frames 300", "debug --headless", "asm -o game.html"]
)
def test_every_command_enlarges_the_guess(cli, command):
    Path("game.ch8").write_bytes(bytes.fromhex(f"{HIDING} 00FF F00A 1208"))
    result = cli(*command.split(), "game.ch8")
    assert (result.exit_code, "moved to schip " in result.stderr) == (0, True)


def test_standard_output_gets_only_the_run_on_the_larger_platform(cli):
    Path("game.ch8").write_bytes(bytes.fromhex(f"{HIDING} 00FF F00A"))
    lines = cli("run", "game.ch8", "--trace", "-").stdout.splitlines()
    assert [line.split()[2] for line in lines] == [*HIDING.split(), "00FF", "F00A"]


def test_standard_output_never_gets_the_opening_twice(cli):
    Path("game.ch8").write_bytes(bytes.fromhex(f"{HIDING} F10A 00FF F00A"))
    result = cli("run", "game.ch8", "--trace", "-", "--keys", "5@700", "--frames", "800")
    assert [line.split()[1] for line in result.stdout.splitlines()].count("0200") == 1
    assert (result.exit_code, "the schip platform would run it" in result.stderr) == (1, True)


def test_a_screenshot_on_standard_output_waits_for_a_late_move(cli):
    Path("game.ch8").write_bytes(bytes.fromhex(f"{HIDING} F10A 00FF F00A"))
    result = cli("run", "game.ch8", "--screenshot", "-", "--keys", "5@700", "--frames", "800")
    assert (result.exit_code, result.stdout_bytes.count(b"\x89PNG")) == (0, 1)


def test_hidden_machine_code_moves_to_a_vip(cli):
    v, message = registers_after(cli, "B202 0206 1204 F8F3 A6F8 2A56 D4")
    assert (v[3], "runs on cosmac" in message) == (42, True)


@pytest.mark.parametrize("flag", ["--platform=chip8", "--quirk=instruction_set=chip8"])
def test_a_platform_that_was_named_is_never_enlarged(cli, flag):
    Path("game.ch8").write_bytes(bytes.fromhex(f"{HIDING} 00FF F00A"))
    assert cli("run", "game.ch8", flag).exit_code == 1


def test_a_trial_run_keeps_the_quirks_that_the_code_shows(cli):
    v, _ = registers_after(cli, "00FF 610C 8106 6408 8406 6204 B20E 1214 FFFF FFFF 6307 1216")
    assert (v[1], v[4], v[3]) == (6, 4, 7)


def test_code_that_the_start_jumps_to_counts_even_if_it_runs_into_zeros(info):
    assert info("a.ch8", rom=bytes.fromhex("1204 4142 00FF 0000"))["platform"][0] == "schip"


@pytest.mark.parametrize(
    "routine",
    [
        "862A 9733 39",  # It sets v3 and returns.
        "6F00 08 8C0200 26F8 39",  # Its loop branches back by F8.
        "86FF 7EC07D F8D4",  # It ends by jumping into the monitor, and data follows.
    ],
)
@pytest.mark.parametrize(
    "start",
    [
        "0208 6102 1204 0000",
        "400F F000 0208 1200",  # It can stop, with the word that XO-CHIP has for `i := long`.
        "B202 0208 1204 0000",  # A computed jump hides the call.
    ],
)
def test_machine_code_for_a_6800_is_refused_by_name(cli, start, routine):
    Path("game.ch8").write_bytes(bytes.fromhex(f"{start} {routine}"))
    result = cli("run", "game.ch8")
    assert (result.exit_code, "DREAM 6800" in result.stderr) == (1, True)
