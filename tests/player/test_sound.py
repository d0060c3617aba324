"""The sound queue against a pretend device, and the real one's absence."""

import random
import threading

import numpy as np
import pygame
import pytest
from programs import boot

from chip8.player.output.audio import CHUNK, RATE, SoundQueue
from chip8.player.sdl import SoundDevice

TONE = "loop v0 := 9 buzzer := v0 again"


def listen(seconds, *, device_speed=1.0, lateness=lambda frame: 0.0):
    """What a device hears of a steady 440 Hz tone whose frames arrive late by `lateness`."""
    queue, machine = SoundQueue(1), boot(TONE, "chip8", ipf=5)
    heard, arrival = [], 0.0
    for frame in range(seconds * 60):
        arrival = max(arrival, frame / 60 + lateness(frame))
        while len(heard) * CHUNK / RATE / device_speed < arrival:
            heard.append(queue.take(CHUNK))
        machine.run_frames(1)
        queue.add(machine)
    return np.concatenate(heard)


def gaps(samples):
    return np.count_nonzero(np.diff(np.flatnonzero(samples)) > RATE // 1000)


def half_waves(samples):
    """The lengths between changes of sign."""
    return np.diff(np.flatnonzero(np.diff(samples[RATE // 2 :] > 0)))


@pytest.mark.parametrize("device_speed", [0.97, 1, 1.03])
def test_there_are_no_gaps_though_frames_are_late_and_the_clocks_disagree(device_speed):
    chance = random.Random(1)
    samples = listen(10, device_speed=device_speed, lateness=lambda _: chance.random() * 0.015)
    assert gaps(samples) == 0
    assert np.ptp(half_waves(samples)) <= 4  # A click would cut one short.


def test_the_pitch_is_exact_on_a_true_device():
    assert RATE / 2 / half_waves(listen(5)).mean() == pytest.approx(440, abs=0.05)


def test_the_cushion_grows_until_regular_stalls_leave_no_gap():
    samples = listen(10, lateness=lambda frame: 0.065 * (frame % 30 == 29))
    assert gaps(samples[: 3 * RATE]) > 0
    assert gaps(samples[3 * RATE :]) == 0


@pytest.mark.parametrize("ending", ["rest", "starve", "mute"])
def test_sound_ends_without_a_click(ending):
    queue, machine = SoundQueue(1), boot(TONE, "chip8", ipf=5)
    for _ in range(5):
        machine.run_frames(1)
        queue.add(machine)
    heard = [queue.take(CHUNK) for _ in range(4)]
    if ending == "rest":
        queue.rest()
    elif ending == "mute":
        queue.volume = 0
    samples = np.concatenate([*heard, *(queue.take(CHUNK) for _ in range(9))])
    last = np.flatnonzero(samples)[-1]
    assert np.abs(samples).max() > 0.25
    assert np.abs(samples[last - 5 :]).max() < 0.02


def test_frames_reach_the_queue_at_the_chosen_volume(user, monkeypatch):
    volumes = []
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(SoundQueue, "add", lambda queue, _: volumes.append(queue.volume))
    user.play(f": main {TONE}", "--volume", 90)
    user.tap("rightbracket", "rightbracket", "f8", "f8", "leftbracket", "p")
    assert volumes == [0.9, 1, 1, 0, 1, 0.9]


def test_the_device_plays_the_queue_each_time_that_it_is_opened(monkeypatch):
    for _ in range(2):
        queue, asked = SoundQueue(1), threading.Event()
        monkeypatch.setattr(queue, "take", lambda count, asked=asked: asked.set() or np.ones(count))
        device = SoundDevice(queue)
        assert asked.wait(timeout=30)
        device.close()


def test_without_a_sound_device_it_plays_on(user, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "nonesuch")
    user.play(f": main {TONE}")
    user.tap("f8")
    assert not pygame.mixer.get_init()
    assert (user.notice, user.machine.frames) == ("There is no sound device", 2)
    assert (user.quit().exit_code, user.result.output) == (0, "")
