"""Where settings come from, as `chip8 info` shows it."""

import json
import re
from pathlib import Path

import pytest

import octo
from chip8.loading.game import load
from chip8.loading.settings import Overrides
from chip8.machine.platforms import PLATFORMS

SPIN = bytes.fromhex("1200")
RC = "# c-octo\nui.x=4\ncore.tickrate=500\n"
RC += "core.font=dream_6800\ncolor.plane1=00FF00\nquirks.clip=1\n"


def assembled(source):
    return octo.assemble(f": main {source}").rom


def test_each_origin_beats_the_weaker_ones(info):
    Path("a.json").write_text('{"tickrate": 1, "fillColor": "red", "screenRotation": "90"}')
    Path("b.json").write_text('{"tickrate": 2, "fillColor": "#0f0"}')
    shown = info("a.sc8", "--options", "b.json", "--ipf", 3)
    assert shown["ipf"] == ("3", "command line")
    assert shown["color fill"] == ("#00FF00", "--options b.json")
    assert shown["rotation"] == ("90", "a.json")
    assert shown["platform"] == ("schip", "extension .sc8")
    assert shown["color blend"] == ("#662200", "default")


def test_a_stronger_platform_brings_its_own_quirks_but_keeps_the_speed(info):
    Path("a.json").write_text('{"tickrate": "77", "shiftQuirks": 1}')
    assert info("a.ch8")["shifts_in_place"] == ("yes", "a.json")
    shown = info("a.ch8", "--platform", "VIP")
    assert (shown["shifts_in_place"], shown["ipf"]) == (("no", "platform vip"), ("77", "a.json"))


@pytest.mark.parametrize(
    "options", ['{"clipQuirks": false}', '{"tickrate": "7", "quietColor": "#000"}']
)
def test_a_file_from_octo_means_octos_machine(info, options):
    Path("a.json").write_text(options)
    shown = info("a.ch8")
    assert (shown["platform"], shown["notice"]) == (("xochip", "a.json"), "")
    assert shown["ipf"] in (("20", "Octo's default"), ("7", "a.json"))


def test_a_source_runs_as_in_octo_and_is_audible(info):
    shown = info("a.8o", rom=b": main loop again")
    assert [shown[name][0] for name in ("platform", "ipf", "plain_buzzer")] == [
        "xochip",
        "20",
        "yes",
    ]
    assert info("b.8o", rom=b": main audio")["plain_buzzer"][0] == "no"
    assert info("a.8o", "--platform", "vip")["ipf"] == ("15", "platform vip")


def test_a_cartridge_carries_its_settings(cli, info):
    Path("a.8o").write_text(": main loop again")
    Path("a.json").write_text('{"tickrate": 33, "jumpQuirks": true, "fillColor": "navy"}')
    assert cli("asm", "a.8o", "-o", "b.gif").exit_code == 0
    shown = info("b.gif")
    assert [shown[name] for name in ("ipf", "jump_adds_vx", "color fill")] == [
        (value, "cartridge") for value in ("33", "yes", "#000080")
    ]


