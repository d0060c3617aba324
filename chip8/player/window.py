"""A window for a machine that someone else runs: picture, keys, sound, pacing and screens."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Self

import pygame

from chip8.loading.settings import Settings
from chip8.machine.machine import Machine
from chip8.machine.script import Event
from chip8.player import pacing
from chip8.player.audio import SoundDevice, SoundQueue
from chip8.player.captures import Camera
from chip8.player.colors import PALETTES, Phosphor, recolored
from chip8.player.controls import MOVE, Controls
from chip8.player.inspection import Inspection, Monitors
from chip8.player.keymap import COMMAND_GROUPS, Keymap, control_keys, read_keymap
from chip8.player.screens.help import HelpScreen, HelpTopic
from chip8.player.screens.stack import ScreenStack
from chip8.player.view.canvas import Canvas
from chip8.player.view.scene import Notice, Scene
from octo.errors import InputError

DEBUG_COMMANDS = ("pause", "next_frame", "interrupt", "step", "step_over", "step_out")

_NOTICE_SECONDS = 2.0
_READING_SPEED = 25  # Characters a second.
_VOLUME_STEP = 10
_MOUSE_EVENTS = (
    pygame.MOUSEMOTION,
    pygame.MOUSEBUTTONDOWN,
    pygame.MOUSEBUTTONUP,
    pygame.MOUSEWHEEL,
)
_STEPPING = {"interrupt": "continue", "step": "step", "step_over": "over", "step_out": "out"}
_RECOVERING = {"rewind": "rewind", "reset": "reset"}


@dataclass(frozen=True, kw_only=True)
class Preferences:
    scale: int | None = None  # Of a low-resolution pixel. By default it suits the desktop.
    fullscreen: bool = False
    palette: str = "game"
    fade: bool = False
    keypad: bool = False
    volume: int = 70
    mute: bool = False
    keymap: Keymap = field(default_factory=lambda: read_keymap(None))


class GameWindow:
    """Use it on the main thread, in a `with` block. While it is `open`, repeat:

    `poll`; for each of the `frames_due`, apply its `key_events`, run it and call `frame_ended`;
    `show`; `wait`. `commands` are those that the caller carries out.
    """

    def __init__(
        self,
        settings: Settings,
        preferences: Preferences | None = None,
        *,
        commands: Collection[str] = DEBUG_COMMANDS,
        report: Callable[[InputError], None] = lambda error: None,
    ) -> None:
        preferences = preferences or Preferences()
        self.open = True
        self.keymap = preferences.keymap
        self.dropped_file: str | None = None  # During the last `poll`.
        self.screens = ScreenStack()
        self.clock = pacing.Clock()
        self._commands = commands
        self._for_caller: list[str] = []
        self._pointer = (0, 0)
        self._report = report
        self._palette = preferences.palette
        self._volume, self._muted = preferences.volume, preferences.mute
        self._shows_keypad, self._shows_buzzer = preferences.keypad, True
        self._notice: Notice | None = None
        self._notice_ends = 0.0
        self._camera = Camera()
        self._key_labels = tuple(map(self.keymap.label, range(16)))
        self._frame_has_ended = False

        with ExitStack() as stack:
            self._canvas = Canvas(settings, preferences.scale, preferences.fullscreen)
            stack.callback(self._canvas.close)
            self.controls = Controls(self.keymap, self.clock)
            stack.callback(self.controls.close)
            self._sound = SoundQueue(0 if self._muted else self._volume / 100)
            self._device = SoundDevice(self._sound)
            stack.callback(self._device.close)
            stack.callback(self.attempt, self._camera.end_gif)
            self._phosphor = Phosphor(settings, preferences.fade)
            self.configure(settings)
            self._closers = stack.pop_all()
        self._pacer = pacing.Pacer(self.clock, settings.platform.frame_rate)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closers.close()

    def configure(self, settings: Settings) -> None:
        """Take on a game's title, colours, rotation and key hints."""
        self._game_settings = settings
        self._settings = recolored(settings, self._palette)
        self._phosphor.recolor(self._settings)
        self.controls.control_keys = control_keys(settings.keys)
        self._canvas.adapt(settings)

    def poll(self) -> list[str]:
        """Handle what the user has done, and return the commands that are the caller's."""
        self.dropped_file = None
        for event in pygame.event.get():
            self.attempt(self._handle, event)
        for move in self.controls.repeats():
            self._obey(move)
        self.screens.update()
        commands, self._for_caller = self._for_caller, []
        return commands

    def frames_due(self) -> int:
        return self._pacer.frames_due()

    def key_events(self, machine: Machine) -> list[Event]:
        """What to apply before the machine's next frame."""
        return self.controls.keypad.events(machine)

    def frame_ended(self, machine: Machine, *, audible: bool = True) -> None:
        self._frame_has_ended = True
        self._phosphor.expose(machine.screen)
        if audible and self._device.present:
            self._sound.add(machine)
        else:
            self._sound.rest()
        self.attempt(self._camera.film, machine)

    def show(
        self,
        machine: Machine | None,
        status: str = "",
        *,
        running: bool | None = None,
        inspection: Inspection | None = None,
        monitors: Monitors = (),
        report: str = "",
    ) -> None:
        """While `running`, which by default is while there is no status, only whole frames show."""
        running = not status if running is None else running
        if machine:
            self._pacer.frame_rate = machine.platform.frame_rate
        if not running:
            self._sound.rest()
            if machine and not self._frame_has_ended:
                self._phosphor.expose(machine.screen, afterglow=False)
        self._frame_has_ended = False
        buzzing = machine and running and machine.buzzing and self._shows_buzzer
        scene = Scene(
            pixels=self._phosphor.pixels,
            size=self._phosphor.size,
            surround=self._settings.quiet,
            buzzer=self._settings.buzz if buzzing else None,
            keypad=self.controls.keypad.held if self._shows_keypad else None,
            key_labels=self._key_labels,
            panel_keys=self.keymap.hints(_RECOVERING if report else _STEPPING)
            if inspection
            else "",
            status=status,
            notice=self._notice if self.clock.now() < self._notice_ends else None,
            filming=self._camera.gif_path is not None,
            inspection=inspection,
            monitors=monitors,
            report=report,
        )
        self._canvas.draw(scene, self.screens)

    def wait(self, *, busy: bool = False) -> None:
        """Sleep until the next frame is due, unless the caller has work left."""
        self.clock.sleep(0 if busy else self._pacer.time_left())

    def notify(self, text: str, *, is_error: bool = False) -> None:
        now = self.clock.now()
        self._notice = Notice(text, is_error)
        self._notice_ends = now + max(_NOTICE_SECONDS, min(len(text), 200) / _READING_SPEED)

    def complain(self, error: InputError) -> None:
        self.notify(str(error), is_error=True)
        self._report(error)

    def attempt(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except InputError as error:
            self.complain(error)

    def _handle(self, event: pygame.Event) -> None:
        top = self.screens.top
        self.controls.direct(top.commands if top else None, bool(top and top.takes_text))
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.open = False
        elif event.type == pygame.DROPFILE:
            self.dropped_file = event.file
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
            self._canvas.forget_drawing()
        elif event.type in _MOUSE_EVENTS:
            self._handle_mouse(event)
        elif event.type == pygame.TEXTINPUT:
            self.screens.handle(event, self._pointer)
        else:
            for command in self.controls.handle(event):
                self._obey(command)

    def _handle_mouse(self, event: pygame.Event) -> None:
        if event.type != pygame.MOUSEWHEEL:
            self._pointer = self._canvas.pointer(event.pos)
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self.controls.release("mouse")
        if self.screens.top:
            self.screens.handle(event, self._pointer)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.controls.press("mouse", self._canvas.key_at(self._pointer))

    def _obey(self, command: str) -> None:
        match command:
            case _ if command.startswith(MOVE):
                self.screens.navigate(command.removeprefix(MOVE))
            case _ if command in self._commands:
                self._for_caller.append(command)
            case "quit":
                self.open = False
            case "help":
                if not self.screens.return_to(HelpScreen):
                    commands = {*self._commands, *COMMAND_GROUPS["Window"]}
                    topic = HelpTopic(
                        self._settings, self.keymap, self.controls.control_keys, commands
                    )
                    self.screens.push(HelpScreen(topic, self._obey))
            case "fullscreen":
                self.notify("Full screen" if self._canvas.toggle_fullscreen() else "Window")
            case "palette":
                names = list(PALETTES)
                self._palette = names[(names.index(self._palette) + 1) % len(names)]
                self.configure(self._game_settings)
                self.notify(f"Palette: {self._palette}")
            case "fade":
                self._phosphor.fades = self._switch("Phosphor fade", self._phosphor.fades)
            case "buzzer":
                self._shows_buzzer = self._switch("Visual buzzer", self._shows_buzzer)
            case "keypad":
                self._shows_keypad = self._switch("Keypad", self._shows_keypad)
            case "quieter":
                self._set_volume(self._volume - _VOLUME_STEP, muted=False)
            case "louder":
                self._set_volume(self._volume + _VOLUME_STEP, muted=False)
            case "mute":
                self._set_volume(self._volume, muted=not self._muted)
            case "screenshot":
                path = self._camera.save_screenshot(self._phosphor.screen, self._settings)
                self.notify(f"Saved {path}")
            case "gif" if self._camera.gif_path:
                self.notify(f"Saved {self._camera.end_gif()}")
            case "gif":
                self.notify(f"Recording {self._camera.start_gif(self._settings)}")

    def _switch(self, name: str, was_on: bool) -> bool:
        self.notify(f"{name} {'off' if was_on else 'on'}")
        return not was_on

    def _set_volume(self, volume: int, *, muted: bool) -> None:
        self._volume, self._muted = min(max(volume, 0), 100), muted
        self._sound.volume = 0 if muted else self._volume / 100
        if not self._device.present:
            self.notify("There is no sound device")
        else:
            self.notify("Muted" if muted else f"Volume {self._volume}%")
