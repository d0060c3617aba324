"""The exported page in headless Chromium."""

import json
from pathlib import Path

import numpy as np
import pytest
from games.mini_bot import solution
from player.test_flicker import blinking
from web.conftest import Visitor

from chip8.loading.game import load
from chip8.player.output.flicker import FlickerFilter

SAMPLES = Path(__file__).parent.parent / "samples"

IDLE = "loop again"
WAITS = "loop v0 := key v1 += 1 again"
COUNTS_STARTS = "loadflags v0 v0 += 1 saveflags v0 loop again"
SAVES_KEYS = "loop v2 := key loadflags v1 v0 := v2 if v2 == 3 then v1 := 9 saveflags v1 again"
STEERS = "loop " + "".join(f"v0 := {key} if v0 key then v1 += 1 " for key in (4, 6, 0xA)) + "again"

OFFLINE_AUDIO = """() => {
    window.AudioContext = class extends OfflineAudioContext {
        constructor() { super(1, 11025, 44100); }
        get state() { return "running"; }
    };
}"""
SAMPLES_PLAYED = "player.sound.context.startRendering().then((all) => [...all.getChannelData(0)])"


def board(visitor):
    """A lit light is a disc, and an unlit one a dot."""
    context = "document.querySelector('canvas').getContext('2d')"
    reds = visitor.page.evaluate(f"{context}.getImageData(0, 0, 64, 32).data.join()").split(",")[
        ::4
    ]
    places = [light % 4 * 8 + 1 + (light // 4 * 8 + 3) * 64 for light in range(16)]
    return sum((reds[place] != reds[0]) << light for light, place in enumerate(places))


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
    visitor.devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "code": "KeyW", "key": "z"})
    visitor.page.keyboard.down("ArrowLeft")
    visitor.page.keyboard.down("Space")
    assert visitor.keys_down() == {5, 4, 0xA}
    visitor.page.evaluate("dispatchEvent(new Event('blur'))")
    assert visitor.message() == "Click here to play"
    visitor.click("canvas")
    assert visitor.keys_down() == set()


def test_two_gamepads_are_two_players(visit):
    visitor = visit(IDLE, keys={"up": 1, "a": 2, "player2Down": 0xD})
    visitor.page.evaluate("""() => { navigator.getGamepads = () => [
        null, {axes: [0, -1], buttons: [{pressed: true}]}, {axes: [0.2, 1], buttons: []}] }""")
    assert visitor.keys_down() == {1, 2, 0xD}
    assert visitor.page.evaluate("player.sound.context !== null")


def test_a_phone_has_arrows_that_roll_and_takes_two_fingers(visit):
    visitor = visit(STEERS, phone=True)
    assert (visitor.texts("#steering b"), visitor.texts("#buttons .lit b")) == ("←→", "46A")
    assert visitor.texts("#buttons .action") == "AZ"
    left, right, action = (visitor.place(f"[data-key='{key}']") for key in (4, 6, 0xA))
    visitor.touch("touchStart", left, action)
    assert visitor.keys_down() == {4, 0xA}
    visitor.touch("touchMove", right, action)
    visitor.touch("touchStart", right, action, (9, 9))  # Chromium holds moves back until then.
    assert visitor.keys_down() == {6, 0xA}


def test_a_late_key_lights_in_its_place_and_nothing_moves(visit):
    late = "v0 := 7 v0 += 8 if v0 key then clear"
    game = f"loadflags v3 if v3 == 1 begin {late} end v0 := 7 if v0 key then clear v0 := 9"
    visitor = visit(f"loop {game} if v0 key then clear again", phone=True)
    before = visitor.layout()
    assert visitor.texts("#buttons .lit b") == "79"
    visitor.machine("flags[3] = 1")
    visitor.wait()
    assert (visitor.texts("#buttons .lit b"), visitor.layout()) == ("79F", before)


