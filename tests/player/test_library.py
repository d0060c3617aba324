"""The library, by mouse, keyboard and gamepad."""

import sys
import time
import zipfile
from pathlib import Path

import pygame
import pytest

from chip8.player.library import previews
from octo import assemble


def rom(number):
    return assemble(f": main v0 := {number} i := hex v0 sprite v1 v1 5 loop again").rom


@pytest.fixture
def pack(cli):
    Path("pack/more").mkdir(parents=True)
    for number, name in enumerate(["Alpha [Ann Author, 1978]", "Beta", "Gamma", "more/Delta"], 1):
        Path(f"pack/{name}.ch8").write_bytes(rom(number))
    return Path("pack")


@pytest.fixture
def instant_previews(monkeypatch):
    """Starting the real process takes most of a second."""

    def work_on(previewer, files):
        file = next((file for file in files if file not in previewer.previews), None)
        if file:
            previewer.previews[file] = previews.preview_of(file)
        return bool(file)

    monkeypatch.setattr(previews.Previewer, "work_on", work_on)


def await_words(user, text):
    deadline = time.monotonic() + 60
    while not user.sees(text):
        assert time.monotonic() < deadline, user.words
        time.sleep(0.02)
        user.tick()


def test_thumbnails_arrive_and_a_file_that_cannot_run_says_why(user, pack):
    (pack / "Empty.ch8").touch()
    (pack / "Faulty.ch8").write_bytes(b"\x00\xee")
    (pack / "Zeta.8o").write_text(": main\n v0 := 999")
    user.start(pack, "--scale", 20).tick()
    assert user.sees("Alpha Ann Author 1978")
    await_words(user, "Line 2:")
    assert user.sees("The file is empty")
    assert user.sees("stack underflow")
    assert user.sees("1978 CHIP-8")
    assert (abs(user.pixels - (0xFF, 0xCC, 0)) < 6).all(axis=2).any()
    user.click("Empty")
    assert "the file is empty" in user.notice
    user.click("Beta")
    assert user.machine.v[0] == 2


@pytest.mark.usefixtures("instant_previews")
class TestBrowsing:
    def test_the_mouse_alone_leads_from_the_first_game_to_any_folder(self, user, pack):
        user.start().tick(2)
        assert "library" in user.notice
        user.point((900, 300))
        for words in ["Library", Path.cwd().name[:8], "pack", "more", "Up", "more", "Delta"]:
            user.click(words)
        assert (user.machine.v[0], user.window.title) == (4, "Delta - CHIP-8")

    def test_the_gamepad_alone_does_too(self, user, pack):
        user.start(pack).tick(2)
        user.push("dpad_down", "dpad_right", "a")
        assert user.machine.v[0] == 2
        user.push("back", "dpad_up", "dpad_right", "a")  # From the help to the library.
        user.push("dpad_right", "a")
        assert user.machine.v[0] == 3

    def test_typing_searches_and_escape_clears_the_search_before_it_leaves(self, user, pack):
        user.start(pack).tick(5)
        user.write("ann 1978x")
        assert user.sees("Nothing here matches")
        user.tap("backspace")
        assert (user.sees("Alpha"), user.sees("Beta")) == (True, False)
        user.tap("escape")
        user.write("GAM")
        user.tap("return")
        assert user.machine.v[0] == 3

    def test_the_mouse_can_search(self, user, pack):
        user.start(pack).tick(5)
        for words in ["Type to search", "M", "X", "Erase"]:
            user.click(words)
        assert (user.sees("Gamma"), user.sees("Beta")) == (True, False)

    def test_the_gamepad_can_search(self, user, pack):
        user.start(pack).tick(5)
        user.push("dpad_up", "dpad_right", "dpad_right", "a", "dpad_down")
        user.push(*["dpad_left"] * 9, "dpad_right", "a")
        assert (user.sees("Beta"), user.sees("Gamma")) == (True, False)
        user.push("b")
        assert (user.sees("Gamma"), user.sees("Erase")) == (True, False)

    def test_the_game_stands_still_and_gets_no_keys_meanwhile(self, user):
        user.play(": main v0 := key v1 := 1 loop again")
        user.tap("o", mod=pygame.KMOD_LCTRL)
        frames = user.machine.frames
        user.tap("w", "p", "f2")
        assert user.sees("Type to search")
        assert user.machine.frames == frames
        user.press("escape")
        user.press("escape")  # As it repeats, which is not to quit.
        user.tick(10)
        assert (user.machine.frames, user.machine.v[1]) == (frames + 10, 0)

    def test_recent_games_and_ours_are_at_home_after_a_restart(self, user, pack):
        user.start(pack / "Beta.ch8").quit()
        user.start("--scale", 20).tap("o", mod=pygame.KMOD_LCTRL)
        user.resize(1300, 1000)
        user.tick(5)
        assert user.sees("Recent Beta")
        assert all(map(user.sees, ["Mini Lights Out", "Lights Out Classic", "All Lights Off"]))

    def test_a_zip_is_like_a_folder(self, user):
        with zipfile.ZipFile("two.zip", "w") as archive:
            archive.writestr("games/One.ch8", rom(1))
            archive.writestr("games/Two.ch8", rom(2))
        user.start(".").tick(3)
        assert user.sees("ZIP of 2 programs")
        user.quit()
        user.start("two.zip").tick()
        user.click("Two")
        assert user.machine.v[0] == 2

    def test_a_dropped_folder_opens_over_the_game(self, user, pack):
        user.play(": main v0 := 9 loop again")
        user.post(pygame.DROPFILE, file=str(pack))
        user.tick(2)
        assert user.sees("Gamma")
        user.click("Back")
        assert (user.machine.v[0], user.sees("Gamma")) == (9, False)

    def test_options_hold_for_every_game_of_a_folder(self, user, pack):
        user.start(pack, "--platform", "vip").tick()
        user.click("Beta")
        assert user.machine.platform.name == "vip"

    def test_a_long_list_scrolls_by_wheel_keys_and_a_held_pad(self, user, pack):
        for number in range(200):
            (pack / f"Z{number:03}.ch8").write_bytes(rom(number))
        user.start(pack, "--scale", 10).tick()
        user.scroll(6)
        assert not user.sees("Alpha")
        user.tap("end")
        user.tick(15)
        assert user.sees("Z199")
        user.tap("home")
        user.tick(15)
        user.post(
            pygame.CONTROLLERBUTTONDOWN, instance_id=1, button=pygame.CONTROLLER_BUTTON_DPAD_DOWN
        )
        user.tick(60)
        user.push("a")
        assert user.machine.v[0] > 20

    def test_with_no_game_escape_quits(self, user, pack):
        user.start(pack).tap("escape")
        assert (user.result.exit_code, user.result.output) == (0, "")

    @pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows any name")
    def test_any_name_can_be_listed_played_and_remembered(self, user, pack):
        (pack / "A\udcff\x1b[0m\n.ch8").write_bytes(rom(7))
        user.start(pack).tick(3)
        user.write("0m")
        user.tap("return")
        assert user.machine.v[0] == 7
        user.tap("o", mod=pygame.KMOD_LCTRL)
        user.click("Home")
        assert user.sees("Recent")
