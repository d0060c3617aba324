import json
import os
import signal
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import octo
from chip8.machine.script import parse_keys

BLINK = """: main v1 := 30 buzzer := v1
loop sprite v0 v0 1 v1 := 30 delay := v1 loop v1 := delay if v1 != 0 then again again"""
FAULT = ": main\n  sprite v0 v0 1\n  return\n"


@pytest.fixture
def run(cli):
    def run_source(source, *flags):
        Path("a.8o").write_text(source)
        return cli("run", "a.8o", *flags)

    return run_source


def test_prints_the_screen(run):
    lines = run(BLINK, "--frames", 1).stdout.splitlines()
    assert lines == ["####" + "." * 60] + ["." * 64] * 31


def test_json_and_keys(run):
    source = (
        ": main v0 := key loop v1 := 0xA while v1 -key again loop v2 += 1 if v1 key then again exit"
    )
    state = json.loads(
        run(source, "--frames", 30, "--ipf", 3, "--keys", "5@2,A@10-20", "--json").stdout
    )
    assert (state["frames"], state["halted"], state["v"][0]) == (30, True, 5)
    assert state["v"][2] in (10, 11)
    assert state.keys() >= {"pc", "i", "instructions"}


def test_a_seed_repeats_a_run(run):
    source = ": main loop v0 := random 255 sprite v0 v0 3 again"
    first = run(source, "--frames", 5, "--json").stdout
    assert run(source, "--frames", 5, "--json", "--seed", json.loads(first)["seed"]).stdout == first


def test_a_rom_from_standard_input(cli):
    rom = octo.assemble(": main v3 := 7 loop again").rom
    assert json.loads(cli("run", "-", "--json", stdin=rom).stdout)["v"][3] == 7


def test_hex_text_is_not_run_as_a_rom(cli):
    Path("a.ch8").write_bytes(b"00E0 6A08\r\nD005 1206\r\n")
    assert "`chip8 typein` converts it" in cli("run", "a.ch8").stderr


def test_trace_has_the_state_before_each_instruction(run):
    result = run(": main v0 := 5 i := long 0x1234 v1 := key", "--ipf", 2, "--trace", "-")
    zeros = " 00" * 15
    assert result.stdout.splitlines() == [
        f"000000 0200 6005 V:00{zeros} I:0000 SP:00 DT:00 ST:00; v0 := 5",
        f"000000 0202 F000 V:05{zeros} I:0000 SP:00 DT:00 ST:00; i := long 0x1234",
        f"000001 0206 F10A V:05{zeros} I:1234 SP:00 DT:00 ST:00; v1 := key",
    ]


def test_a_trace_names_its_settings(run):
    result = run(BLINK, "--platform", "vip", "--quirk", "wrap", "--seed", 7, "--trace", "-")
    named = {"platform=vip", "seed=7", "ipf=15", "sprites_wrap=yes", "load_store_advance=x+1"}
    assert named <= set(result.stderr.split())
    assert run(BLINK, "--platform", "vip").stderr == ""


def test_pokes_come_before_the_run_and_its_explanation(run):
    source = ": main i := 0x1FE load v1\nif v1 == 3 then return\nloop again"
    result = run(source, "--poke", "0x1FE=0xFF", "--poke", "511=3", "--json")
    assert json.loads(result.stdout)["v"][:2] == [0xFF, 3]
    assert "a.8o:2" in result.stderr


@pytest.mark.parametrize(
    ("poke", "words"),
    [("0x1FF", "ADDRESS=VALUE"), ("1=256", "0 to 255"), ("0x1000=1", "memory ends at 0xFFF")],
)
def test_a_bad_poke_is_refused(run, poke, words):
    result = run(BLINK, "--platform", "vip", "--poke", poke)
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_tracing_changes_nothing(run):
    flags = BLINK, "--frames", 70, "--seed", 1, "--json"
    plain = run(*flags).stdout
    assert run(*flags, "--trace", "t.txt").stdout == plain
    assert len(Path("t.txt").read_text().splitlines()) == json.loads(plain)["instructions"]


def test_screenshot_has_the_colours_and_rotation(run):
    Path("a.json").write_text('{"fillColor": "red", "screenRotation": 90}')
    run(BLINK, "--frames", 1, "--screenshot", "a.png")
    with Image.open("a.png") as image:
        assert (image.size, image.convert("RGB").getpixel((255, 0))) == ((256, 512), (255, 0, 0))


def test_gif_and_wav_keep_time(run):
    run(BLINK, "--frames", 120, "--gif", "a.gif", "--wav", "a.wav")
    with Image.open("a.gif") as gif:
        frames = [
            (frame.info["duration"], frame.convert("RGB").getpixel((0, 0)))
            for frame in ImageSequence.Iterator(gif)
        ]
    assert frames == [(500, (0xFF, 0xCC, 0)), (500, (0x99, 0x66, 0))] * 2
    with wave.open("a.wav") as sound:
        samples = np.frombuffer(sound.readframes(10**6), np.int16)
        assert len(samples) == 2 * sound.getframerate()
    assert np.flatnonzero(samples)[-1] == pytest.approx(len(samples) / 4, abs=2)