@pytest.mark.parametrize(
    ("options", "arrows", "key"),
    [
        ({"touchInputMode": "seg16"}, None, 0xC),
        ({"touchInputMode": "seg16fill"}, None, 0x3),
        ({"touchInputMode": "seg16fill", "screenRotation": 90}, None, 0x4),
        ({"keypadRect": [40, 0, 16, 8]}, None, 0x5),
        ({"touchInputMode": "swipe"}, "", 0x6),
        ({"touchInputMode": "gamepad"}, "↑↓←→", None),
        ({"touchInputMode": "vip", "keys": {"up": 1}}, "", None),
        ({"keys": {"left": 1, "right": 2}}, "←→", None),
    ],
    ids=str,
)
def test_every_touch_mode_reaches_every_key(visit, options, arrows, key):
    visitor = visit(WAITS, phone=True, **options)
    assert visitor.texts("#steering b") == (arrows or "")
    assert visitor.texts("#buttons b") == ("" if arrows is None else "123C456D789EA0BF")
    visitor.page.touchscreen.tap(*visitor.place("canvas", 0.7, 0.1))
    visitor.wait()
    assert visitor.machine("v[1] ? player.machine.v[0] : null") == key
    if arrows is not None:
        visitor.touch("touchStart", visitor.place("#buttons [data-key='13']"))
        assert visitor.keys_down() == {0xD}


def test_a_game_that_waits_has_all_its_digits(visit):
    visitor = visit("loop v0 := key if v0 == 0 then clear again", phone=True)
    assert (visitor.texts("#buttons .lit b"), visitor.texts("#steering b")) == (
        "123C456D789EA0BF",
        "",
    )


def test_buttons_carry_the_names_in_the_instructions_unclipped(visit):
    keys = {"up": 5, "a": 6, "b": 4, "inventory": 1, "player2Up": 0xC}
    visitor = visit(IDLE, phone=True, keys=keys, instructions="Space jumps.")
    assert visitor.texts("#buttons small") == "inventoryP2 ↑↑Space"
    for label in visitor.page.locator("#buttons small").all():
        assert label.bounding_box()["width"] <= label.locator("..").bounding_box()["width"]


@pytest.mark.parametrize("selector", ["canvas", "#buttons"])
def test_a_press_belongs_to_where_it_began(visit, selector):
    options = {"touchInputMode": "seg16fill" if selector == "canvas" else "vip"}
    visitor = visit(WAITS, phone=True, **options)
    visitor.touch("touchStart", visitor.place(selector, 0.2, 0.1))
    visitor.touch("touchMove", visitor.place(selector, 0.4, 0.1))
    visitor.touch("touchEnd")
    visitor.wait(20)
    assert visitor.machine("v.slice(0, 2).join()") == "1,1"  # Key 1, once.


def test_a_right_click_presses_nothing(visit):
    visitor = visit(WAITS, touchInputMode="seg16fill")
    for button, presses in (("right", 0), ("left", 1)):
        visitor.click("canvas", button=button)
        visitor.wait()
        assert visitor.machine("v[1]") == presses


def test_a_swipe_steers(visit):
    visitor = visit(IDLE, phone=True, touchInputMode="swipe")
    visitor.touch("touchStart", (200, 300))
    visitor.touch("touchMove", (100, 200))
    visitor.touch("touchStart", (100, 200), (300, 100))
    assert visitor.keys_down() == {5, 7, 6}


def test_pause_works_under_a_second_finger_and_a_tap_resumes(visit):
    visitor = visit(STEERS, phone=True)
    left, pause = visitor.place("[data-key='4']"), visitor.place("#pause")
    visitor.touch("touchStart", pause, left)
    visitor.touch("touchEnd", pause)
    assert visitor.message() == "Paused"
    visitor.touch("touchEnd")
    visitor.page.touchscreen.tap(*visitor.place("#message"))
    assert visitor.message() == ""
    visitor.page.touchscreen.tap(*pause)
    assert visitor.message() == "Paused"