@pytest.mark.parametrize(
    ("name", "source", "platform"),
    [
        ("a.ch8", "loop again hires plane 3", "chip8"),
        ("a.ch8", "hires loop again", "schip"),
        ("a.ch8", "sprite v0 v0 0 loop again", "schip"),
        ("A.XO8", "loop again", "xochip"),
        ("a.sc8", "audio loop again", "xochip"),
        ("a.ch8", "loop again :org 0x1000 1", "xochip"),
        # Crashes unless shifts read vY, as they do in Octo.
        ("a.ch8", "hires v1 := 2 v0 >>= v1 if v0 != 1 then return loop again", "xochip"),
    ],
)
def test_the_platform_is_guessed_and_said_to_be(info, name, source, platform):
    shown = info(name, rom=assembled(source))
    assert shown["platform"][0] == platform
    assert re.fullmatch(f"{name}: guessed .*{platform}.*database update.*\n", shown["notice"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", [".octo.rc", "a.octo.rc", "a.JSON"])
def test_option_files_as_people_save_them(info, name, encoding):
    options = {"tickrate": "500", "fontStyle": "dream6800", "fillColor": "00ff00", "clipQuirks": 1}
    text = RC if name.endswith("rc") else json.dumps(options, indent=1)
    Path(name).write_text(text, encoding=encoding, newline="\r\n")
    shown = info("a.ch8")
    values = [shown[name][0] for name in ("ipf", "small_font", "color fill", "sprites_wrap")]
    assert values == ["500", "dream6800", "#00FF00", "no"]


def test_version_1_of_our_own_keys(info):
    shown = info("a.ch8", "--options", Path(__file__).parent.parent / "samples/options-v1.json")
    values = [shown[name][0] for name in ("title", "platform", "stack_depth", "key a")]
    assert values == ["Sample", "schip11", "32", "A"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"tickrate": }', "o:2:13: this is not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ('{"tickrate": "fast"}', "o: tickrate must be a whole number"),
        ('{"shiftQuirks": 2}', "shiftQuirks must be true or false"),
        ('{"fillColor": "blurple"}', "fillColor must be a colour"),
        ('{"screenRotation": 45}', "must be 0, 90, 180 or 270"),
        ('{"platform": "gigachip"}', "platform must be one of"),
        ('{"keys": [1]}', "keys must look like"),
        ('{"version": 2}', "upgrade"),
        ('{"speed": 5}', "none of Octo's options"),
        ("core.rotation=0\ncore.tickrate=x", "o:2: tickrate must be"),
        ("\nhello", "none of Octo's options"),
        ('{"keypadRect": [0, 0, 32]}', "keypadRect must be [x, y, width, height]"),
        ('{"palette": "green"}', "palette must be a list"),
        ('{"earlierVersions": ["abc"]}', "SHA-1"),
    ],
    ids=range(15),
)
def test_bad_options_are_explained(cli, text, message):
    Path("a.ch8").write_bytes(SPIN)
    Path("o").write_text(text)
    result = cli("info", "a.ch8", "--options", "o")
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    "text", ["", "[1, 2]", '{"pc": 512}', '{"format": "chip8-recording", "platform": {}}']
)
def test_an_unrelated_json_file_beside_the_rom_is_passed_over(info, text):
    Path("a.json").write_text(text)
    assert info("a.ch8")["platform"] == ("chip8", "default")


@pytest.mark.parametrize(
    ("quirk", "field", "value"),
    [
        ("sprites-wrap", "sprites_wrap", "yes"),
        ("no-key_index_masked", "key_index_masked", "no"),
        ("display_wait=LORES", "display_wait", "lores"),
        ("memory_size=65536", "memory_size", "65536"),
        ("clip=off", "sprites_wrap", "yes"),
        ("loadStoreQuirks", "load_store_advance", "0"),
        ("wrap", "sprites_wrap", "yes"),
        ("no-display_wait", "display_wait", "never"),
        ("memory_size=0x10000", "memory_size", "65536"),
        ("font=fish", "large_font", "fish"),
    ],
)
def test_quirk_flags(info, quirk, field, value):
    assert info("a.ch8", "--quirk", quirk)[field] == (value, "command line")


@pytest.mark.parametrize(
    ("quirk", "message"),
    [("sprite_wrap", "did you mean 'sprites_wrap'"), ("display_wait=x", "always, never or lores")],
)
def test_bad_quirks_are_bad_usage(cli, quirk, message):
    result = cli("info", "a.ch8", "--quirk", quirk)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_recording_does_not_hide_the_options_beside_the_rom(info):
    Path("a.json").write_text('{"format": "chip8-recording"' + " " * 2**21 + "}")
    Path(".octo.rc").write_text(RC)
    assert info("a.ch8")["ipf"] == ("500", ".octo.rc")


def test_option_files_take_the_short_names_of_quirks(info):
    Path("a.json").write_text('{"quirks": {"shift": true}}')
    assert info("a.ch8")["shifts_in_place"] == ("yes", "a.json")


def test_a_bad_file_beside_the_rom_says_why_it_was_read(cli):
    Path("a.ch8").write_bytes(SPIN)
    Path("a.json").write_text('{"platform": "windows"}')
    assert "lies beside a.ch8; rename it" in cli("info", "a.ch8").stderr


def test_a_title_cannot_steer_the_terminal(info):
    Path("a.json").write_text('{"title": "\\u001b[2Jx\\ud800"}')
    assert info("a.ch8")["title"] == ("\ufffd[2Jx\ufffd",)


