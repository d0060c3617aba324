"""A window for a machine that the caller runs: picture, keys, sound, pacing and screens."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import replace

import pygame

from chip8.loading.settings import Settings
from chip8.machine.machine import Machine
from chip8.machine.script import Event
from chip8.player.game import pacing
from chip8.player.input.controls import Controls
from chip8.player.input.keymap import COMMAND_GROUPS
from chip8.player.output.audio import SoundQueue
from chip8.player.output.captures import Captures
from chip8.player.output.colors import Phosphor
from chip8.player.output.flicker import FlickerFilter
from chip8.player.preferences import WindowOptions, WindowPreferences
from chip8.player.screens.commands import CommandQueue, Toolbar
from chip8.player.screens.dialogs import PauseMenu
from chip8.player.screens.help import HelpScreen
from chip8.player.sdl import SoundDevice, quietly
from chip8.player.view.canvas import Canvas
from chip8.player.view.scene import Inspection, Monitors, Notice, Scene
from chip8.player.view.stack import Screen, ScreenStack
from octo.errors import InputError

DEBUG_COMMANDS = ("pause", "next_frame", "interrupt", "step", "step_over", "step_out")

_OWN_COMMANDS = (*COMMAND_GROUPS["Window"], "no_arrows")
_NOTICE_SECONDS = 2.0
_READING_SPEED = 18  # Characters a second.
_MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
_NOWHERE = (-1, -1)
_STEPPING = {"interrupt": "continue", "step": "step", "step_over": "over", "step_out": "out"}
_RECOVERING = {"rewind": "rewind", "reset": "reset"}


class GameWindow(ExitStack):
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
        super().__init__()
        options = options or WindowOptions()
        self.open = True
        self.dropped_file: str | None = None  # During the last `poll`.
        self.queue = CommandQueue()
        self.toolbar = Toolbar(self.queue)
        self.screens = ScreenStack(self.toolbar)
        self.offer(DEBUG_COMMANDS)
        self._report = report
        self._notice: Notice | None = None
        self._screen_on_top: Screen | None = None  # At the time of the notice.
        self._has_unseen_error = False
        self._pointer = _NOWHERE
        self._frame_has_ended = False
        self._captures = Captures()
        self.preferences = WindowPreferences(options, self.show_error)

        with ExitStack() as stack:
            size = self.preferences.values.window_size
            with quietly():
                self.canvas = Canvas(settings, options.scale, size, options.fullscreen)
            stack.callback(self.canvas.close)
            stack.callback(self.attempt, self._remember_size)
            stack.callback(self.screens.clear)
            self.controls = Controls(options.keymap, self.screens, self.queue.give)
            stack.callback(self.controls.gamepads.close)
            self._sound = SoundQueue(self.preferences.loudness)
            self._device = SoundDevice(self._sound)
            stack.callback(self._device.close)
            stack.callback(self.attempt, self._captures.end_gif)
            self._flicker = FlickerFilter()
            self._phosphor = Phosphor(settings)
            self.configure(settings)
            self.push(stack.pop_all())
        self._pacer = pacing.Pacer()

    def offer(self, commands: Collection[str]) -> None:
        """Name the commands that the caller carries out. At first they are the debugger's."""
        offered = {*commands, *_OWN_COMMANDS}
        if offered != self.queue.offered:
            self.queue.offered, self.screens.is_stale = offered, True

    def configure(self, settings: Settings) -> None:
        """Take on a game's title, colours, rotation and controls."""
        self._game_settings, self._platform = settings, settings.platform
        self.controls.bindings.adopt(settings)
        self.canvas.adapt(settings)
        self._recolor()

    def poll(self) -> list[str]:
        """Handle what the user has done, and return the commands that are the caller's."""
        self.dropped_file = None
        before, for_caller = self._palette(), []
        for event in pygame.event.get():
            self.attempt(self.controls.handle, event)
            self.attempt(self._handle, event)
            for_caller += self._run_queue()
        self.attempt(self.controls.tick)
        for_caller += self._run_queue()
        self._sound.volume = self.preferences.loudness
        if self._palette() != before:
            self._recolor()
        return for_caller

    def frames_due(self) -> int:
        return self._pacer.frames_due(self._platform.frame_rate)

    def key_events(self, machine: Machine) -> list[Event]:
        """What to apply before the machine's next frame."""
        events = self.controls.keypad.events(machine)
        return [event for event in events if event.value < 16 * machine.platform.keypads]

    def frame_ended(self, machine: Machine, *, audible: bool = True, steady: bool = False) -> None:
        """With `steady` its flicker is hidden, unless the user has turned that off."""
        self._frame_has_ended = True
        steady &= self.preferences.values.steady and not machine.platform.hardware.true_color
        screen = self._flicker.steady_screen(machine) if steady else machine.shown
        self._phosphor.expose(screen, fades=self.preferences.values.fade)
        # A key that turns up during play lights in its place. No control changes its meaning.
        self.controls.bindings.lit |= machine.tested_keys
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
        if machine:
            self._platform = machine.platform  # A saved state's may differ from the settings'.
        if not running:
            self._sound.rest()
            if machine and not self._frame_has_ended:
                self._phosphor.expose(machine.shown, fades=False)
        self._frame_has_ended = self._has_unseen_error = False
        if notice := self._notice:
            # Unless it is an error, it would only be in the way of a screen that has opened since.
            is_in_the_way = self.screens.top not in (None, self._screen_on_top)
            if pacing.now() >= notice.ends or (is_in_the_way and not notice.is_error):
                self._notice = None
        shows, keymap = self.preferences.shows, self.controls.keymap
        buzzing = machine and running and machine.buzzing and shows["buzzer"]
        panel_keys = keymap.hints(_RECOVERING if report else _STEPPING) if inspection else ""
        scene = Scene(
            picture=self._phosphor.picture,
            lines=self.preferences.values.lines,
            surround=self._settings.quiet,
            buzzer=self._settings.buzz if buzzing else None,
            keypad=self.controls.keypad_state(self._platform.keypads) if shows["keypad"] else None,
            panel_keys=panel_keys,
            status=status,
            notice=self._notice,
            recording_gif=self._captures.gif_path is not None,
            inspection=inspection,
            monitors=monitors,
            report=report,
        )
        self.screens.update()
        self.canvas.draw(scene, self.screens)

    def wait(self, *, busy: bool = False) -> None:
        """Sleep until the next frame is due, unless the caller has work left."""
        pacing.sleep(0 if busy else self._pacer.time_left())

    def notify(self, text: str, *, is_error: bool = False) -> None:
        """Show a notice for a few seconds. One that is no error never hides an unseen error."""
        if is_error or not self._has_unseen_error:
            seconds = max(_NOTICE_SECONDS, min(len(text), 160) / _READING_SPEED)
            self._notice = Notice(text, is_error, pacing.now() + seconds)
            self._has_unseen_error, self._screen_on_top = is_error, self.screens.top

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

    def _handle(self, event: pygame.Event) -> None:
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

    def _handle_mouse(self, event: pygame.Event) -> None:
        if event.type != pygame.MOUSEWHEEL:
            self._pointer = self.canvas.pointer(event.pos)
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self.controls.release("mouse")
        if self.screens.handle_mouse(event, self._pointer):
            return
        self.toolbar.wake()
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.controls.press("mouse", self.canvas.key_at(self._pointer))

    def _run_queue(self) -> list[str]:
        """Returns the commands that are the caller's."""
        for_caller = []
        while self.queue.waiting:
            command = self.queue.waiting.popleft()
            if command in _OWN_COMMANDS:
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
                picture = self._phosphor.picture
                self.screens.toggle(PauseMenu(self._settings.title, picture, self.queue))
            case "help":
                platform = replace(self._platform, ipf=self._settings.platform.ipf)
                game = replace(self._settings, platform=platform)
                self.screens.toggle(HelpScreen(self.queue, self.controls, game))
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
