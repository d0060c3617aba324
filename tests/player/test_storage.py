"""Flag registers and save states."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pygame
import pytest

from chip8.storage.saves import Saved, Storage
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
    storage.write_flags(Saved(FLAGS[::-1], storage.sha1))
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
    before = {path: path.read_bytes() for path in storage.folder.rglob("*") if path.is_file()}
    monkeypatch.setattr(os, "fsync", disk_full)
    user.start(TALLY).tap("f5")
    assert "No space left" in user.notice
    add(user, "2")
    errors = user.quit().stderr
    assert all(
        f"{name}: cannot write it" in errors for name in ("flags", "1.state", "resume.state")
    )
    assert {
        path: path.read_bytes() for path in storage.folder.rglob("*") if path.is_file()
    } == before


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
    storage.write_flags(Saved(FLAGS, storage.sha1))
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
        storage.write_flags(Saved(FLAGS, storage.sha1))
    assert (storage.folder / "flags").read_bytes() == newer


# W saves 2,5 and Q saves 0,7. E saves the flags as the machine has them.
SAVING = """
: main
    loop
        loadflags v1  v2 := key  loadflags v1
        if v2 == 5 begin v0 := 2 v1 := 5 end
        if v2 == 4 begin v0 := 0 v1 := 7 end
        saveflags v1
    again
"""


def stored(source=SAVING):
    """The first two flags, and those of each earlier save."""
    storage = Storage(assemble(source).rom)
    earlier = [tuple(each.content[:2]) for each in storage.earlier_saves() if each.is_flags]
    return tuple(storage.read_flags()[:2]), earlier


def save_in_another_window(*flags):
    storage = Storage(assemble(SAVING).rom)
    storage.write_flags(Saved(bytes(flags).ljust(16, b"\0"), storage.sha1))


@pytest.mark.parametrize("rewinds", [False, True])
@pytest.mark.parametrize(("key", "flags"), [("q", (0, 7)), ("e", (0, 0))])
def test_flags_are_written_whole_and_a_lost_future_is_kept(user, rewinds, key, flags):
    user.play(SAVING).tap("f5")
    user.tick(12)
    add(user, "w")
    user.hold("backspace", 6) if rewinds else user.tap("f7")
    user.tick()
    assert user.machine.flags == bytes(16)
    add(user, key)
    user.quit()
    assert stored() == (flags, [(2, 5)])


def test_a_save_that_the_machine_has_seen_is_simply_replaced(user):
    for keys in ("wq", "wqw"):
        user.play(SAVING)
        for key in keys:
            add(user, key)
        user.quit()
    assert stored() == ((2, 5), [])


def test_another_windows_save_is_kept_when_this_one_replaces_it(user):
    user.play(SAVING)
    save_in_another_window(40, 3)
    add(user, "q")
    user.quit()
    assert stored() == ((0, 7), [(40, 3)])


def test_a_window_that_returns_to_the_front_takes_a_newer_save_and_records_that(user, cli):
    user.play(SAVING, "--record", "play.json")
    save_in_another_window(40, 3)
    user.tick(30)
    assert user.machine.flags == bytes(16)
    user.post(pygame.WINDOWFOCUSGAINED)
    add(user, "e")
    assert user.machine.v[:2] == bytes([40, 3])
    user.quit()
    assert stored() == ((40, 3), [])
    assert '"v": [40, 3,' in cli("run", "game.8o", "--replay", "play.json", "--json").stdout


def test_returning_to_the_front_leaves_a_loaded_states_flags_alone(user):
    user.play(SAVING).tap("f5")
    add(user, "w")
    user.tap("f7")
    user.post(pygame.WINDOWFOCUSGAINED)
    user.tick(2)
    assert user.machine.flags == bytes(16)


def test_a_register_that_is_parked_across_a_key_wait_comes_back_with_a_state(user):
    user.play(": main loop v0 += 1 saveflags v0 v0 := key loadflags v0 again").tap("f5")
    for _ in range(3):
        add(user, "w")
    user.tap("f7")
    user.tick(30)
    add(user, "w")
    assert user.machine.v[0] == 2


def test_a_source_keeps_its_flags_through_edits_and_shares_them_with_its_rom(user, cli):
    add(user.play(SAVING), "w")
    Path("game.8o").write_text(SAVING + "1")
    user.tick(20)
    assert (user.notice, user.machine.v[1]) == ("Reloaded game.8o", 5)
    add(user, "q")
    user.quit()
    assert user.play(SAVING).machine.v[1] == 7
    user.quit()
    Path("game.8o").write_text(SAVING + "2")
    cli("asm", "game.8o")
    assert user.start("game.ch8").machine.v[1] == 7


def test_flags_from_before_there_were_identities_outlast_the_first_edit(user):
    save_in_another_window(40, 3)
    user.play(SAVING).quit()
    assert user.play(SAVING + "1").machine.v[0] == 40


@pytest.mark.parametrize(("ids", "score"), [(("a", "a"), 5), (("a", "b"), 0), (None, 0)])
def test_roms_share_their_flags_by_their_id_and_never_by_their_name(user, ids, score):
    for version in (0, 1):
        Path("game.ch8").write_bytes(assemble(f"{SAVING} {version + 1}").rom)
        Path("game.json").write_text(json.dumps({"id": ids[version]} if ids else {}))
        found = user.start("game.ch8", "--platform", "schip").machine.v[1]
        add(user, "w")
        user.quit()
    assert found == score


def test_the_flags_of_an_identity_open(user, data_folder):
    folder = data_folder / "saves" / hashlib.sha1(b"id:tally").hexdigest()
    folder.mkdir(parents=True)
    shutil.copy(SAMPLES / "flags-of-id-v1.bin", folder / "flags")
    Path("game.json").write_text('{"id": "tally"}')
    assert user.play(SAVING).machine.flags == FLAGS


def test_a_resume_point_outlasts_opening_the_game_and_playing_it_afresh(user, storage):
    add(user.start(TALLY), "3")
    user.quit()
    first = storage.read_state("resume")
    user.start(TALLY).tick(30)
    user.quit()
    assert storage.read_state("resume") == first
    add(user.start(TALLY), "1")
    user.quit()
    add(user.start(TALLY, "--resume"), "1")
    user.quit()
    assert storage.earlier_saves() == [first]


def test_registers_that_are_parked_in_the_flags_come_back_after_a_rewind(user):
    parking = "v0 += 1 v1 := v0 saveflags v0 " + "v0 := 0 " * 50 + "loadflags v0"
    user.play(f": main loop {parking} if v0 != v1 then exit again").tick(60)
    for _ in range(5):
        user.hold("backspace", 6)
        user.tick(15)
    assert not user.machine.halted


def test_writers_at_the_same_time_lose_nothing(storage):
    saves = [Saved(bytes([number]) * 16, storage.sha1) for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(storage.write_flags, saves))
    kept = [storage.read_flags(), *(each.content for each in storage.earlier_saves())]
    assert sorted(kept) == [each.content for each in saves]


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
    assert "overflowed its stack" in user.notice
