"""From the keyboard, the mouse and gamepads to keypad keys, commands and moves in a screen."""

from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple

import pygame

from chip8.loading.guess.keys import DIRECTIONS
from chip8.player.game.pacing import Clock
from chip8.player.input.bindings import Bindings
from chip8.player.input.keymap import (
    CHORD,
    COMMANDS,
    CONTROLS,
    GAMEPAD_BUTTONS,
    KEY_NAMES,
    MENU_BUTTONS,
    MENU_KEYS,
    SECOND,
    Action,
    Keymap,
)
from chip8.player.input.keypad import Keypad
from chip8.player.sdl import controller
from chip8.player.view.scene import KEYPAD_ROWS

_BUTTON_NAMES = {button: name for name, button in GAMEPAD_BUTTONS.items()}
_STICK = {0: ("dpad_left", "dpad_right"), 1: ("dpad_up", "dpad_down")}
_TRIGGERS = {4: "lefttrigger", 5: "righttrigger"}
_PLAIN_BUTTONS = dict(enumerate("abxy"))  # Of a joystick whose layout SDL does not know.
# A stick must go further to press than to stay pressed, or it would chatter at the edge.
_PRESS_TILT, _HOLD_TILT = 0.5, 0.35

MOVE = "move "  # Before the name of a move in a screen, to tell it from a command.

_SCROLLING = tuple(MOVE + name for name in ("up", "down", "left", "right", "page_up", "page_down"))
_REPEATING = ("next_frame", "step", "step_over", "quieter", "louder", MOVE + "erase", *_SCROLLING)
_CHORD_MODIFIERS = pygame.KMOD_CTRL | pygame.KMOD_GUI  # On a Mac it is the Command key.
_REPEAT_DELAY, _REPEAT_INTERVAL = 350, 60  # Milliseconds.


class Button(NamedTuple):
    device: int
    part: str  # The stick and the pad share their names, but are released separately.
    name: str


class Gamepads:
    def __init__(self) -> None:
        self._mapped: dict[int, object] = {}  # A device sends events only while it is kept open.
        self._plain: dict[int, object] = {}
        self._down: set[Button] = set()
        self._used: list[int] = []  # The devices, in the order of their first presses.
        with suppress(pygame.error):
            pygame.joystick.init()
            controller.init()

    def close(self) -> None:
        self._mapped.clear()
        self._plain.clear()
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
                self._mapped.pop(device, None)
                self._plain.pop(device, None)
                self._used = [other for other in self._used if other != device]
                yield from ((button, False) for button in self._down if button.device == device)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                button = Button(device, "button", _BUTTON_NAMES.get(event.button, number))
                yield button, event.type == pygame.CONTROLLERBUTTONDOWN
            case pygame.CONTROLLERAXISMOTION if event.axis in _TRIGGERS:
                yield Button(device, "button", _TRIGGERS[event.axis]), event.value > 2**14
            case pygame.CONTROLLERAXISMOTION:
                yield from self._tilt(device, "stick", event.axis, event.value / 32768)
            case _ if device in self._mapped:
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
            if controller.is_controller(index):
                self._mapped[joystick.get_instance_id()] = joystick, controller.Controller(index)
            else:
                self._plain[joystick.get_instance_id()] = joystick