def test_restart_asks_first_and_gives_the_keys_back(visit):
    visitor = visit(STEERS)
    visitor.page.focus("#restart")
    visitor.page.keyboard.press("Space")
    visitor.page.keyboard.press("Space")  # "Keep playing" has the focus.
    visitor.page.keyboard.down("Space")
    assert (visitor.keys_down(), visitor.machine("frames") > 15) == ({0xA}, True)
    visitor.restart()
    assert visitor.machine("frames") <= 10


@pytest.mark.parametrize(("code", "key"), [("KeyP", "з"), ("KeyL", "p")])
def test_pause_goes_by_place_and_by_letter(visit, code, key):
    visitor = visit(IDLE)
    visitor.devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "code": code, "key": key})
    assert visitor.message() == "Paused"


def test_the_help_on_a_desktop_names_the_keys_of_the_keyboard_in_hand(new_visitor, export):
    visitor = new_visitor()
    azerty = "navigator.keyboard.getLayoutMap = async () => new Map([['KeyQ', 'a'], ['KeyZ', 'w']])"
    visitor.page.add_init_script(azerty)
    line = "This line was cut for a terminal that had no more than sixty"
    visitor.open(export(STEERS, instructions=f"{line}\ncolumns.\n1. A list"))
    visitor.click("#help")
    assert visitor.texts("#instructions") == f"{line} columns.\n1. A list"
    assert visitor.texts("#help-keypad .lit") == "4A←6E→AW"
    assert visitor.texts("#legend") == "←Key 4→Key 6SpaceKey APPauseMMute"
    visitor.click("#title")
    assert visitor.page.is_visible("#manual")
    visitor.page.mouse.click(3, 3)
    assert not visitor.page.is_visible("#manual")


def test_the_help_on_a_phone_explains_the_icons(visit):
    visitor = visit(STEERS, phone=True)
    visitor.page.touchscreen.tap(*visitor.place("#help"))
    assert visitor.texts("#icons") == "Show or hide the keysRestartPauseMuteFull screen"
    assert not visitor.page.is_visible("#help-keypad")


def test_mute_is_remembered_and_exit_is_told(visit):
    visitor = visit("clear exit")
    assert visitor.message() == "The game has ended."
    visitor.page.keyboard.press("m")
    visitor.open(visitor.page.url)
    assert visitor.page.get_attribute("#mute", "aria-pressed") == "true"


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("<script>delete window.DecompressionStream</script>", "DecompressionStream"),
        ("<meta http-equiv=Content-Security-Policy content=\"default-src 'self'\">", "Policy"),
    ],
)
def test_a_page_that_cannot_start_says_why(new_visitor, export, start, reason):
    address, page = export(IDLE), Path("index.html")
    page.write_bytes(page.read_bytes().replace(b"<script>", f"{start}<script>".encode(), 1))
    visitor = new_visitor()
    visitor.page.goto(address)
    assert reason in visitor.page.inner_text("body")
    assert not visitor.page.is_visible("#bar")


def test_the_picture_is_turned_coloured_and_of_whole_pixels(visit):
    code = "hires i := dot sprite v0 v0 1 loop again : dot 0x80"
    visitor = visit(code, screenRotation=90, fillColor="#123456", backgroundColor="#ABCDEF")
    assert (visitor.pixel(0, 0), visitor.pixel(1, 0)) == ((0x12, 0x34, 0x56), (0xAB, 0xCD, 0xEF))
    assert visitor.page.evaluate("document.querySelector('canvas').style.rotate") == "90deg"
    visitor.page.wait_for_function("document.querySelector('canvas').style.width", polling=20)
    box = visitor.page.locator("canvas").bounding_box()
    assert (box["width"], box["height"]) == (128, 256)


