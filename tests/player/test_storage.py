"""Flag registers and save states."""

import os
import shutil
import signal
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from chip8.storage.saves import Storage
from octo import assemble, assemble_file
from octo.errors import InputError

SAMPLES = Path(__file__).parent.parent / "samples"
TALLY = SAMPLES / "tally.8o"
FLAGS = bytes(range(16))


@pytest.fixture
def storage():
    return Storage(assemble_file(TALLY).rom)


def add(user, key):
    user.tap(key)
    user.tick(4)


def disk_full(*_):
    raise OSError(28, "No space left on device")


def test_flags_outlast_the_window_and_a_reset(user):
    add(user.start(TALLY), "3")
    user.quit()
    add(user.start(TALLY), "2")
    user.tap("f2")
    assert user.machine.v[0] == 5


def test_flags_are_written_without_waiting_for_the_end(user, storage):
    add(user.start(TALLY), "3")
    for _ in range(5000):  # The write has its own thread.
        if storage.read_flags()[0]:
            break
        user.tick()
    assert storage.read_flags()[0] == 3


def test_going_back_in_time_does_not_take_a_high_score_away(user, storage):
    user.start(TALLY).tap("f5")
    add(user, "3")
    user.tap("f7")
    assert user.machine.v[0] == 0
    user.quit()
    assert storage.read_flags()[0] == 3


def test_headless_runs_neither_read_nor_write_them(cli, storage):
    storage.change_flags(dict(enumerate(FLAGS[::-1])))
    assert '"v": [5,' in cli("run", TALLY, "--keys", "5@2", "--json").stdout
    assert storage.read_flags() == FLAGS[::-1]


def test_each_slot_keeps_its_state_for_its_own_rom(user):
    add(user.start(TALLY), "1")
    user.tap("f5", "f6")
    add(user, "2")
    user.tap("f5")
    user.quit()
    user.start(TALLY).tap("f7")
    assert user.machine.v[0] == 1
    user.tap("f6", "f7")
    assert user.machine.v[0] == 3
    user.quit()
    user.play(": main loop again").tap("f7")
    assert user.notice == "Slot 1 is empty"


def test_resume_carries_on_where_the_last_play_ended(user):
    user.start(TALLY, "--resume")
    assert "no earlier play" in user.notice
    user.tick(40)
    user.quit()
    assert user.start(TALLY, "--resume").machine.frames == 42


def test_a_state_plays_at_the_present_speed(user):
    user.start(TALLY).tap("f5", "equals", "f7")
    assert user.machine.ipf == 30
    user.quit()
    user.start(TALLY, "--resume", "--ipf", 7).tick()
    assert (user.machine.ipf, user.notice) == (7, "Resumed")


@pytest.mark.parametrize("flags", [("--platform", "schip"), ("--quirk", "sprites_wrap=no")])
def test_a_state_that_overrules_the_flags_says_so(user, flags):
    user.start(TALLY).quit()
    user.start(TALLY, "--resume", *flags)
    assert "xochip settings that it was saved with" in user.notice
    user.tap("f2")
    assert not user.machine.platform.sprites_wrap
    assert "settings apply after a reset" in user.quit().stderr


def test_version_1_files_open(user, storage):
    storage.folder.mkdir(parents=True)
    shutil.copy(SAMPLES / "flags-v1.bin", storage.folder / "flags")
    shutil.copy(SAMPLES / "state-v1.bin", storage.folder / "1.state")
    assert user.start(TALLY).machine.v[0] == 20
    user.tap("f7")
    assert user.machine.v[0] == 5


def test_a_full_disk_gives_a_message_and_loses_nothing(user, storage, monkeypatch):
    add(user.start(TALLY), "1")
    user.tap("f5")
    user.quit()
    before = {path: path.read_bytes() for path in storage.folder.iterdir()}
    monkeypatch.setattr(os, "fsync", disk_full)
    user.start(TALLY).tap("f5")
    assert "No space left" in user.notice
    add(user, "2")
    errors = user.quit().stderr
    assert all(
        f"{name}: cannot write it" in errors for name in ("flags", "1.state", "resume.state")
    )
    assert {path: path.read_bytes() for path in storage.folder.iterdir()} == before


def test_a_data_folder_that_cannot_be_made_gives_a_message(user, data_folder):
    (data_folder / "saves").write_text("in the way")
    user.start(TALLY).tap("f5")
    assert "cannot write it" in user.notice


def test_damaged_files_are_reported_and_then_set_aside(user, storage):
    storage.folder.mkdir(parents=True)
    for name in ("flags", "1.state"):
        (storage.folder / name).write_bytes(b"damaged")
    user.start(TALLY)
    assert "flags: the file is damaged" in user.notice
    user.tap("f7")
    assert "1.state: the file is damaged" in user.notice
    add(user, "2")
    user.quit()
    assert storage.read_flags()[0] == 2
    assert (storage.folder / "flags.damaged-1").read_bytes() == b"damaged"


