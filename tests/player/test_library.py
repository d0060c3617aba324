"""The library, by mouse, keyboard and gamepad."""

import multiprocessing
import os
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

from chip8.player.library import previews
from chip8.player.view.painter import ACCENT
from chip8.storage.preferences import read_preferences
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
    for words in ("Line 2:", "The file is empty", "stack underflow", "1978 CHIP-8"):
        await_words(user, words)
    assert (abs(user.pixels - (0xD5, 0xDE, 0xE8)) < 6).all(axis=2).any()
    user.click("Empty")
    assert "the file is empty" in user.notice
    user.click("Beta")
    assert user.machine.v[0] == 2


def test_thumbnails_go_on_after_their_process_has_been_killed(pack):
    previewer, files = previews.Previewer(), sorted(map(str, pack.glob("*.ch8")))
    others = set(multiprocessing.active_children())
    previewer.work_on(files)
    (worker,) = set(multiprocessing.active_children()) - others
    worker.kill()
    deadline = time.monotonic() + 60
    while len(previewer.previews) < len(files) and time.monotonic() < deadline:
        time.sleep(0.02)
        previewer.work_on(files)
    previewer.stop()
    problems = [previewer.previews[file].problem for file in files]
    assert problems == ["It could not be tried.", "", ""]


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
        user.push("dpad_right", "dpad_right", "a")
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

    def test_a_typed_letter_or_space_is_no_command_and_no_move(self, user, pack, data_folder):
        (data_folder / "keymap.json").write_text('{"keyboard": {"g": "quit"}}')
        user.start(pack).tap("g")
        user.tap("space", letter=" ")
        user.write("g a")
        assert (user.sees("Gamma"), user.sees("Beta")) == (True, False)

    def test_the_end_of_a_long_title_shows_too(self, user, pack):
        write_rom("pack/A saga with a long name part two.ch8", 9)
        assert user.start(pack).sees("part two")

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
        user.hold("escape", 30)  # It does not go on to open the pause menu.
        assert (user.machine.frames, user.machine.v[1]) == (frames + 30, 0)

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
        assert user.sees("2 games")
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

    def test_with_no_game_escape_only_leads_to_the_button_that_quits(self, user, pack):
        user.start(pack).tap("escape", "escape")
        assert user.sees("Alpha")
        user.tap("return")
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


def write_rom(name, number):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(rom(number))


@pytest.mark.usefixtures("instant_previews")
class TestShelf:
    def test_added_folders_stay_and_one_search_covers_all_that_is_below_them(self, user, pack):
        write_rom("second/a/b/Tetris.ch8", 9)
        write_rom("third/Tetra.ch8", 10)
        user.start(pack).tick()
        assert user.sees("4 games")
        user.write(os.path.abspath("sec"))  # noqa: PTH100
        user.tap("return")
        user.click("Add to library")
        user.post(pygame.DROPFILE, file="third")
        user.tick()
        user.quit()

        user.start().tap("o", mod=pygame.KMOD_LCTRL)
        user.write("tet")
        assert user.sees("2 games")
        user.tap("escape")
        user.click("third")
        user.click("Remove from library")
        user.click("Home")
        user.write("tet")
        user.tap("return")
        assert user.machine.v[0] == 9

    @pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
    def test_links_to_folders_are_followed_but_not_in_circles(self, user, pack):
        write_rom("elsewhere/Far.ch8", 9)
        (pack / "link").symlink_to("../elsewhere")
        (pack / "more/circle").symlink_to("..")
        assert user.start(pack).sees("5 games")

    def test_a_search_finds_a_recent_game_once_before_its_preview_arrives(
        self, user, pack, monkeypatch
    ):
        monkeypatch.setattr(previews.Previewer, "work_on", lambda *_: False)
        user.start(pack).tick()
        user.click("Beta")
        user.tap("o", mod=pygame.KMOD_LCTRL)
        user.write("bet")
        assert user.words.count("Beta") == 1

    def test_a_typed_path_opens_a_game(self, user, pack):
        user.start(pack).write("pack/more/del")
        user.tap("return")
        assert user.machine.v[0] == 4

    def test_copies_show_once_and_are_found_by_any_of_their_names(self, user, pack):
        write_rom("pack/more/Twin.ch8", 2)
        with zipfile.ZipFile("pack/two.zip", "w") as archive:
            archive.writestr("Zipped.ch8", rom(3))
            archive.writestr("Other.ch8", rom(5))
        user.start(pack).tick(50)
        assert user.sees("5 games")
        user.write("twin")
        assert user.sees("1 game")

    def test_pictures_and_deep_sources_show_only_if_they_hold_another_game(self, user, cli, pack):
        source = ": main v0 := {} i := hex v0 sprite v1 v1 5 loop again"
        for name, text in [
            ("Copy", source.format(2)),
            ("New", source.format(8)),
            ("Part", ": a ;"),
        ]:
            (pack / f"more/{name}.8o").write_text(text)
        Image.new("P", (8, 8)).save(pack / "Screenshot.gif")
        cli("asm", "-", "-o", pack / "Cartridge.gif", stdin=source.format(7))
        user.start(pack, "--scale", 20).tick(60)
        assert (user.sees("6 games"), user.sees("New"), user.sees("Screenshot")) == (
            True,
            True,
            False,
        )

    def test_the_best_match_comes_first(self, user, pack):
        for number, name in enumerate(["Breakout (Brix hack)", "Brix 2", "Brix [Al, 1990]"], 7):
            write_rom(f"pack/{name}.ch8", number)
        user.start(pack).write("brix")
        user.tap("return")
        assert user.machine.v[0] == 9

    def test_enter_without_a_match_does_not_quit(self, user, pack):
        user.start(pack).write("no such game")
        user.tap("return")
        user.tick()
        assert user.sees("Nothing here matches")

    @pytest.mark.parametrize("device", ["keyboard", "gamepad", "mouse"])
    def test_a_favourite_is_remembered_until_it_is_unmarked(self, user, pack, device):
        def mark():
            if device == "keyboard":
                user.write("*")
            elif device == "gamepad":
                user.push("y")
            else:
                _, xs = np.nonzero((user.pixels == ACCENT).all(axis=2)[user.box("Gamma").top :])
                user.click((xs.max() - 14, user.box("Gamma").bottom + 8))

        user.start(pack).write("gam")
        mark()
        user.click("Home")
        assert user.sees("Favourites Gamma")
        assert read_preferences().favourites == (str((pack / "Gamma.ch8").absolute()),)
        user.write("gam")
        mark()
        assert read_preferences().favourites == ()

    def test_a_huge_folder_shows_before_it_is_read_and_a_large_window_shows_more(self, user):
        Path("huge").mkdir()
        for number in range(900):
            Path(f"huge/Z{number:04}.ch8").write_bytes(b"\x12\0" + number.to_bytes(2))
        user.start("huge").resize(640, 360)
        assert user.sees("Z0000")
        assert not user.sees("900 games")
        few = sum(word.startswith("Z") for word in user.words)
        user.resize(1920, 1080)
        user.tick(45)
        assert user.sees("900 games")
        assert sum(word.startswith("Z") for word in user.words) >= 3 * few