def test_bundled_games_carry_their_settings(cli):
    names = [line.split()[0] for line in cli("games").stdout.splitlines()]
    assert names == ["mini_lights_out", "all_lights_off", "lights_out_classic"]
    for name in names:
        assert re.search(rf"platform +\w+ +{name}.json", cli("info", name).stdout)


def test_an_octo_rc_is_read_as_c_octo_reads_it(info):
    lines = [
        *("[core]", "a remark", "core.tickrate=0", "core.tickrate=300 # fast", "core.font="),
        *("core.rotation=45", "core.max_rom=3583", "core.touch_mode=seg16_fill", "quirks.clip=2"),
        *("color.plane0=0x112233", 'color.plane1 = "FF"'),
    ]
    Path(".octo.rc").write_text("\n".join(lines))
    shown = info("a.ch8")
    names = ("ipf", "rotation", "max_size", "touch_mode", "sprites_wrap", "color background")
    assert [shown[name][0] for name in names] == ["300", "0", "3583", "seg16fill", "no", "#112233"]
    assert shown["color fill"][0] == "#0000FF"


def test_a_name_as_long_as_the_file_system_allows(info):
    try:
        Path("a" * 250 + ".ch8").write_bytes(SPIN)
    except OSError:
        pytest.skip("paths are shorter here")
    assert info("a" * 250 + ".ch8")["size"] == ("2 bytes",)


@pytest.mark.parametrize("command", ["run", "info", "profile", "portability"])
def test_every_command_that_runs_a_source_takes_defines(cli, command):
    Path("a.8o").write_text(":if ON\n: main loop again\n:end")
    assert (cli(command, "a.8o").exit_code, cli(command, "a.8o", "-D", "ON").exit_code) == (1, 0)


def test_the_players_choices_rank_below_flags_and_above_files(cli):
    Path("a.ch8").write_bytes(SPIN)
    Path("a.json").write_text('{"platform": "schip", "tickrate": 5, "keys": {"up": 1, "a": 2}}')
    choices = {SPIN: {"platform": "vip", "keys": {"up": 7}, "palette": ["#010101", "#020202"]}}

    settings = load("a.ch8", Overrides(remembered=choices.get, fields={"ipf": 3})).settings

    assert (settings.platform.name, settings.origins["platform"]) == ("vip", "your choice")
    assert (settings.platform.ipf, settings.palette[1]) == (3, (2, 2, 2))
    assert settings.controls == {"up": 7, "a": 2}


def test_every_option_that_came_in_is_kept(cli):
    options = {"touchInputMode": "swipe", "maxSize": "3216", "displayScale": 6}
    Path("a.ch8").write_bytes(SPIN)
    Path("a.json").write_text(json.dumps(options | {"keypadRect": [16, 0, 32, 32]}))
    settings = load("a.ch8").settings
    assert (settings.touch_mode, settings.keypad_rect) == ("swipe", (16, 0, 32, 32))
    assert settings.to_options().items() >= (options | {"maxSize": 3216}).items()


@pytest.mark.parametrize("platform", PLATFORMS)
def test_settings_written_as_options_are_read_back_the_same(cli, platform):
    Path("a.ch8").write_bytes(SPIN)
    Path("a.json").write_text('{"keys": {"a": 5, "player2Left": 7}, "author": "Ann"}')
    first = load("a.ch8", Overrides(platform=platform)).settings
    Path("b.ch8").write_bytes(SPIN)
    Path("b.json").write_text(json.dumps(first.to_options()))

    second = load("b.ch8").settings

    for name in ("platform", "colors", "controls", "about"):
        assert getattr(second, name) == getattr(first, name)


def test_a_misspelt_option_is_pointed_out(info):
    Path("a.json").write_text('{"platform": "vip", "tickRate": 500, "upload_token": "x"}')
    notice = "a.json: warning: there is no option 'tickRate'; did you mean 'tickrate'?\n"
    assert info("a.ch8")["notice"] == notice


def test_the_id_survives_an_export(cli):
    Path("a.ch8").write_bytes(b"\x12\x00")
    Path("a.json").write_text('{"id": "org.example.pong"}')
    cli("asm", "a.ch8", "-o", "b.html")
    assert load("b.html").settings.id == "org.example.pong"