def test_flicker_is_hidden_unless_that_is_turned_off(visit):
    visitor = visit(f"jump start {blinking(2).replace(': main', ': start')}", tickrate=100)

    def colors_of_the_dot():
        return {(visitor.wait(1), visitor.pixel(0, 0)) for _ in range(4)}

    assert len(colors_of_the_dot()) == 1
    visitor.click("#help")
    visitor.page.locator("#steady").dispatch_event("click")
    visitor.open(visitor.page.url)
    assert len(colors_of_the_dot()) == 2


def test_the_page_hides_flicker_exactly_as_the_window_does(visit):
    moves = "v0 += 3 sprite v0 v1 5 plane 2 v2 -= 1 sprite v2 v2 3 plane 3 sprite v0 v2 4 plane 1"
    visitor = visit(f"i := main loop {moves} sprite v0 v1 5 sprite v2 v2 3 again", tickrate=3)
    shown = visitor.page.evaluate("""() => {
        const machine = player.newMachine(), flicker = new player.flicker.constructor();
        const next = () => (machine.runFrame(), flicker.steadyScreen(machine).join(""));
        return Array.from({length: 300}, next);
    }""")
    machine, flicker = load("index.html").machine(), FlickerFilter()
    for screen in shown:
        machine.run_frames(1)
        assert (flicker.steady_screen(machine) + ord("0")).tobytes().decode() == screen


def flags(visitor):
    return visitor.machine("flags.slice(0, 2).join()")


def save_key(visitor, digit):
    visitor.page.keyboard.press(digit)
    visitor.wait()


def test_flags_outlast_a_reload_a_restart_and_an_edit_but_stay_with_their_game(visit, export):
    visitor = visit(COUNTS_STARTS)
    visitor.open(visitor.page.url)
    visitor.restart()
    visitor.open(export(f"clear {COUNTS_STARTS}"))
    assert flags(visitor) == "4,0"
    assert visitor.page.evaluate("player.saves.list().length") == 1
    visitor.open(export(f"hires {COUNTS_STARTS}", name="other"))
    assert flags(visitor) == "1,0"


def test_a_save_passes_through_a_version_that_makes_none(visit, export):
    visitor = visit(COUNTS_STARTS, id="first")
    visitor.page.evaluate("""() => {
        localStorage[`chip8-flags-v2:${data.sha1s[0]}`] = localStorage["chip8-flags-v2:id:first"];
    }""")
    visitor.open(export(IDLE, id="tally", earlierVersions=visitor.page.evaluate("data.sha1s")))
    visitor.open(export(f"clear {COUNTS_STARTS}", id="tally"))
    assert flags(visitor) == "2,0"


def test_the_option_id_names_the_saves(visit, export):
    visitor = visit(COUNTS_STARTS, id="example.org/tally")
    visitor.open(export(f"clear {COUNTS_STARTS}", name="moved", id="example.org/tally"))
    assert flags(visitor) == "2,0"


def test_a_tab_takes_a_newer_save_whole_and_an_earlier_one_comes_back(visit):
    first = visit(SAVES_KEYS)
    save_key(first, "1")
    first.page.evaluate("dispatchEvent(new Event('blur'))")
    second = Visitor(first.page.context)
    second.open(first.page.url)
    save_key(second, "3")
    second.page.close()
    first.page.wait_for_function("player.saves.list()[0].flags[1] === 9", polling=10)
    first.click("canvas")
    assert flags(first) == "3,9"
    save_key(first, "2")
    first.restart("#earlier button")
    assert flags(first) == "3,9"
    first.restart("#earlier button")
    assert flags(first) == "2,9"