class Controls:
    def __init__(self, keymap: Keymap, clock: Clock) -> None:
        self.keypad = Keypad()
        self.bindings = Bindings()
        self.keymap = keymap
        self._clock = clock
        self._gamepads = Gamepads()
        self._held: dict[Hashable, Action] = {}
        self._next_repeats: dict[Hashable, float] = {}  # SDL repeats keys, but not buttons.
        self._allowed: Collection[str] | None = None  # The commands of the screen that is open.
        self._takes_text = False
        pygame.key.set_repeat(_REPEAT_DELAY, _REPEAT_INTERVAL)
        pygame.key.stop_text_input()  # Or an input method may swallow keys, or offer accents.

    def close(self) -> None:
        self._gamepads.close()

    def keys_in_words(self) -> str:
        """For a player who has tried an arrow in vain."""
        lit = [key for row in KEYPAD_ROWS for key in row if key in self.bindings.lit]
        keys = " ".join(map(self.keymap.label, lit))
        return f"This game has no arrows. Its keys are {keys}" if lit else "This game has no arrows"

    def is_held(self, command: str) -> bool:
        return command in self._held.values()

    def direct(self, allowed: Collection[str] | None, takes_text: bool) -> None:
        """Send keys to a screen, where only `allowed` commands work, or with None to the game."""
        if allowed is not None and self._allowed is None:
            for holder in self._held:
                self.keypad.release(holder)
        if takes_text != self._takes_text:
            (pygame.key.start_text_input if takes_text else pygame.key.stop_text_input)()
        self._allowed, self._takes_text = allowed, takes_text

    def handle(self, event: pygame.Event, take_press: Callable[[str, str], bool]) -> Iterator[str]:
        """The commands and moves that this event gives. A screen may take a press for itself."""
        match event.type:
            case pygame.KEYDOWN if event.scancode not in self._held and take_press(
                "keyboard", KEY_NAMES.get(event.scancode, "")
            ):
                self._held[event.scancode] = ""  # So that its repeats do nothing.
            case pygame.KEYDOWN:
                move = MENU_KEYS.get(KEY_NAMES.get(event.scancode, ""))
                if self._takes_text and event.scancode == pygame.KSCAN_SPACE:
                    move = None
                yield from self.press(
                    event.scancode, self._choose(self._action_of_key(event), move)
                )
            case pygame.KEYUP:
                self.release(event.scancode)
            case pygame.WINDOWFOCUSLOST:
                for holder in list(self._held):
                    self.release(holder)
            case _:
                for button, down in self._gamepads.changes(event):
                    self.release(button)
                    if down and not take_press("gamepad", button.name):
                        action = self._action_of_button(button)
                        yield from self.press(
                            button, self._choose(action, MENU_BUTTONS.get(button.name))
                        )
                        self._next_repeats[button] = self._clock.now() + _REPEAT_DELAY / 1000

    def repeats(self) -> Iterator[str]:
        """The moves of gamepad buttons that are being held."""
        for button, due in list(self._next_repeats.items()):
            if (move := self._held.get(button)) in _SCROLLING and self._clock.now() >= due:
                self._next_repeats[button] = self._clock.now() + 1.5 * _REPEAT_INTERVAL / 1000
                yield str(move)

    def press(self, holder: Hashable, action: Action | None) -> list[str]:
        """A key that is still held from before a screen opened or closed does nothing new."""
        if action is None or (holder in self._held and action not in _REPEATING):
            return []
        self._held[holder] = action
        if isinstance(action, int):
            self.keypad.press(holder, action)
        elif action in self.bindings.keys:
            self.keypad.press(holder, self.bindings.keys[action])
        elif action not in CONTROLS:
            return [action]
        elif action in DIRECTIONS and self.bindings.keys.keys().isdisjoint(DIRECTIONS):
            return ["no_arrows"]
        return []

    def release(self, holder: Hashable) -> None:
        self._held.pop(holder, None)
        self._next_repeats.pop(holder, None)
        self.keypad.release(holder)

    def _choose(self, action: Action | None, move: str | None) -> Action | None:
        if self._allowed is None or action in self._allowed:
            return action
        return move and MOVE + move

    def _action_of_button(self, button: Button) -> Action | None:
        """In a game for two, every gamepad but the first is the second player's."""
        action = self.keymap.gamepad.get(button.name)
        second = f"{SECOND}{action}"
        is_for_two = any(control.startswith(SECOND) for control in self.bindings.keys)
        is_second = is_for_two and not self._gamepads.is_first(button.device)
        return second if is_second and second in CONTROLS else action

    def _action_of_key(self, event: pygame.Event) -> Action | None:
        keyboard, place = self.keymap.keyboard, KEY_NAMES.get(event.scancode, "")
        # A command is remembered by its letter, so that counts too, wherever the layout puts it.
        letter = chr(event.key) if pygame.K_a <= event.key <= pygame.K_z else place
        if place == "return" and event.mod & pygame.KMOD_ALT:
            return "fullscreen"
        if event.mod & _CHORD_MODIFIERS and CHORD + letter in keyboard:
            return keyboard[CHORD + letter]
        action = keyboard.get(place)
        if isinstance(action, int) or action in self.bindings.keys:
            return action
        if event.mod & (pygame.KMOD_ALT | _CHORD_MODIFIERS):
            return None  # Such as Alt+Tab.
        if self._takes_text and len(letter) == 1:
            return None
        return keyboard[letter] if keyboard.get(letter) in COMMANDS else action
