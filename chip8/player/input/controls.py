"""From the keyboard, the mouse and gamepads to keypad keys, commands and moves in a screen."""

import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import pygame

from chip8.loading.guess.keys import DIRECTIONS
from chip8.player.game import pacing
from chip8.player.input.keymap import (
    BUTTON_NAMES,
    CHORD_MODIFIERS,
    CONTROLS,
    KEY_NAMES,
    SECOND,
    Action,
    Keymap,
)
from chip8.player.input.keypad import Bindings, Keypad
from chip8.player.sdl import controller
from chip8.player.view.scene import KEYPAD_ORDER, KeypadState
from chip8.player.view.stack import Screen, ScreenStack

_STICK = {0: ("dpad_left", "dpad_right"), 1: ("dpad_up", "dpad_down")}
_TRIGGERS = {4: "lefttrigger", 5: "righttrigger"}
_PLAIN_BUTTONS = dict(enumerate("abxy"))  # Of a joystick whose layout SDL does not know.
# A stick must go further to press than to stay pressed, or it would chatter at the edge.
_PRESS_TILT, _HOLD_TILT = 0.5, 0.35

# The moves in a screen, which no keymap changes.
MENU_KEYS = {
    **{arrow: arrow for arrow in DIRECTIONS},
    **dict.fromkeys(("return", "kp_enter", "space"), "accept"),
    "escape": "back",
    "backspace": "erase",
    "pageup": "page_up",
    "pagedown": "page_down",
    "home": "first",
    "end": "last",
}
_MENU_BUTTONS = {
    **{f"dpad_{arrow}": arrow for arrow in DIRECTIONS},
    "a": "accept",
    "b": "back",
    "leftshoulder": "page_up",
    "rightshoulder": "page_down",
}

_CHARACTERS = range(pygame.K_SPACE, sys.maxunicode)  # SDL's codes for other keys lie beyond.
_REPEATING_MOVES = (*DIRECTIONS, "page_up", "page_down", "erase")
_REPEATING_COMMANDS = ("next_frame", "step", "step_over", "quieter", "louder")
_REPEAT_DELAY, _REPEAT_INTERVAL = 0.35, 0.07  # Seconds.


class Button(NamedTuple):
    device: int
    part: str  # The stick and the pad share their names, but are released separately.
    name: str


class Gamepads:
    def __init__(self) -> None:
        # A device sends events only while it is kept open. It has a controller if SDL knows it.
        self._devices: dict[int, tuple[object, controller.Controller | None]] = {}
        self._down: set[Button] = set()
        self._used: list[int] = []  # The devices, in the order of their first presses.
        with suppress(pygame.error):
            pygame.joystick.init()
            controller.init()

    def close(self) -> None:
        self._devices.clear()
        controller.quit()
        pygame.joystick.quit()

    def is_first(self, device: int) -> bool:
        return self._used[:1] == [device]

    def changes(self, event: pygame.Event) -> Iterator[tuple[Button, bool]]:
        """The buttons that this event presses or releases."""
        for button, down in list(self._states(event)):
            if down != (button in self._down):
                self._down ^= {button}
                if down and button.device not in self._used:
                    self._used.append(button.device)
                yield button, down

    def _states(self, event: pygame.Event) -> Iterator[tuple[Button, bool]]:
        device, number = getattr(event, "instance_id", -1), f"button_{getattr(event, 'button', 0)}"
        match event.type:
            case pygame.JOYDEVICEADDED:
                self._open(event.device_index)
            case pygame.JOYDEVICEREMOVED:
                self._devices.pop(device, None)
                self._used = [other for other in self._used if other != device]
                yield from ((button, False) for button in self._down if button.device == device)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                button = Button(device, "button", BUTTON_NAMES.get(event.button, number))
                yield button, event.type == pygame.CONTROLLERBUTTONDOWN
            case pygame.CONTROLLERAXISMOTION if event.axis in _TRIGGERS:
                yield Button(device, "button", _TRIGGERS[event.axis]), event.value > 2**14
            case pygame.CONTROLLERAXISMOTION:
                yield from self._tilt(device, "stick", event.axis, event.value / 32768)
            case _ if device in self._devices and self._devices[device][1]:
                pass  # Each of its moves comes a second time, as a joystick's.
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                button = Button(device, "button", _PLAIN_BUTTONS.get(event.button, number))
                yield button, event.type == pygame.JOYBUTTONDOWN
            case pygame.JOYAXISMOTION:
                yield from self._tilt(device, "stick", event.axis, event.value)
            case pygame.JOYHATMOTION:
                yield from self._tilt(device, "hat", 0, event.value[0])
                yield from self._tilt(device, "hat", 1, -event.value[1])

    def _tilt(
        self, device: int, part: str, axis: int, value: float
    ) -> Iterator[tuple[Button, bool]]:
        for name, tilt in zip(_STICK.get(axis, ()), (-value, value), strict=False):
            button = Button(device, part, name)
            yield button, tilt > (_HOLD_TILT if button in self._down else _PRESS_TILT)

    def _open(self, index: int) -> None:
        with suppress(pygame.error, IndexError):  # It may be gone again already.
            joystick = pygame.joystick.Joystick(index)
            mapped = controller.Controller(index) if controller.is_controller(index) else None
            self._devices[joystick.get_instance_id()] = joystick, mapped


