"""The picture, the overlays and the pace."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

from chip8.player.input.keymap import COMMAND_GROUPS, COMMANDS
from chip8.storage.preferences import change_preferences

IDLE = ": main loop again"
DOT = ": dot 0x80 : main i := dot sprite v0 v0 1 "
BLINKING = DOT + "loop v1 := key sprite v0 v0 1 again"
FILL, BACKGROUND, BUZZ = (0xD5, 0xDE, 0xE8), (0x14, 0x1A, 0x22), (0x3D, 0x50, 0x68)


def extent(pixels, color):
    """The left, top, width and height of what has this colour."""
    ys, xs = np.nonzero((pixels == color).all(axis=2))
    return (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1) if len(xs) else None


def test_without_a_file_it_plays_mini_lights_out_until_ctrl_q(user):
    user.start()
    user.tick(30)
    assert user.window.title.startswith("Mini Lights Out")
    assert user.machine.screen.any()
    user.tap("q", mod=pygame.KMOD_LCTRL)
    assert (user.result.exit_code, user.result.output) == (0, "")


def test_a_driver_that_sdl_fell_back_to_is_an_error(user, monkeypatch):
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    user.start()
    assert user.result.exit_code == 1
    assert "no display; `chip8 run`" in user.result.stderr


def test_a_driver_that_does_not_exist_is_one_line_with_no_banner():
    environment = os.environ | {"SDL_VIDEODRIVER": "nonesuch"}
    environment.pop("PYGAME_HIDE_SUPPORT_PROMPT")
    command = [sys.executable, "-m", "chip8", "play"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("error: cannot open a window")
    assert result.stderr.count("\n") == 1


def test_a_missing_file_opens_no_window(user):
    assert user.start("absent.ch8").result.exit_code == 1


@pytest.mark.parametrize(("platform", "rate"), [("chip8", 60), ("schip11", 64)])
def test_frames_come_at_the_platforms_rate_though_sleep_overshoots(user, platform, rate):
    user.play(IDLE, "--platform", platform)
    while user.time < 5:
        user.time += 0.011 * (user.machine.frames % 4)
        user.tick()
    assert abs(user.machine.frames - user.time * rate) <= 1


def test_there_is_no_burst_after_a_stall(user):
    user.play(IDLE)
    before = user.machine.frames
    user.time += 3
    user.tick(2)
    assert user.machine.frames == before + 2


def test_a_slow_computer_still_answers_and_says_that_it_is_slow(user):
    user.cost_of_a_glance = 0.05
    user.play(": main loop v0 += 1 again", "--ipf", 10_000_000)
    user.tick(20)
    assert user.machine.frames == 0
    assert "% of full speed" in user.scene.status
    user.tap("p")
    assert user.scene.status == "Paused"


@pytest.mark.parametrize(
    ("platform", "size", "scale"),
    [("chip8", (700, 400), 10), ("chip8", (333, 999), 5), ("schip", (333, 999), 4)],
)
def test_pixels_are_square_whole_and_centred(user, platform, size, scale):
    user.play(DOT + "loop again", "--platform", platform)
    user.time += 10
    user.tick(5)
    user.resize(*size)
    left, top, width, height = extent(user.pixels, BACKGROUND)
    assert (width, height) == (64 * scale, 32 * scale)
    assert (left, top) == (size[0] // 2 - width // 2, size[1] // 2 - height // 2)
    assert extent(user.pixels, FILL) == (left, top, scale, scale)


def test_the_screen_is_turned_as_the_settings_say(user):
    Path("game.json").write_text(json.dumps({"screenRotation": 90}))
    user.play(DOT + "loop again")
    user.time += 10
    user.tick(5)
    left, top, width, height = extent(user.pixels, BACKGROUND)
    assert (width, height) == (64, 128)
    assert extent(user.pixels, FILL) == (left + 62, top, 2, 2)


def test_palettes_go_round_and_back_to_the_games_own(user):
    user.play(DOT + "loop again", "--palette", "paper")
    assert extent(user.pixels, BACKGROUND) is None
    user.tap("f3", "f3")
    assert user.notice == "Palette: game"
    assert extent(user.pixels, BACKGROUND)


def test_a_game_with_colours_of_its_own_keeps_them_even_if_they_are_octos(user):
    Path("game.json").write_text('{"fillColor": "#FFCC00"}')
    user.play(DOT + "loop again")
    assert user.scene.picture.pixels[:6] == bytes.fromhex("FFCC00 996600")


@pytest.mark.parametrize(("choice", "lit"), [("Pixel grid", (9, 9)), ("Scan lines", (10, 7))])
def test_lines_between_the_pixels_are_a_remembered_choice(user, choice, lit):
    user.play(DOT + "loop again", "--scale", 10).tap("comma", mod=pygame.KMOD_LCTRL)
    for words in ("All games", "Lines", choice):
        user.click(words)
    user.quit()
    user.play(DOT + "loop again", "--scale", 10)
    assert extent(user.pixels[30:350], FILL) == (16, 0, *lit)


@pytest.mark.parametrize("lines", ["none", "grid", "scan"])
@pytest.mark.parametrize("platform", ["chip8", "schip", "eti660"])
def test_redrawing_only_the_changed_rows_gives_the_whole_picture(user, platform, lines):
    change_preferences({"lines": lines})
    mode = "hires" if platform == "schip" else ""
    scribble = "loop v0 := random 63 v1 := random 63 i := hex v0 sprite v0 v1 3 again"
    user.play(f": main {mode} {scribble}", "--platform", platform, "--no-steady", "--scale", 6)
    user.time += 10
    user.tick(40)
    patched, picture = user.pixels, user.scene.picture
    user.tap("p")  # The status makes the window draw everything.
    assert user.scene.picture == picture
    assert np.array_equal(user.pixels[26:-26], patched[26:-26])


@pytest.mark.parametrize("size", [(640, 360), (640, 320), (1920, 1080), (400, 700)])
def test_no_hint_covers_the_picture(user, size):
    Path("game.ch8").write_bytes(bytes.fromhex("1200"))
    user.start("game.ch8").resize(*size)
    user.tap("f9", "p")
    user.point((50, 50))
    user.tick()
    assert all(map(user.sees, ["Paused", "GIF", "Recording", "Settings"]))
    _, _, width, height = extent(user.pixels, BACKGROUND)
    assert width == 2 * height >= 0.8 * size[0]
    assert (user.pixels == BACKGROUND).all(axis=2).sum() == width * height


def test_with_fade_a_pixel_lights_at_once_and_goes_out_slowly(user):
    user.play(BLINKING, "--fade")
    assert tuple(user.scene.picture.pixels[:3]) == FILL
    user.tap("w")
    greens = []
    for _ in range(30):
        user.tick()
        greens.append(user.scene.picture.pixels[1])
    assert greens == sorted(greens, reverse=True)
    assert len(set(greens)) > 5
    assert tuple(user.scene.picture.pixels[:3]) == BACKGROUND


def test_the_buzzer_shows_while_it_sounds(user):
    user.play(": main v0 := 10 buzzer := v0 loop again")
    assert extent(user.pixels, BUZZ)
    user.tap("f10")
    assert not extent(user.pixels, BUZZ)
    user.tap("f10")
    assert extent(user.pixels, BUZZ)
    user.tick(10)
    assert not extent(user.pixels, BUZZ)


def test_help_names_every_key_and_escape_closes_only_the_help(user):
    user.play(IDLE)
    user.tap("f1")
    user.resize(1200, 700)
    user.click("All keys")
    assert all(user.sees(words) for group in COMMAND_GROUPS.values() for _, words in group.values())
    assert not extent(user.pixels, BACKGROUND)
    user.tap("escape")
    assert extent(user.pixels, BACKGROUND)


OUTCOMES = {
    "pause": "Paused",
    "next_frame": "Frame 2",
    "fast_forward": "Fast-forward",
    "rewind": "Rewound as far as it goes",
    "slower": "Instructions per frame: 15",
    "faster": "Instructions per frame: 30",
    "normal_speed": "Instructions per frame: 20 (normal)",
    "reset": "Reset",
    "save_state": "Saved to slot 1",
    "next_slot": "Slot 2: empty",
    "load_state": "Slot 1 is empty",
    "fullscreen": "Full screen",
    "palette": "Palette: slate",
    "fade": "Phosphor fade on",
    "buzzer": "Visual buzzer off",
    "keypad": "Keypad on",
    **dict.fromkeys(["quieter", "louder", "mute"], "There is no sound device"),
    "screenshot": "Saved game-001.png",
    "gif": "Recording game-001.gif",
    **dict.fromkeys(["interrupt", "step", "step_over", "step_out"], "Interrupted"),
    "monitors": "This program has no :monitor",
    "in_place": "Saving the file now replays your keys and carries on",
}


@pytest.mark.parametrize(
    "command", sorted(COMMANDS.keys() - {"help", "menu", "quit", "library", "settings"})
)
def test_each_command_says_what_it_did(user, command):
    user.play(IDLE)
    user.time += 10
    chord, _, key = COMMANDS[command].rpartition("+")
    user.press(key, mod=pygame.KMOD_LCTRL if chord else 0)
    user.tick()
    assert (user.notice or user.scene.status) == OUTCOMES[command]


def test_everything_can_be_drawn_in_a_window_of_any_size(user):
    Path("game.json").write_text(json.dumps({"title": "\0\u200b\U0001f600" + "x" * 5000}))
    user.play(f":monitor main 999 : {'long' * 200} ; : main {'v0 += 1 ' * 99} loop again")
    user.tap("k", "i", "f1")
    for size in [(128, 64), (129, 900), (900, 65), (300, 300), (1500, 700)]:
        user.resize(*size)
        assert user.pixels.shape[:2] == size[::-1]


def test_screenshots_and_gifs_replace_nothing(user):
    Path("game-001.png").write_text("mine")
    user.play(BLINKING)
    user.tap("f12")
    assert user.notice == "Saved game-002.png"
    user.tap("f9", "w")
    assert Path("game-001.gif").exists()  # So that no other window takes the name.
    user.tick(10)
    user.quit()  # Which ends the GIF.
    assert Path("game-001.png").read_text() == "mine"
    with Image.open("game-002.png") as png, Image.open("game-001.gif") as gif:
        assert png.convert("RGB").getpixel((0, 0)) == FILL
        assert gif.n_frames == 2


def test_a_gif_on_a_full_disk_ends_with_a_message_and_no_file(user, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    user.play(IDLE)
    monkeypatch.setattr("chip8.export.capture.GifWriter.add", fail)
    user.tap("f9")
    assert "No space left" in user.notice
    assert not user.scene.recording_gif
    assert os.listdir() == ["game.8o"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("platform", "shape"), [("eti660", (64, 48)), ("cosmac", (64, 32)), ("xochip16", (64, 32))]
)
def test_the_picture_has_its_platforms_shape(user, platform, shape):
    user.play(DOT + "loop again", "--platform", platform)
    user.time += 10
    user.tick(5)
    assert user.window.size == (2 * shape[0] + 32, 2 * shape[1] + 44)
    assert extent(user.pixels, user.pixels[22, 16]) == (16, 22, 2, 2)


@pytest.mark.parametrize("palette", ["game", "green"])
def test_sixteen_colours_show_in_any_palette(user, palette):
    dots = "".join(f"plane {mask} v0 := {mask} sprite v0 v1 1 " for mask in range(1, 16))
    source = f": dots 0x80 0x80 0x80 0x80 : main i := dots {dots} loop again"
    user.play(source, "--platform", "xochip16", "--palette", palette)
    user.time += 10
    user.tick(5)
    assert len(np.unique(user.pixels[22, 16:48], axis=0)) == 16


def test_a_cosmac_has_states_and_rewinding_and_says_why_it_has_no_other_speed(user):
    user.play(": main loop v0 += 1 again", "--platform", "cosmac")
    user.tick(20)
    user.tap("f5", "equals")
    assert "its own speed" in user.notice
    user.tick(20)
    user.hold("backspace", 4)
    assert user.machine.snapshot() == user.snapshots[user.machine.frames]
    user.tap("f7")
    assert (user.machine.frames, user.notice) == (22, "Loaded slot 1")
