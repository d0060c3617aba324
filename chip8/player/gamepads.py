"""Gamepads, as they come and go, turned into buttons with the keymap's names."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import pygame

from chip8.player.keymap import GAMEPAD_BUTTONS
from chip8.player.sdl import controller

_BUTTON_NAMES = {button: name for name, button in GAMEPAD_BUTTONS.items()}
_STICK = {0: ("dpad_left", "dpad_right"), 1: ("dpad_up", "dpad_down")}
_PLAIN_BUTTONS = dict(enumerate("abxy"))  # Of a joystick whose layout SDL does not know.
# A stick must go further to press than to stay pressed, or it would chatter at the edge.
_PRESS_TILT, _HOLD_TILT = 0.5, 0.35


class Button(NamedTuple):
    device: int
    part: str  # The stick and the pad give the same names, and are let go apart.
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
        device = getattr(event, "instance_id", -1)
        match event.type:
            case pygame.JOYDEVICEADDED:
                self._open(event.device_index)
            case pygame.JOYDEVICEREMOVED:
                self._mapped.pop(device, None)
                self._plain.pop(device, None)
                self._used = [other for other in self._used if other != device]
                yield from ((button, False) for button in self._down if button.device == device)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                button = Button(device, "button", _BUTTON_NAMES.get(event.button, ""))
                yield button, event.type == pygame.CONTROLLERBUTTONDOWN
            case pygame.CONTROLLERAXISMOTION:
                yield from self._tilt(device, "stick", event.axis, event.value / 32768)
            case _ if device in self._mapped:
                pass  # Each of its moves comes a second time, as a joystick's.
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                button = Button(device, "button", _PLAIN_BUTTONS.get(event.button, ""))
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
