"""Flag registers and save states."""

import os
import shutil
import zlib
from pathlib import Path

import pytest

from chip8.storage.saves import Storage
from octo import assemble_file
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
    storage.write_flags(FLAGS[::-1])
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


def test_ipf_holds_over_a_states_speed(user):
    user.start(TALLY).tap("equals", "f5")
    user.quit()
    user.start(TALLY).tap("f7")
    assert (user.machine.ipf, "30 instructions per frame" in user.notice) == (30, True)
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
    storage.write_flags(FLAGS)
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
        storage.write_flags(FLAGS)
    assert (storage.folder / "flags").read_bytes() == newer