def test_any_cut_or_changed_byte_is_noticed(storage):
    storage.change_flags(dict(enumerate(FLAGS)))
    path = storage.folder / "flags"
    whole = path.read_bytes()
    for index, byte in enumerate(whole):
        for damaged in (whole[:index], whole[:index] + bytes([byte ^ 1]) + whole[index + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(InputError, match="damaged"):
                storage.read_flags()


def test_a_newer_releases_file_is_never_replaced(storage):
    storage.folder.mkdir(parents=True)
    body = b"CHIP8FLAGS\x00\x02 of the future"
    newer = body + zlib.crc32(body).to_bytes(4)
    (storage.folder / "flags").write_bytes(newer)
    with pytest.raises(InputError, match="version 2; upgrade"):
        storage.change_flags(dict(enumerate(FLAGS)))
    assert (storage.folder / "flags").read_bytes() == newer


# W scores and Q counts in another flag. Each saves both, from memory or after reading them again.
SCORING = """
: main
    loadflags v1
    loop
        v2 := key  {}
        if v2 == 5 then v0 += 1
        if v2 == 4 then v1 += 1
        saveflags v1
    again
"""


@pytest.mark.parametrize("reading", ["", "loadflags v1"])
@pytest.mark.parametrize("pause", [5, 30])
@pytest.mark.parametrize("rewinds", [False, True])
def test_a_score_outlasts_another_flag_that_is_saved_in_the_past(user, reading, pause, rewinds):
    source = SCORING.format(reading)
    user.play(source).tap("f5")
    add(user, "w")
    user.hold("backspace", 10) if rewinds else user.tap("f7")
    for _ in range(2):
        user.tick(pause)
        add(user, "q")
    user.quit()
    assert Storage(assemble(source).rom).read_flags()[:2] == bytes([1, 2])


@pytest.mark.parametrize(("reading", "presses"), [("loadflags v0", 1), ("", 2)])
def test_a_setting_that_is_switched_back_after_a_load_is_kept(user, reading, presses):
    source = f": main loadflags v0 loop v2 := key {reading} v1 := 1 v0 ^= v1 saveflags v0 again"
    user.play(source).tap("f5")
    add(user, "w")
    user.tap("f7")
    for _ in range(presses):
        user.tick(30)
        add(user, "w")
    assert user.machine.v[0] == 0
    user.quit()
    assert Storage(assemble(source).rom).read_flags()[0] == 0


def test_a_score_outlasts_going_back_twice(user):
    source = SCORING.format("")
    user.play(source).tap("f5")
    add(user, "w")
    user.tap("f7")
    user.tick(30)
    user.tap("f5", "f7")
    add(user, "q")
    user.quit()
    assert Storage(assemble(source).rom).read_flags()[:2] == bytes([1, 1])


def test_a_game_takes_up_what_another_window_saves_and_its_recording_too(user, cli):
    source = SCORING.format("loadflags v0 loadflags v1")
    user.play(source, "--record", "play.json")
    other_window = Storage(assemble(source).rom)
    other_window.change_flags({0: 40, 1: 3, 7: 7})
    user.tick(30)
    add(user, "w")
    user.quit()
    assert other_window.read_flags()[:8] == bytes([41, 3, 0, 0, 0, 0, 0, 7])
    assert '"v": [41, 3,' in cli("run", "game.8o", "--replay", "play.json", "--json").stdout


def test_registers_that_are_parked_in_the_flags_come_back_after_a_rewind(user):
    parking = "v0 += 1 v1 := v0 saveflags v0 " + "v0 := 0 " * 50 + "loadflags v0"
    user.play(f": main loop {parking} if v0 != v1 then exit again").tick(60)
    for _ in range(5):
        user.hold("backspace", 6)
        user.tick(15)
    assert not user.machine.halted


def test_writers_of_different_flags_lose_nothing(storage):
    def write(index):
        for value in range(1, 6):
            Storage(assemble_file(TALLY).rom).change_flags({index: value})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert storage.read_flags()[:5] == bytes([5, 5, 5, 5, 0])


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_ends_the_play_tidily(tmp_path, data_folder, name):
    (tmp_path / "game.8o").write_text(": main v0 := 1 saveflags v0 loop again")
    command = [sys.executable, "-m", "chip8", "play", "game.8o", "--record", "play.json"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as player:
        deadline = time.monotonic() + 60
        while not any(data_folder.glob("saves/*/flags")) and time.monotonic() < deadline:
            time.sleep(0.02)
        player.send_signal(getattr(signal, name))
        assert player.wait(60) == 128 + getattr(signal, name)
    assert (tmp_path / "play.json").exists()
    assert any(data_folder.glob("saves/*/resume.state"))


def test_a_strict_state_of_a_plain_rom_plays_on(user):
    """Release 0.1.0 saved no other kind."""
    Path("leak.ch8").write_bytes(bytes.fromhex("7001 6101 F115 F107 3100 1206 2200"))
    user.start("leak.ch8", "--platform", "chip8").tick(2)
    user.quit()

    user.start("leak.ch8", "--resume")
    assert user.notice == "Resumed"
    user.tick(60)
    assert user.machine.v[0] > 20
