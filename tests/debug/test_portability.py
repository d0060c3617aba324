import random
import re
from dataclasses import fields
from pathlib import Path

import pytest
from games.console import program
from games.mini_bot import MiniBot
from programs import run

import chip8
import octo
from chip8.debug.portability import COMPARED, EXCUSED, LAYOUT, SIZE
from chip8.machine.comparison import full_picture
from chip8.machine.engine import COMPILED
from chip8.machine.platforms import MAINLINE_PLATFORMS, Platform
from chip8.machine.script import Script, parse_keys
from chip8.storage.recording import Recording

ALL = " ".join(MAINLINE_PLATFORMS)
HP_48 = "chip48 schip10 schip11"
# Shows v0 as a row of pixels.
SHOW = "i := shown save v0 i := shown sprite vE vE 1 loop again : shown 0 : data 1 2 3 4 "
SQUARE = ": square " + "0xFF " * 32
DEEP = "".join(f": s{n} s{n + 1} ; " for n in range(12))


@pytest.fixture
def check(tool):
    def invoke(source, *options):
        return tool("portability", f": main {source}", "--frames", 6, *options)

    return invoke


def blamed(output):
    """For each quirk in the table, the platforms that it affects."""
    quirks = {}
    for platform, names in re.findall(r"^(\w+) +(?:differs|faults|too big) +(.*)$", output, re.M):
        for name in names.split(", "):
            quirks[name] = f"{quirks.get(name, '')} {platform}".strip()
    return quirks


# In each, the culprit stands alone on line 2, and line 1 has a harmless use where one exists.
CASES = {
    "shifts_in_place": (f"v1 := 8 v2 >>= v1\nv0 >>= v1\n{SHOW}", f"{HP_48} schip"),
    "logic_clears_vf": (f"vF := 1 v1 |= v1 vF := 1\nv1 &= v1\nv0 := vF {SHOW}", "vip"),
    "load_store_advance": (f"load v0 i := data\nload v1\nload v0 {SHOW}", f"{HP_48} schip"),
    "jump_adds_vx": (f"v2 := 2\njump0 t\n: t v0 := 9 {SHOW}", f"{HP_48} schip"),
    "sprites_wrap": (
        f"i := square sprite v0 v0 1 v0 := 60\nsprite v0 v0 1\nloop again {SQUARE}",
        f"vip chip8 {HP_48} schip",
    ),
    "lores_big_sprite": (f"i := square\nsprite v0 v0 0\nloop again {SQUARE}", f"vip chip8 {HP_48}"),
    "instruction_set": ("v0 := 1\nplane 1\nloop again", f"vip chip8 {HP_48} schip"),
    "stack_depth": (f"s0 loop again : s12 ; {DEEP.replace('s12', chr(10) + 's12')}", "vip"),
    "zero_halts": ("v0 := 1\n0 0", f"vip chip8 {HP_48} schip"),
    "index_overflow": (f"i := 0xFFF v1 := 2\ni += v1 load v0\n{SHOW}", f"vip chip8 {HP_48} schip"),
    "key_index_masked": (f"v1 := 0x15\nif v1 key then\nv0 := 1 {SHOW}", "vip chip8"),
    "collision_counts_rows": (
        f"hires i := square v1 := 9 sprite v1 v1 3\nsprite v1 v1 3\nv0 := vF {SHOW} {SQUARE}",
        "schip11",
    ),
    "mode_switch_clears": (
        f"hires i := square v1 := 1 sprite v1 v1 1\nlores\nloop again {SQUARE}",
        "schip10 schip11",
    ),
    "lores_scrolls_half_pixels": (
        f"i := square sprite v0 v0 1\nscroll-down 1\nloop again {SQUARE}",
        "schip11",
    ),
    "scroll_zero_faults": ("scroll-down 1\nscroll-down 0\nloop again", "schip11"),
    "flag_registers": ("saveflags v9 v9 := 1\nsaveflags v9\nloop again", "schip10 schip11"),
    "large_font": (
        "i := bighex v0 sprite v0 v0 10 v1 := 10 i := bighex v1\nsprite v1 v1 10\nloop again",
        "schip10 schip11",
    ),
    "skips_long_load": (
        "v0 := 0\nif v0 == 1 then\ni := long 0xFFFF loop again",
        f"vip chip8 {HP_48} schip",
    ),
}


@pytest.mark.parametrize("quirk", CASES)
def test_a_dependence_is_blamed_on_its_line(check, quirk):
    source, platforms = CASES[quirk]
    output = check(source, "--keys", "5@0-9").stdout
    found = blamed(output)
    assert found.pop(quirk) == platforms
    assert set(found) <= {"instruction_set"}
    assert set(re.findall(rf"game.8o:(\d+): {quirk}", output)) == {"2"}
    assert ("Instead, " in output) == (quirk != "instruction_set")