def test_a_trace_never_replaces_its_program(cli):
    Path("game.txt").write_text(BLINK)
    result = cli("run", "game.txt", "--trace", "game.txt")
    assert (result.exit_code, Path("game.txt").read_text()) == (1, BLINK)
    assert "this is an input file" in result.stderr


def test_a_gif_in_true_colours_holds_only_what_changes(cli):
    # A square of noise stands still, and a line moves below it.
    rng = np.random.default_rng(1)
    colors = " ".join(f"255 {n} {n * 7 % 200} 9" for n in range(200))
    Path("a.8o").write_text(
        f"""
        : main  0x00 0x11  i := colors  0x02 200  0x03 48
        loop
            i := noise  0x04 48  sprite v0 v0 0
            0x04 1  v1 += 1  v2 := 100  sprite v1 v2 0
            clear  v3 := 3  delay := v3  loop v3 := delay while v3 != 0 again
        again
        : colors {colors}
        : noise {" ".join(map(str, rng.integers(1, 201, 48 * 48)))}
        """
    )
    flags = "--platform", "megachip", "--gif", "a.gif", "--screenshot", "a.png"
    sizes = []
    for frames in (3, 60):
        assert cli("run", "a.8o", "--frames", frames, *flags).exit_code == 0
        sizes.append(Path("a.gif").stat().st_size)

    with Image.open("a.gif") as gif, Image.open("a.png") as last:
        gif.seek(gif.n_frames - 1)
        assert gif.n_frames > 10
        assert np.array_equal(gif.convert("RGB"), last)
        assert sizes[1] < sizes[0] * gif.n_frames / 3


def test_a_fault_names_its_line_and_keeps_old_output(run):
    Path("old.txt").write_text("precious")
    result = run(FAULT, "--trace", "old.txt", "--screenshot", "new.png")
    assert result.exit_code == 1
    assert "a.8o:3" in result.stderr
    assert "stack underflow" in result.stderr
    assert Path("old.txt").read_text() == "precious"
    assert Path("old.partial.txt").read_text().endswith("; return\n")
    assert "old.partial-2.txt" in run(FAULT, "--trace", "old.txt").stderr
    Path("old.partial-2.txt").unlink()
    assert sorted(os.listdir()) == ["a.8o", "new.png", "old.partial.txt", "old.txt"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--trace", "a.8o"], 1, "not be a real .8o file"),
        (["--gif", "nowhere/a.gif"], 1, "nowhere/a.gif: cannot write it"),
        (["--gif", "x", "--wav", "./x"], 2, "the same place"),
        (["--wav", "a.wav", "--frames", 10**9], 2, "at most 12 hours"),
        (["--keys", "g@1"], 2, "should be KEY@FRAME"),
        (["--keys", "1@9-3"], 2, "ends before it starts"),
        (["--keys", "5@10-50,5@20"], 2, "still held"),
        (["--screenshot", "a.jpg"], 1, "writes a .png"),
        (["--wav", "-"], 2, "--wav needs a file"),
        (["--trace", "new/"], 1, "names a folder"),
        (["--seed", "-1"], 2, "the seed must be"),
        (["--quirk", "max_rom_size=2"], 1, "a.8o: the ROM has"),
        (["--replay", "a.8o"], 1, "not valid JSON"),
    ],
)
def test_refusals(run, flags, status, message):
    result = run(BLINK, *flags)
    assert (result.exit_code, Path("a.8o").read_text()) == (status, BLINK)
    assert message in result.stderr.replace(os.sep, "/")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": "1"}, "has version '1'"),
        ({"platform": {"speed": 1}}, "no field called 'speed'"),
        ({"events": [[1, "press", 16]]}, "from 0 to 15"),
        ({"start": "AAAA"}, "damaged"),
    ],
)
def test_a_damaged_recording_is_explained(run, change, message):
    sample = json.loads((Path(__file__).parents[1] / "samples/recording-v1.json").read_text())
    Path("r.json").write_text(json.dumps(sample | change))
    assert message in run(BLINK, "--replay", "r.json").stderr


@given(
    st.lists(
        st.tuples(st.integers(0, 15), st.integers(0, 999), st.integers(1, 99)),
        unique_by=lambda hold: hold[0],
    )
)
def test_key_lists_parse_to_their_events(holds):
    events = parse_keys(",".join(f"{key:x}@{at}-{at + length}" for key, at, length in holds))
    presses = [(at, "press", key) for key, at, _ in holds]
    releases = [(at + length, "release", key) for key, at, length in holds]
    assert sorted(events) == sorted(presses + releases)


def start(tmp_path, *flags):
    (tmp_path / "a.8o").write_text(BLINK)
    command = [sys.executable, "-m", "chip8", "run", "a.8o", "--frames", str(10**9), *flags]
    return subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_finishes_the_files(tmp_path, stop):
    with start(tmp_path, "--trace", "-", "--gif", "a.gif") as process:
        process.stdout.readline()
        process.send_signal(stop)
        _, errors = process.communicate()
    assert (process.returncode, errors.splitlines()[1][:17]) == (130, b"interrupted after")
    assert (tmp_path / "a.gif").read_bytes().endswith(b";")


def test_a_closed_pipe_is_no_error_message(tmp_path):
    with start(tmp_path, "--trace", "-") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.readlines()[1:] == []  # The first names the settings.
