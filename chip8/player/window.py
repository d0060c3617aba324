"""A window for a machine that the caller runs: picture, keys, sound, pacing and screens."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from typing import Self

import pygame

from chip8.loading.settings import Settings
from chip8.machine.machine import Machine
from chip8.machine.script import Event
from chip8.player.game import pacing
from chip8.player.input.controls import MOVE, Controls
from chip8.player.input.keymap import COMMAND_GROUPS, Keymap
from chip8.player.output.audio import SoundDevice, SoundQueue
from chip8.player.output.captures import Captures
from chip8.player.output.colors import Phosphor
from chip8.player.output.flicker import FlickerFilter
from chip8.player.preferences import WindowOptions, WindowPreferences
from chip8.player.screens.commands import CommandQueue, Toolbar
from chip8.player.screens.help import HelpScreen, HelpTopic
from chip8.player.screens.pause import PauseMenu
from chip8.player.sdl import quietly
from chip8.player.view.canvas import Canvas
from chip8.player.view.scene import Inspection, KeypadState, Monitors, Notice, Scene
from chip8.player.view.stack import Screen, ScreenStack
from octo.errors import InputError

DEBUG_COMMANDS = ("pause", "next_frame", "interrupt", "step", "step_over", "step_out")

_OWN_COMMANDS = (*COMMAND_GROUPS["Window"], "no_arrows")
_NOTICE_SECONDS = 2.0
_READING_SPEED = 18  # Characters a second.
_MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
_PRESSES = (pygame.KEYDOWN, pygame.CONTROLLERBUTTONDOWN, pygame.JOYBUTTONDOWN)
_NOWHERE = (-1, -1)
_STEPPING = {"interrupt": "continue", "step": "step", "step_over": "over", "step_out": "out"}
_RECOVERING = {"rewind": "rewind", "reset": "reset"}


class GameWindow:
    """Use it on the main thread, in a `with` block. While it is `open`, repeat:

    `poll`; for each of the `frames_due`, apply its `key_events`, run it and call `frame_ended`;
    `show`; `wait`.
    """

    def __init__(
        self,
        settings: Settings,
        options: WindowOptions | None = None,
        *,
        report: Callable[[InputError], None] = lambda error: None,
    ) -> None:
        options = options or WindowOptions()
        self.open = True
        self.keymap = options.keymap
        self.dropped_file: str | None = None  # During the last `poll`.
        self.clock = pacing.Clock()
        self.queue = CommandQueue(())
        self.screens = ScreenStack()
        self.offer(DEBUG_COMMANDS)
        self.toolbar = self.screens.bar = Toolbar(self.queue, self.clock)
        self._report = report
        self._notice: Notice | None = None
        self._notice_ends = 0.0
        self._screen_on_top: Screen | None = None  # At the time of the notice.
        self._has_unseen_error = False
        self._pointer = _NOWHERE
        self._mouse_plays = False  # Was the last click on a keypad key?
        self._topic: HelpTopic | None = None
        self._frame_has_ended = False
        self._captures = Captures()
        self.preferences = WindowPreferences(options, self.show_error)

        with ExitStack() as stack:
            size = self.preferences.values.window_size
            with quietly():
                self.canvas = Canvas(settings, options.scale, size, options.fullscreen)
            stack.callback(self.canvas.close)
            stack.callback(self._remember_size)
            stack.callback(self.screens.clear)
            self.controls = Controls(self.keymap, self.clock)
            stack.callback(self.controls.close)
            self._sound = SoundQueue(self.preferences.loudness)
            self._device = SoundDevice(self._sound)
            stack.callback(self._device.close)
            stack.callback(self.attempt, self._captures.end_gif)
            self._flicker = FlickerFilter()
            self._phosphor = Phosphor(settings, self.preferences.values.fade)
            self.configure(settings)
            self._closers = stack.pop_all()
        self._pacer = pacing.Pacer(self.clock, settings.platform.frame_rate)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closers.close()

    def offer(self, commands: Collection[str]) -> None:
        """Name the commands that the caller carries out. At first they are the debugger's."""
        offered = {*commands, *_OWN_COMMANDS}
        if offered != self.queue.offered:
            self.queue.offered, self.screens.is_stale = offered, True

    def configure(self, settings: Settings) -> None:
        """Take on a game's title, colours, rotation and controls."""
        self._game_settings = settings
        self.use_keymap(self.keymap)
        self.controls.bindings.adopt(settings)
        self.canvas.adapt(settings)
        self._recolor()

    def use_keymap(self, keymap: Keymap) -> None:
        self.keymap = self.controls.keymap = keymap
        self._key_labels = keymap.keypad_labels(self._game_settings.platform.keypads)

    def poll(self) -> list[str]:
        """Handle what the user has done, and return the commands that are the caller's."""
        self.dropped_file = None
        before, for_caller = self._palette(), []
        for event in pygame.event.get():
            self.attempt(self._handle, event)
            for_caller += self._run_queue()
        self.queue.waiting += self.controls.repeats()
        for_caller += self._run_queue()
        self._direct_keys()
        self._sound.volume = self.preferences.loudness
        self._phosphor.fades = self.preferences.values.fade
        if self._palette() != before:
            self._recolor()
        return for_caller

    def frames_due(self) -> int:
        return self._pacer.frames_due()

    def key_events(self, machine: Machine) -> list[Event]:
        """What to apply before the machine's next frame."""
        events = self.controls.keypad.events(machine)
        return [event for event in events if event.value < 16 * machine.platform.keypads]

    def frame_ended(self, machine: Machine, *, audible: bool = True, steady: bool = False) -> None:
        """With `steady` its flicker is hidden, unless the user has turned that off."""
        self._frame_has_ended = True
        steady &= self.preferences.values.steady and not machine.platform.hardware.true_color
        self._phosphor.expose(self._flicker.steady_screen(machine) if steady else machine.shown)
        self.controls.bindings.observe(machine)
        if audible and self._device.present:
            self._sound.add(machine)
        else:
            self._sound.rest()
        self.attempt(self._captures.add_to_gif, machine)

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
        """Draw the window. A machine that is `running` shows its last whole frame, and any other
        its screen as it is now. By default it counts as running if there is no `status`.
        """
        running = not status if running is None else running
        self._topic = None
        if machine:
            self._topic = HelpTopic(self._settings, machine.platform)
            self._pacer.frame_rate = machine.platform.frame_rate
        if not running:
            self._sound.rest()
            if machine and not self._frame_has_ended:
                self._phosphor.expose(machine.shown, afterglow=False)
        self._frame_has_ended = self._has_unseen_error = False
        is_news = self._notice and not self._notice.is_error
        if is_news and self.screens.top not in (None, self._screen_on_top):
            self._notice = None  # It would only be in the way of a screen that has opened since.
        shows, controls = self.preferences.shows, self.controls
        buzzing = machine and running and machine.buzzing and shows["buzzer"]
        keypad = KeypadState(self._key_labels, controls.keypad.held, controls.bindings.lit)
        panel_keys = self.keymap.hints(_RECOVERING if report else _STEPPING) if inspection else ""
        scene = Scene(
            picture=self._phosphor.picture,
            lines=self.preferences.values.lines,
            surround=self._settings.quiet,
            buzzer=self._settings.buzz if buzzing else None,
            keypad=keypad if shows["keypad"] else None,
            panel_keys=panel_keys,
            status=status,
            notice=self._notice if self.clock.now() < self._notice_ends else None,
            recording_gif=self._captures.gif_path is not None,
            inspection=inspection,
            monitors=monitors,
            report=report,
        )
        self.screens.update()
        self.canvas.draw(scene, self.screens)

    def wait(self, *, busy: bool = False) -> None:
        """Sleep until the next frame is due, unless the caller has work left."""
        self.clock.sleep(0 if busy else self._pacer.time_left())

    def notify(self, text: str, *, is_error: bool = False) -> None:
        """Show a notice for a few seconds. One that is no error never hides an unseen error."""
        if is_error or not self._has_unseen_error:
            now, self._has_unseen_error = self.clock.now(), is_error
            self._notice, self._screen_on_top = Notice(text, is_error), self.screens.top
            self._notice_ends = now + max(_NOTICE_SECONDS, min(len(text), 160) / _READING_SPEED)

    def show_error(self, error: InputError) -> None:
        self.notify(str(error), is_error=True)
        self._report(error)

    def attempt(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except InputError as error:
            self.show_error(error)
        except OSError as error:  # Such as that the current folder is gone.
            self.show_error(InputError(f"{error.filename or 'a file'}: {error.strerror}"))

    def _remember_size(self) -> None:
        if self.canvas.chosen_size:
            self.preferences.prefer("window_size", self.canvas.chosen_size)

    def _palette(self) -> tuple[str, bool]:
        return self.preferences.values.palette, self.preferences.palette_is_forced

    def _recolor(self) -> None:
        self._settings = self.preferences.recolored(self._game_settings)
        self._phosphor.recolor(self._settings)

    def _direct_keys(self) -> None:
        top = self.screens.top
        self.controls.direct(top.commands if top else None, bool(top and top.takes_text))

    def _handle(self, event: pygame.Event) -> None:
        self._direct_keys()
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.open = False
        elif event.type == pygame.DROPFILE:
            self.dropped_file = event.file
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
            self.screens.is_stale = True
        elif event.type == pygame.WINDOWFOCUSGAINED:
            self.queue.give("front")
        elif event.type == pygame.WINDOWLEAVE:
            self.screens.handle_mouse(event, _NOWHERE)
        elif event.type in _MOUSE:
            self._handle_mouse(event)
        elif event.type == pygame.TEXTINPUT:
            self.screens.write(event.text)
        else:
            if event.type in _PRESSES:
                self.screens.is_stale |= bool(self.screens.top)
                self.screens.pointer = None  # Otherwise an idle mouse would take the focus back.
            self.queue.waiting += self.controls.handle(
                event, (self.screens.top or Screen()).take_press
            )

    def _handle_mouse(self, event: pygame.Event) -> None:
        if event.type != pygame.MOUSEWHEEL:
            self._pointer = self.canvas.pointer(event.pos)
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self.controls.release("mouse")
        if self.screens.handle_mouse(event, self._pointer):
            return
        key = self.canvas.key_at(self._pointer)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.controls.press("mouse", key)
            self._mouse_plays = key is not None
        if key is None or not self._mouse_plays:  # The bar would cover the keys being clicked.
            self.toolbar.wake()

    def _run_queue(self) -> list[str]:
        """Returns the commands that are the caller's."""
        for_caller = []
        while self.queue.waiting:
            command = self.queue.waiting.popleft()
            if command.startswith(MOVE):
                self.attempt(self.screens.navigate, command.removeprefix(MOVE))
            elif command in _OWN_COMMANDS:
                self.attempt(self._run_command, command)
            elif command in self.queue.offered:
                for_caller.append(command)
        return for_caller

    def _run_command(self, command: str) -> None:
        match command:
            case "quit":
                self.open = False
            case "no_arrows":
                self.notify(self.controls.keys_in_words())
            case "menu":
                if not self.screens.return_to(PauseMenu):
                    self.screens.push(
                        PauseMenu(self._settings.title, self._phosphor.picture, self.queue)
                    )
            case "help":
                if not self.screens.return_to(HelpScreen):
                    bindings = self.controls.bindings
                    self.screens.push(
                        HelpScreen(self.queue, self.keymap, bindings, lambda: self._topic)
                    )
            case "fullscreen":
                self.notify("Full screen" if self.canvas.toggle_fullscreen() else "Window")
            case "screenshot":
                path = self._captures.save_screenshot(self._phosphor.screen, self._settings)
                self.notify(f"Saved {path}")
            case "gif" if self._captures.gif_path:
                self.notify(f"Saved {self._captures.end_gif()}")
            case "gif":
                self.notify(f"Recording {self._captures.start_gif(self._settings)}")
            case "quieter" | "louder" | "mute" if not self._device.present:
                self.notify("There is no sound device")
            case _:
                self.notify(self.preferences.run_command(command))