@pytest.mark.parametrize("version", [1, 2])
def test_what_pages_have_stored_is_still_found(visit, export, version):
    stored = json.loads((SAMPLES / f"page-storage-v{version}.json").read_text())
    visitor = visit(IDLE)
    visitor.page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    visitor.open(export(COUNTS_STARTS))
    assert flags(visitor) == "4,0"
    visitor.page.evaluate(
        "(stored) => (localStorage.clear(), Object.assign(localStorage, stored))", stored
    )
    earlier = visitor.page.evaluate("data.sha1s")
    visitor.open(export(f"clear {COUNTS_STARTS}", name="next", earlierVersions=earlier))
    assert flags(visitor) == "4,0"


def test_words_stay_text_and_a_fault_is_one_line(visit):
    words = "</script><img src=x onerror=alert(1)>"
    about = dict.fromkeys(("title", "author", "description", "instructions"), words)
    visitor = visit("clear return", keys={words: 1}, **about)
    visitor.page.click("#help")
    assert visitor.page.title() == visitor.page.inner_text("#instructions") == words
    assert visitor.page.locator("img").count() == 0
    assert visitor.page.inner_text("#message") == "The game stopped at 0x202: stack underflow."


def test_sound_starts_at_a_gesture_and_has_no_gaps(visit):
    visitor = visit("v0 := 200 buzzer := v0 loop again", platform="chip8")
    assert visitor.page.evaluate("player.sound.context") is None
    visitor.page.evaluate(OFFLINE_AUDIO)
    visitor.page.evaluate("navigator.audioSession = {}")
    visitor.page.keyboard.press("x")
    assert visitor.page.evaluate("navigator.audioSession.type") == "playback"
    visitor.wait(12)
    samples = np.trim_zeros(np.array(visitor.page.evaluate(SAMPLES_PLAYED)), "f")[: 10 * 735]
    square = np.sign(np.sin(2 * np.pi * 440 * (np.arange(10 * 735) + 0.5) / 44100))
    assert np.array_equal(np.sign(samples[abs(samples) > 0.05]), square[abs(samples) > 0.05])
    assert np.mean(abs(samples) > 0.05) > 0.98


def test_a_muted_game_plays_no_sound(visit):
    visitor = visit("v0 := 200 buzzer := v0 loop again", platform="chip8")
    visitor.page.evaluate(OFFLINE_AUDIO)
    visitor.page.keyboard.press("m")
    visitor.wait(12)
    assert not any(visitor.page.evaluate(SAMPLES_PLAYED))


@pytest.mark.parametrize("phone", [False, True])
def test_in_a_frame_from_another_origin_it_waits_for_a_click(new_visitor, export, port, phone):
    export("loop v0 := key v1 += 1 saveflags v1 again", touchInputMode="seg16fill")
    source = f"http://localhost:{port}/index.html"
    frame = f'<iframe sandbox="allow-scripts" src="{source}" width=380 height=300></iframe>'
    head = '<meta name=viewport content="width=device-width"><link rel=icon href="data:,">'
    Path("host.html").write_text(f'{head}<body style="height:300vh">{frame}')
    visitor = new_visitor(phone)
    visitor.open(f"http://127.0.0.1:{port}/host.html")
    assert visitor.message() == f"{'Tap' if phone else 'Click'} here to play"
    assert visitor.machine("frames") == 0

    visitor.frame.evaluate("""
        window.lifts = 0;
        addEventListener("pointerup", () => lifts++);
        addEventListener("keydown", (event) => { window.kept = event.defaultPrevented })""")
    for lifts in (1, 2):
        (visitor.page.touchscreen.tap if phone else visitor.page.mouse.click)(
            *visitor.place("canvas")
        )
        visitor.frame.wait_for_function(f"lifts === {lifts}", polling=10)
        visitor.wait()
        assert visitor.machine("flags[1]") == lifts - 1
        # The sandbox has no storage, which the first save brings to light.
        assert visitor.message()[:35] == ("", "This browser refuses to store saves")[lifts - 1]
    visitor.page.keyboard.press("ArrowDown")  # It must not scroll the host.
    visitor.frame.wait_for_function("window.kept", polling=10)
    assert len(visitor.requests) == 2