HARMLESS = {
    "vF is clobbered and never read": f"vF := 1 v0 := 3 v0 |= v0 {SHOW}",
    "i advances and is set again": f"i := data load v1 i := data load v0 {SHOW}",
    "a shift in place": f"v0 := 6 v0 >>= v0 {SHOW}",
    "a shift of equal registers": f"v0 := 6 v1 := 6 v0 >>= v1 {SHOW}",
    "blank pixels cross the edge": f"i := dot v1 := 63 sprite v1 v0 1 {SHOW} : dot 0x80",
    "only the display wait": "i := dot loop v0 += 1 sprite v0 v1 1 again : dot 0x80",
}


@pytest.mark.parametrize("case", HARMLESS)
def test_what_changes_no_outcome_is_no_dependence(check, case):
    result = check(HARMLESS[case], "--require", ALL)
    assert result.exit_code == 0
    assert "Instead" not in result.stdout


def test_a_run_that_never_catches_up_is_not_merely_late(check):
    source = f"v1 := 2\nv2 >>= v1\nloop if v2 == 0 then again v0 := 5 {SHOW}"
    assert "shifts_in_place" in blamed(check(source).stdout)


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ("i := hex v0 v1 := 1 i := hex v1\nsprite v0 v0 5\nloop again", "small_font"),
        ("v0 := 1\nbuzzer := v0\nloop again", "least_audible_sound"),
        ("v1 := 8\nv0 >>= v1\nloop again", "shifts_in_place"),
        (
            f"v1 := 20\nv2 >>= v1\nloop while v2 != 0 v2 -= 1 again v0 := 5 {SHOW}",
            "shifts_in_place",
        ),
        (
            "loop if v0 == 1 then\nhires\nagain",
            "instruction_set: there is no `hires` on vip, chip8, chip48, but it never ran.",
        ),
    ],
)
def test_lesser_differences_are_noted_but_not_counted(check, source, note):
    result = check(source, "--require", ALL)
    assert result.exit_code == 0
    assert f"Not counted against any platform:\n\ngame.8o:2: {note}\n" in result.stdout


CRASH = "then jump ok\n0xFF 0xFF\n: ok loop again"


@pytest.mark.parametrize(
    ("quirk", "platform", "source"),
    [
        ("small_font", "vip", f"v0 := 1 i := hex v0 load v0 if v0 == 0x20 {CRASH}"),
        (
            "small_font",  # The picture differs long before the fault.
            "vip",
            "v0 := 1 i := hex v0 sprite v1 v1 5 v2 := 3 delay := v2 "
            f"loop v2 := delay if v2 != 0 then again load v0 if v0 == 0x20 {CRASH}",
        ),
        ("large_font", "schip11", f"i := bighex v0 load v0 if v0 == 0xFF {CRASH}"),
        (
            "display_wait",
            "vip",
            f"v0 := 9 delay := v0 sprite v1 v1 1 v0 := delay if v0 == 9 {CRASH}",
        ),
        (
            "ipf",
            "chip8",
            f"v0 := 9 delay := v0 {'v1 += 1 ' * 12} v0 := delay if v0 == 9 {CRASH}",
        ),
    ],
)
def test_nothing_that_leads_to_a_fault_is_excused(check, quirk, platform, source):
    result = check(source, "--require", platform)
    assert result.exit_code == 1
    assert re.search(rf"^{platform} +faults +{quirk}$", result.stdout, re.M)
    assert f"game.8o:2: {quirk}" in result.stdout


def test_a_playtest_reaches_what_no_keys_would(check):
    source = f"loop v1 := key if v1 != 8 then again\nv0 >>= v1\n{SHOW}"
    output = check(source, "--playtest", "--frames", 5000).stdout
    assert (list(blamed(output)), "3 of 3 lines" in output) == (["shifts_in_place"], True)


def test_quirks_that_matter_only_together(check):
    source = f"""
        v1 := 8  v2 >>= v1  i := data  load v0  load v0
        v3 := v0  v0 := 0  if v2 == 0 begin if v3 == 1 then v0 := 1 end  v2 := 0  v3 := 0 {SHOW}
    """
    assert blamed(check(source, "--ipf", 100).stdout) == {"load_store_advance": f"{HP_48} schip"}


def test_a_program_that_is_too_big(check):
    output = check("loop again\n:org 0xEA0 1").stdout
    assert blamed(output) == {"max_rom_size": "vip"}
    assert "game.8o:2: max_rom_size" in output


def test_the_programs_own_platform_is_the_reference(check):
    output = check(CASES["shifts_in_place"][0], "--platform", "schip").stdout
    assert blamed(output) == {"shifts_in_place": "vip chip8 xochip"}
    assert "`v0 >>= v0`, after `v0 := v1`" in output


def test_require_sets_the_exit_status(check):
    source = CASES["shifts_in_place"][0]
    assert check(source).exit_code == check(source, "--require", "vip,chip8").exit_code == 0
    failed = check(source, "--require", "vip,schip")
    assert (failed.exit_code, failed.stderr) == (1, "error: game.8o does not run alike on schip\n")
    assert check(source, "--require", "nes").exit_code == 2


def test_coverage_follows_the_keys(check):
    source = f"v1 := key\nv0 >>= v1\n{SHOW}"
    unplayed, played = check(source).stdout, check(source, "--keys", "8@2").stdout
    assert (blamed(unplayed), "1 of 3 lines" in unplayed) == ({}, True)
    assert (list(blamed(played)), "3 of 3 lines" in played) == (["shifts_in_place"], True)


