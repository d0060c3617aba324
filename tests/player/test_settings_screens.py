"""Settings in the window, what is remembered of them, and the remedies for a wrong guess."""

import hashlib
import json
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pygame
import pytest

from chip8.loading.settings import database
from chip8.storage.preferences import choices_path
from octo import assemble

SAMPLES = Path(__file__).parent.parent / "samples"
# It shows 2 if it shifts in place, and else 4.
SHIFTER = assemble(": main v0 := 4 v1 := 8 v0 >>= v1 i := hex v0 sprite v2 v2 5 loop again").rom
# It returns from nowhere unless it shifts in place.
FAULTY = assemble(": main v0 := 4 v1 := 8 v0 >>= v1 if v0 != 2 then return loop again").rom


def start(user, *options, rom=SHIFTER):
    Path("game.ch8").write_bytes(rom)
    user.start("game.ch8", "--scale", 14, *options).tick(2)
    return user


def click(user, *targets):
    for target in targets:
        user.click(target)


def open_settings(user):
    user.tap("comma", mod=pygame.KMOD_LCTRL)
    user.tick()


def shows(user, color):
    return (user.pixels == color).all(axis=2).any()


@pytest.fixture
def server(user, monkeypatch):
    """The database's host, on the loopback interface. It answers once `go` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            host.requests += 1
            host.go.wait(30)
            entry = {"platforms": ["superchip"], "tickrate": 44}
            body = [{"title": "Known", "roms": {hashlib.sha1(SHIFTER).hexdigest(): entry}}]
            self.send_response(host.status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as host:
        host.requests, host.status, host.go = 0, 200, threading.Event()
        monkeypatch.setattr(database, "URL", f"http://127.0.0.1:{host.server_port}/programs.json")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        yield host
        host.go.set()
        host.shutdown()


def await_notice(user, text):
    deadline = time.monotonic() + 30
    while text not in user.notice:
        assert time.monotonic() < deadline, user.notice
        time.sleep(0.005)
        user.tick()


def test_choices_by_mouse_are_kept_for_that_rom_and_can_be_taken_back(user):
    start(user).point((100, 100))
    click(user, "Settings")
    assert user.sees("Platform Guessed")
    click(user, "Platform", "CHIP-48", "Speed", "50", "Colours", "Green")
    click(user, "Quirks", "Wrap at", "Keys", "Left", "Key 3", "Back")
    user.quit()

    start(user).hold("left", 2)
    platform = user.machine.platform
    assert (platform.name, platform.ipf, platform.sprites_wrap) == ("chip48", 50, True)
    assert user.machine.keys == {3}
    assert shows(user, (0x4D, 0xFF, 0x88))
    open_settings(user)
    assert user.sees("Platform Your choice")
    click(user, "Reset")
    assert user.machine.platform.name == "chip8"
    user.quit()
    assert start(user, rom=SHIFTER + b"\0").machine.ipf != 50


def test_the_keyboard_and_the_gamepad_can_choose_too(user):
    open_settings(start(user))
    user.tap("down", "return", "down", "return")
    user.tick()
    assert user.machine.platform.ipf == 12  # It is the same machine, with a new speed to come.
    user.push("dpad_up", "a", "dpad_up", "a", "b")
    assert (user.machine.platform.name, user.machine.ipf) == ("vip", 15)


def test_flags_win_and_headless_runs_ignore_choices_but_info_shows_them(user, cli):
    open_settings(start(user))
    click(user, "Quirks", "Shift in place")
    user.quit()
    assert start(user).machine.v[0] == 2
    user.quit()
    assert start(user, "--quirk", "shift=no").machine.v[0] == 4
    user.quit()
    open_settings(start(user, "--platform", "vip"))
    click(user, "Quirks", "Wrap at")
    assert "the command line's options hold" in user.notice
    user.quit()
    assert json.loads(cli("run", "game.ch8", "--json").stdout)["v"][0] == 4
    assert "your choice" in cli("info", "game.ch8").stdout


def test_a_platform_that_cannot_hold_the_game_is_refused(user):
    open_settings(start(user, rom=SHIFTER + bytes(5000)))
    click(user, "Platform", "CHIP-48")
    assert "holds at most" in user.notice
    assert not choices_path(SHIFTER + bytes(5000)).exists()


def test_volume_palette_fade_and_size_are_kept_for_all_games_but_flags_are_not(user, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    user.start("--volume", 20, "--palette", "lcd").tap("f4", "leftbracket")
    user.resize(700, 420)
    user.quit()
    open_settings(user.start())
    click(user, "All games")
    assert user.window.size == (700, 420)
    assert user.sees("10% Volume Your choice")
    assert user.sees("Each game's own Palette Default")
    assert user.sees("On Phosphor fade")
    user.quit()
    assert user.start("--scale", 4).window.size == (288, 176)


def test_version_1_preferences_and_choices_open(user, data_folder):
    choices_path(SHIFTER).parent.mkdir(parents=True)
    shutil.copy(SAMPLES / "choices-v1.json", choices_path(SHIFTER))
    shutil.copy(SAMPLES / "preferences-v1.json", data_folder / "preferences.json")
    Path("game.ch8").write_bytes(SHIFTER)
    user.start("game.ch8").tick(2)
    assert (user.machine.platform.name, user.machine.ipf, user.window.size) == (
        "schip",
        50,
        (800, 450),
    )
    assert shows(user, (0, 0, 0x80))


@pytest.mark.parametrize(
    ("text", "message", "is_replaced"),
    [
        ("{", "damaged", True),
        ('{"version": 1, "quirks": 5}', "damaged", True),
        ('{"version": 2}', "upgrade", False),
    ],
)
def test_unreadable_choices_stop_no_game_and_are_not_lost(user, text, message, is_replaced):
    path = choices_path(SHIFTER)
    path.parent.mkdir(parents=True)
    path.write_text(text)
    assert message in start(user).notice
    open_settings(user)
    click(user, "Quirks", "Shift in place", "Back")
    assert user.machine.v[0] == 2
    kept = path.with_name("choices.json.damaged-1") if is_replaced else path
    assert kept.read_text() == text


def test_a_guess_is_explained_without_opcodes(user):
    start(user, rom=assemble(": main hires loop again").rom)
    open_settings(user)
    assert user.sees("Guessed from the program")
    assert not user.sees("00FF")


def test_looks_wrong_offers_each_different_picture_once(user):
    start(user)
    assert user.sees("is a guess")
    click(user, "Looks wrong?")
    user.time += 10
    user.tick(20)
    assert user.words[-2:] == ["As it is now", "Shift in place on"]
    click(user, "Shift in place on")
    user.tick(2)
    assert user.machine.v[0] == 2
    user.quit()
    assert start(user).machine.v[0] == 2
    assert not user.sees("is a guess")


def test_a_fault_in_a_plain_rom_offers_remedies_and_the_panel_only_on_request(user):
    start(user, rom=FAULTY)
    assert user.sees("The game cannot go on")
    assert (user.scene.inspection, user.scene.report) == (None, "")
    click(user, "Debug")
    assert "stack underflow" in user.scene.report
    assert user.scene.inspection.source
    user.tap("f2")
    user.push("a")
    user.tick(25)
    click(user, "Shift in place on")
    user.tick(5)
    assert (user.scene.status, user.sees("cannot go on")) == ("", False)
    assert user.quit().exit_code == 0


def test_the_database_comes_on_a_click_while_the_game_goes_on(user, server):
    start(user).tick(30)
    assert server.requests == 0
    click(user, "Get the database")
    frames = user.machine.frames
    user.tick(5)
    assert user.machine.frames == frames + 5
    server.go.set()
    await_notice(user, "and knows Known")
    user.tick(2)
    assert (user.machine.ipf, user.window.title) == (44, "Known - CHIP-8")
    assert (server.requests, user.sees("guess")) == (1, False)


def test_a_failed_download_is_one_line_and_can_be_tried_again(user, server):
    server.status = 404
    server.go.set()
    click(start(user), "Get the database")
    await_notice(user, "404")
    assert user.sees("Get the database")
    assert user.quit().stderr.count("error:") == 1


@pytest.mark.parametrize("size", [(128, 64), (129, 900), (900, 65), (360, 640), (640, 360)])
def test_every_screen_can_be_drawn_and_left_at_any_size(user, size):
    start(user, rom=FAULTY)
    user.resize(*size)
    user.push("a")
    user.tick(25)
    open_settings(user)
    user.push("a", "b", "dpad_up", "dpad_right", "a", "back", "dpad_right", "a")
    assert user.pixels.shape[:2] == size[::-1]
    user.push("b", "b", "b", "b")
    assert (user.scene.status, user.sees("Back")) == ("Fault", False)


def test_a_guessed_quirk_is_explained_without_opcodes(user, cli):
    start(user, rom=assemble(": main v1 <<= v0 v2 >>= v0 loop again").rom)
    open_settings(user)
    click(user, "Quirks")

    assert user.sees("Guessed from the program")
    assert not user.sees("810E")
    user.quit()
    assert "every shift has Y = 0, as 810E" in cli("info", "game.ch8").stdout
