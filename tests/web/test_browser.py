"""The exported page in headless Chromium."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from games.mini_bot import solution

IDLE = "loop again"
STEERS = "loop " + "".join(f"v0 := {key} if v0 key then v1 += 1 " for key in (4, 6, 0xA)) + "again"


def board(visitor):
    """A lit light is a disc, and an unlit one a dot."""
    places = [(light % 4 * 8 + 1, light // 4 * 8 + 3) for light in range(16)]
    unlit = visitor.pixel(0, 0)
    return sum((visitor.pixel(*place) != unlit) << light for light, place in enumerate(places))


def type_light(visitor, light):
    visitor.page.keyboard.press("1234qwerasdfzxcv"[light])


def tap_light(visitor, light):
    place = visitor.place("canvas", (light % 4 + 0.5) / 8, (light // 4 + 0.5) / 4)
    visitor.page.touchscreen.tap(*place)


@pytest.mark.parametrize(("press", "phone"), [(type_light, False), (tap_light, True)])
def test_mini_lights_out_can_be_won(visit, press, phone):
    visitor = visit("mini_lights_out", phone=phone)
    visitor.wait(60)
    press(visitor, 5)
    visitor.wait(240)
    lights = solution(board(visitor))
    assert lights
    for light in lights[:-1]:
        press(visitor, light)
        visitor.wait(60)
    assert solution(board(visitor)) == lights[-1:]
    press(visitor, lights[-1])
    # The fanfare is the only sound that lasts so long.
    sounding = "Array.from({length: 240}, () => (refresh(1), player.machine.speaker.heard))"
    assert sum(visitor.page.evaluate(sounding)) > 12
    assert len(visitor.requests) == 1


def test_the_clock_is_true_on_any_monitor_and_stops_when_paused_or_hidden(visit):
    visitor = visit(IDLE)

    def frames_in_five_seconds(hertz):
        before = visitor.machine("frames")
        visitor.page.evaluate(f"refresh({5 * hertz}, {hertz})")
        return visitor.machine("frames") - before

    assert [frames_in_five_seconds(hertz) for hertz in (30, 60, 144)] == [300] * 3
    visitor.page.keyboard.press("p")
    assert frames_in_five_seconds(60) == 0
    visitor.page.click("#pause")
    assert frames_in_five_seconds(60) == 299
    visitor.page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    assert frames_in_five_seconds(60) == 0


def test_keys_go_by_place_and_arrows_by_what_the_game_tests(visit):
    visitor = visit(STEERS)
    visitor.page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {code: 'KeyW', key: 'z'}))")
    visitor.page.keyboard.down("ArrowLeft")
    visitor.page.keyboard.down("Space")
    assert visitor.keys_down() == {5, 4, 0xA}
    visitor.page.evaluate("dispatchEvent(new Event('blur'))")
    assert visitor.keys_down() == set()


def test_two_gamepads_are_two_players(visit):
    visitor = visit(IDLE, keys={"up": 1, "a": 2, "player2Down": 0xD})
    visitor.page.evaluate("""() => { navigator.getGamepads = () => [
        null, {axes: [0, -1], buttons: [{pressed: true}]}, {axes: [0.2, 1], buttons: []}] }""")
    assert visitor.keys_down() == {1, 2, 0xD}
    assert visitor.page.evaluate("player.sound.context !== null")


def test_a_phone_shows_only_the_keys_in_use_and_takes_two_fingers(visit):
    visitor = visit(STEERS, phone=True)
    assert visitor.buttons() == ["←", "→", "A"]
    assert visitor.page.get_attribute("[data-key='10']", "data-mark") == "Z"
    left, right, action = (visitor.place(f"[data-key='{key}']") for key in (4, 6, 0xA))
    visitor.touch("touchStart", left, action)
    assert visitor.keys_down() == {4, 0xA}
    visitor.touch("touchMove", right, action)
    visitor.touch("touchEnd", right)  # Chromium holds moves back until some other event.
    assert visitor.keys_down() == {0xA}
    visitor.page.click("#keypad")
    assert len(visitor.buttons()) == 16


@pytest.mark.parametrize(
    ("options", "buttons", "key"),
    [
        ({"touchInputMode": "seg16"}, "", 0xC),
        ({"touchInputMode": "seg16fill"}, "", 0x3),
        ({"touchInputMode": "seg16fill", "screenRotation": 90}, "", 0x4),
        ({"keypadRect": [40, 0, 16, 8]}, "", 0x5),
        ({"touchInputMode": "swipe"}, "", 0x6),
        ({"touchInputMode": "gamepad"}, "↑←→↓46", None),
        ({"touchInputMode": "vip"}, "123C456D789EA0BF", None),
        ({"keys": {"left": 1, "right": 2, "menu": 3}}, "←→menu", None),
        ({}, "123C456D789EA0BF", None),
    ],
    ids=str,
)
def test_touch_modes(visit, options, buttons, key):
    visitor = visit("v0 := key v1 := 1 loop again", phone=True, **options)
    assert "".join(visitor.buttons()) == buttons
    visitor.page.touchscreen.tap(*visitor.place("canvas", 0.7, 0.1))
    visitor.wait()
    assert visitor.machine("v[1] ? player.machine.v[0] : null") == key


def test_arrows_alone_lie_in_the_middle_of_a_phone(visit):
    visitor = visit(IDLE, phone=True, keys={"left": 7, "right": 9})
    assert visitor.place("#steering")[0] == visitor.place("canvas")[0]


def test_a_swipe_steers(visit):
    visitor = visit(IDLE, phone=True, touchInputMode="swipe")
    visitor.touch("touchStart", (200, 300))
    visitor.touch("touchMove", (100, 200))
    visitor.touch("touchStart", (100, 200), (300, 500))
    assert visitor.keys_down() == {5, 7, 6}


def test_the_picture_is_turned_coloured_and_of_whole_pixels(visit):
    code = "hires i := dot sprite v0 v0 1 loop again : dot 0x80"
    visitor = visit(code, screenRotation=90, fillColor="#123456", backgroundColor="#ABCDEF")
    assert (visitor.pixel(63, 0), visitor.pixel(0, 0)) == ((0x12, 0x34, 0x56), (0xAB, 0xCD, 0xEF))
    visitor.page.wait_for_function("document.querySelector('canvas').style.width", polling=20)
    box = visitor.page.locator("canvas").bounding_box()
    assert (box["width"], box["height"]) == (128, 256)


def test_flag_registers_persist_for_each_game(visit):
    visitor = visit("loadflags v0 v0 += 1 saveflags v0 loop again")
    visitor.open(visitor.page.url)
    visitor.wait()
    visitor.page.click("#restart")
    visitor.wait()
    assert visitor.machine("flags[0]") == 3
    assert visitor.page.evaluate("Object.keys(localStorage)") == [
        f"chip8-flags-v1:{visitor.page.evaluate('data.sha1s[0]')}"
    ]


def test_words_stay_text_and_a_fault_is_one_line(visit):
    words = "</script><img src=x onerror=alert(1)>"
    visitor = visit("clear return", title=words, author=words, instructions=words)
    visitor.page.click("#help")
    assert visitor.page.title() == visitor.page.inner_text("#instructions") == words
    assert visitor.page.locator("img").count() == 0
    assert visitor.page.inner_text("#message") == "The game stopped at 0x202: stack underflow."


def test_sound_starts_at_a_gesture_and_has_no_gaps(visit):
    visitor = visit("v0 := 200 buzzer := v0 loop again", platform="chip8")
    assert visitor.page.evaluate("player.sound.context") is None
    visitor.page.evaluate("""() => {
        window.AudioContext = class extends OfflineAudioContext {
            constructor() { super(1, 11025, 44100); }
            get state() { return "running"; }
        };
    }""")
    visitor.page.keyboard.press("x")
    visitor.wait(12)
    rendered = "player.sound.context.startRendering().then((all) => [...all.getChannelData(0)])"
    samples = np.trim_zeros(np.array(visitor.page.evaluate(rendered)), "f")[: 10 * 735]
    square = np.sign(np.sin(2 * np.pi * 440 * (np.arange(10 * 735) + 0.5) / 44100))
    assert np.array_equal(np.sign(samples[abs(samples) > 0.05]), square[abs(samples) > 0.05])
    assert np.mean(abs(samples) > 0.05) > 0.98


def test_it_plays_from_a_server_in_a_sandbox_without_scrolling_the_host(visit, tmp_path):
    visitor = visit("saveflags v0 v0 := key saveflags v0 loop again")
    frame = '<iframe sandbox="allow-scripts" src="index.html" width=640 height=360></iframe>'
    Path("host.html").write_text(f'<link rel=icon href="data:,"><body style="height:300vh">{frame}')
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        visitor.open(f"http://127.0.0.1:{server.server_port}/host.html")
    finally:
        server.shutdown()
        server.server_close()
    game = visitor.page.frames[1]
    game.evaluate(
        "addEventListener('keydown', (event) => { window.kept = event.defaultPrevented })"
    )
    game.evaluate("refresh(5)")
    visitor.page.mouse.click(300, 100)
    visitor.page.keyboard.press("ArrowDown")
    game.wait_for_function("window.kept", polling=20)
    game.evaluate("refresh(10)")
    assert game.evaluate("player.machine.flags[0]") == 8
    assert len(visitor.requests) == 3