def test_a_recording_may_start_from_a_saved_state(tool):
    source = f": main v1 := key\nv0 >>= v1\n{SHOW}"
    machine = chip8.Machine(rom := octo.assemble(source).rom, seed=1)
    machine.run_frames(50)
    recording = Recording(
        rom=rom, platform=machine.platform, seed=1, frames=9,
        script=Script(parse_keys("8@53")), start=machine.snapshot(),
    )  # fmt: skip
    Path("play.json").write_bytes(recording.to_json())
    output = tool("portability", source, "--replay", "play.json").stdout
    assert "game.8o:2: shifts_in_place" in output
    assert "It shows in frame 54." in output


def test_a_fault_at_home_is_explained(check):
    result = check("return")
    assert result.exit_code == 1
    assert "stack underflow" in result.stderr


def test_every_field_of_a_platform_is_accounted_for():
    quirks = SIZE, *LAYOUT, *COMPARED, *EXCUSED
    tried = {name for quirk in quirks for name in (quirk.name, *quirk.companions)}
    held_equal = [
        "name",
        "frame_rate",
        "screen_width",
        "counts_cycles",
        "key_wait_beeps",
        "plain_buzzer",
    ]
    assert sorted([*tried, *held_equal]) == sorted(field.name for field in fields(Platform))


def test_a_transplant_carries_the_whole_state():
    machine = run(
        "v1 := random 255 v2 := 70 i := hex v2 plane 3 sprite v2 v1 5 audio pitch := v2 "
        "buzzer := v2 delay := v2 saveflags v2 hires sprite v2 v2 5 inner",
        data=": inner v3 := key",
    )
    machine.press(3)
    assert machine.moved_to(machine.platform).snapshot() == machine.snapshot()


def test_a_transplant_keeps_a_lores_picture():
    machine = run("v0 := 37 i := hex v0 sprite v0 v0 5")
    there = machine.moved_to(MAINLINE_PLATFORMS["schip11"])
    assert (there.screen == full_picture(machine)).all()
    assert (there.moved_to(machine.platform).screen == machine.screen).all()


@pytest.mark.parametrize(
    ("game", "claim", "keys"),
    [
        ("mini_lights_out", ALL, "0123456789ABCDEF"),
        ("lights_out_classic", ALL, "5789666644"),
        ("all_lights_off", "xochip", "57896664"),
    ],
)
def test_our_games_run_where_they_claim_to(cli, game, claim, keys):
    row = re.search(
        rf"^\| \[`{game}`.*", (Path(__file__).parents[2] / "docs/games.md").read_text("utf-8"), re.M
    )
    assert ("usual platforms" in row[0]) == (claim == ALL)
    frames = 1200 if COMPILED else 240
    chance = random.Random(1)
    taps = ",".join(f"{chance.choice(keys)}@{at}-{at + 4}" for at in range(40, frames, 12))

    result = cli(
        "portability", game, "--frames", frames, "--ipf", 100, "--keys", taps, "--require", claim
    )

    assert result.exit_code == 0, result.stdout
    assert "Not counted" not in result.stdout
    covered = int(re.search(r"lines of code \((\d+)%", result.stdout)[1])
    assert covered >= (60 if claim == ALL else 10)


def test_mini_lights_out_is_portable_through_a_win(cli):
    taps = []

    class Recorded(chip8.Machine):
        def press(self, key):
            taps.append(f"{key:X}@{self.frames}")
            super().press(key)

        def release(self, key):
            taps[-1] += f"-{self.frames}"
            super().release(key)

    bot = MiniBot(Recorded(program("mini_lights_out").rom, "chip8", ipf=30, seed=0))
    bot.start()
    bot.win(hard=False)
    play = "--frames", bot.machine.frames, "--ipf", 30, "--keys", ",".join(taps)

    result = cli("portability", "mini_lights_out", *play, "--require", ALL)

    assert result.exit_code == 0, result.stdout
    assert int(re.search(r"lines of code \((\d+)%", result.stdout)[1]) >= 95


def test_a_plain_rom_is_not_excused_for_what_lets_it_play_on(cli):
    Path("leak.ch8").write_bytes(bytes.fromhex("6001 2200"))
    Path("off.ch8").write_bytes(bytes.fromhex("6001 6102"))

    leak, off = (cli("portability", rom, "--frames", 6).stdout for rom in ("leak.ch8", "off.ch8"))

    assert blamed(leak) == {"stack_depth": ALL}
    assert blamed(off) == {"zero_halts": f"vip chip8 {HP_48} schip"}


def test_platforms_that_lack_its_instructions_get_one_line(check):
    output = check("\nv1 := 8 v0 >>= v1 i := hex v0 sprite v0 v0 5\nplane 3 loop again").stdout
    assert [line for line in output.splitlines() if "game.8o:" in line] == [
        "game.8o:3: instruction_set: there is no `plane 3` on "
        "vip, chip8, chip48, schip10, schip11, schip."
    ]
    assert "Instead" not in output