class Controls:
    def __init__(self, keymap: Keymap, screens: ScreenStack, give: Callable[[str], None]) -> None:
        """Commands go to `give`, and moves and text to the top screen."""
        self.keypad = Keypad()
        self.bindings = Bindings()
        self.keymap = keymap
        self.gamepads = Gamepads()
        self._screens, self._give = screens, give
        self._held: dict[Hashable, Action | None] = {}  # For keys and buttons alike.
        self._repeats: dict[Hashable, tuple[float, Callable[[], None]]] = {}  # When, and what.
        self._screen: Screen | None = None
        pygame.key.stop_text_input()  # Or an input method may swallow keys, or offer accents.

    def keypad_state(self, keypads: int) -> KeypadState:
        labels = tuple(map(self.keymap.label, range(16 * keypads)))
        return KeypadState(labels, self.keypad.held, self.bindings.lit)

    def keys_in_words(self) -> str:
        """For a player who has tried an arrow in vain."""
        lit = [key for key in KEYPAD_ORDER if key in self.bindings.lit]
        keys = " ".join(map(self.keymap.label, lit))
        return f"This game has no arrows. Its keys are {keys}" if lit else "This game has no arrows"

    def is_held(self, command: str) -> bool:
        return command in self._held.values()

    def handle(self, event: pygame.Event) -> None:
        screen = self._follow_top_screen()
        if event.type == pygame.KEYDOWN:
            is_chord = event.mod & CHORD_MODIFIERS
            if not (screen and screen.takes_text and event.key in _CHARACTERS and not is_chord):
                action = self.keymap.action_of(event, self.bindings.keys)
                self._offer("keyboard", KEY_NAMES.get(event.scancode, ""), event.scancode, action)
        elif event.type == pygame.KEYUP:
            self.release(event.scancode)
        elif event.type == pygame.TEXTINPUT and screen:
            self._screens.notice_key()
            screen.write(event.text)
        elif event.type == pygame.WINDOWFOCUSLOST:
            for holder in [*self._held, *self._repeats]:
                self.release(holder)
        for button, down in self.gamepads.changes(event):
            self.release(button)
            if down:
                self._offer("gamepad", button.name, button, self._action_of_button(button))

    def tick(self) -> None:
        """Call it in every frame. Some commands and moves repeat while they are held."""
        self._follow_top_screen()
        for holder, (due, act) in self._repeats.items():
            if pacing.now() >= due:
                self._repeats[holder] = pacing.now() + _REPEAT_INTERVAL, act
                self._screens.notice_key()
                act()

    def press(self, holder: Hashable, action: Action | None) -> None:
        self._held[holder] = action
        if isinstance(action, int):
            self.keypad.press(holder, action)
        elif action in self.bindings.keys:
            self.keypad.press(holder, self.bindings.keys[action])
        elif action and action not in CONTROLS:
            self._do(holder, partial(self._give, action), action in _REPEATING_COMMANDS)
        elif action in DIRECTIONS and self.bindings.keys.keys().isdisjoint(DIRECTIONS):
            self._give("no_arrows")

    def release(self, holder: Hashable) -> None:
        self._held.pop(holder, None)
        self._repeats.pop(holder, None)
        self.keypad.release(holder)

    def _offer(self, device: str, name: str, holder: Hashable, action: Action | None) -> None:
        """A screen may take the press for itself, or make a move of it. Otherwise it acts."""
        screen, moves = self._screen, MENU_KEYS if device == "keyboard" else _MENU_BUTTONS
        self._screens.notice_key()
        if screen and screen.take_press(device, name):
            return
        if not screen or action in screen.commands:
            self.press(holder, action)
        elif move := moves.get(name):
            self._do(holder, partial(screen.navigate, move), move in _REPEATING_MOVES)

    def _do(self, holder: Hashable, act: Callable[[], None], repeats: bool) -> None:
        if repeats:
            self._repeats[holder] = pacing.now() + _REPEAT_DELAY, act
        act()

    def _follow_top_screen(self) -> Screen | None:
        """When it changes, the keys that are still held stop acting."""
        screen = self._screens.top
        if screen is not self._screen:
            self._screen = screen
            self._repeats.clear()
            for holder in self._held:
                self.keypad.release(holder)
            takes_text = screen and screen.takes_text
            (pygame.key.start_text_input if takes_text else pygame.key.stop_text_input)()
        return screen

    def _action_of_button(self, button: Button) -> Action | None:
        """In a game for two, every gamepad but the first is the second player's."""
        action = self.keymap.actions.get(("gamepad", button.name))
        second = f"{SECOND}{action}"
        is_for_two = any(control.startswith(SECOND) for control in self.bindings.keys)
        is_second = is_for_two and not self.gamepads.is_first(button.device)
        return second if is_second and second in CONTROLS else action
