"""Pausing, winding, resetting, and recordings that hold through all of it."""

import json
import os
import random
import tracemalloc
from pathlib import Path

import pygame
import pytest

from chip8.player.game.playthrough import History
from chip8.storage.recording import read_recording
from octo import assemble

SAMPLES = Path(__file__).parent.parent / "samples"
IDLE = ": main loop again"
# All that can happen to it leaves a mark: random numbers, keys, speed and the flag registers.
RESTLESS = """
: main
    loadflags v1
    loop
        v2 := random 15
        if v2 key begin  v0 += v2  v1 += 1  saveflags v1  end
        v3 += v0  v4 += 1  i := hex v2  sprite v3 v4 5
    again
"""


def test_pause_stops_time_and_n_passes_one_frame(user):
    user.play(IDLE)
    user.tap("p")
    frames = user.machine.frames
    user.tick(5)
    user.tap("n", "n")
    user.tick(5)
    assert user.machine.frames == frames + 2
    user.tap("p")
    user.tick(4)
    assert user.machine.frames == frames + 7


def test_fast_forward_lasts_while_it_is_held(user):
    user.play(IDLE)
    user.hold("tab", 10)
    user.tick(10)
    assert user.machine.frames == 1 + 50 + 10


def test_speed_goes_in_steps_that_pass_through_the_games_own(user):
    user.play(IDLE, "--ipf", 17)
    speeds = []
    for name in ["equals", "equals", "minus", "minus", "minus", "0", *["minus"] * 12]:
        user.tap(name)
        speeds.append(user.machine.ipf)
    assert speeds[:6] == [20, 30, 20, 17, 15, 17]
    assert speeds[-1] == 1


@pytest.mark.parametrize(("options", "repeats"), [((), False), (("--seed", 3), True)])
def test_reset_draws_a_new_seed_unless_one_was_given(user, options, repeats):
    user.play(
        ": main " + "".join(f"v{n} := random 255 " for n in range(8)) + "loop again", *options
    )
    user.tick(5)
    before = bytes(user.machine.v)
    user.tap("f2")
    assert user.machine.frames == 1
    assert (user.machine.v == before) == repeats


def test_rewinding_returns_to_real_past_frames_and_then_plays_on(user):
    user.play(RESTLESS)
    user.tick(100)
    user.hold("backspace", 20)
    frame = user.machine.frames
    assert frame == 64
    assert user.machine.snapshot() == user.snapshots[frame]
    user.tick(3)
    assert user.machine.frames == frame + 3


def test_rewinding_undoes_a_reset(user):
    user.play(IDLE)
    user.tick(100)
    user.tap("f2")
    user.hold("backspace", 4)
    assert user.machine.frames == 100


def test_rewinding_reaches_back_a_minute(user):
    user.play(IDLE, "--platform", "chip8")
    user.hold("tab", 750)
    end = user.machine.frames
    user.press("backspace")
    while user.scene.status != "Rewound as far as it goes":
        user.time += 0.05
        user.tick()
    assert 3600 <= end - user.machine.frames <= 3610


@pytest.mark.parametrize(("changing", "megabytes"), [(68_000, 64), (100, 4)])
def test_the_history_stays_within_its_memory(changing, megabytes):
    history = History()
    tracemalloc.start()
    for number in range(1200):
        history.add(os.urandom(changing + number % 5) + bytes(68_000 - changing), None)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size < megabytes * 10**6


@pytest.mark.parametrize("seed", range(6))
def test_a_recording_replays_the_same_frames_whatever_the_player_did(user, cli, seed):
    chance = random.Random(seed)
    user.play(RESTLESS)  # Leaves flags, a state in the slot, and one to resume.
    user.hold("w", 30)
    user.tap("f5")
    user.quit()
    user.play(RESTLESS, "--record", "play.json", *["--resume"] * (seed % 2))
    names = [*"wqevwqev", "backspace", "backspace", "tab", "equals", "minus", *"pnioolu"]
    for _ in range(50):
        name = chance.choice(names if chance.random() < 0.9 else ["f2", "f5", "f7"])
        user.hold(name, chance.randrange(6))
        user.tick(chance.randrange(4))
    user.tap("n", "n")  # To the end of a frame.
    last = user.machine
    assert user.quit().exit_code == 0

    recording, _ = read_recording(Path("play.json"), assemble(RESTLESS).rom)
    machine = recording.machine()
    recording.script.run(machine, recording.frames)
    assert machine.snapshot() == last.snapshot()
    state = json.loads(cli("run", "game.8o", "--replay", "play.json", "--json").stdout)
    assert (state["v"], state["instructions"]) == (list(last.v), last.instructions)


def test_a_recording_that_ends_in_a_fault_replays_it(user, cli):
    user.play(": main v0 := key return", "--record", "play.json")
    user.tap("w")
    user.tick(10)
    user.quit()
    assert "stack underflow" in cli("run", "game.8o", "--replay", "play.json").stderr


def test_a_recording_says_when_it_starts_later_than_the_play(user):
    user.play(IDLE, "--record", "play.json").hold("f2", 5)
    assert user.quit().stderr == "recorded 5 frames in play.json, from the last reset\n"


def test_a_recording_beside_the_game_is_not_taken_for_its_options(user, cli):
    user.play(IDLE, "--record", "game.json", "--platform", "vip").tick(5)
    assert user.quit().exit_code == 0
    assert "game.json" not in cli("info", "game.8o").output
    assert cli("run", "game.8o", "--replay", "game.json").exit_code == 0
    user.play(IDLE, "--record", "game.json").tick(2)
    assert user.machine.platform.name == "xochip"
    assert user.quit().stderr == "recorded 3 frames in game.json\n"


def test_a_recording_never_replaces_the_options_beside_the_game(user):
    Path("game.json").write_text('{"tickrate": 7}')
    assert "this is an input file" in user.play(IDLE, "--record", "game.json").result.stderr


def test_dropping_another_game_ends_the_recording(user):
    Path("other.8o").write_text(RESTLESS)
    user.play(IDLE, "--record", "play.json")
    user.tick(9)
    user.post(pygame.DROPFILE, file="other.8o")
    user.tick(30)
    user.quit()
    recording, same_rom = read_recording(Path("play.json"), assemble(IDLE).rom)
    assert (recording.frames, same_rom) == (10, True)


@pytest.mark.parametrize("place", ["game.8o", "absent/play.json", "."])
def test_a_recording_that_could_not_be_saved_is_refused_before_play(user, place):
    assert user.play(IDLE, "--record", place).result.exit_code == 1
    assert Path("game.8o").read_text() == IDLE


@pytest.mark.parametrize(
    ("sample", "frames", "total"),
    [("recording-v1.json", 118, 20), ("recording-from-state-v1.json", 112, 10)],
)
def test_version_1_recordings_replay(cli, sample, frames, total):
    result = cli("run", SAMPLES / "tally.8o", "--replay", SAMPLES / sample, "--json")
    state = json.loads(result.stdout)
    assert (state["frames"], state["v"][0], result.stderr) == (frames, total, "")


def test_mega_chip_is_rewound_with_its_picture(user):
    user.play(
        """: main 0x00 0x11 i := color 0x02 1 0x03 1 0x04 1
        loop sprite v0 v1 0 v0 += 1 clear again  : color 1 200 100 50"""
    )
    user.tick(40)
    user.hold("backspace", 3)
    frames = user.machine.frames
    assert 0 < frames < 40
    assert user.machine.picture[0, frames - 1].tolist() == [200, 100, 50]
