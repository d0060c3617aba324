"""Screens stack up over the game, and the top one takes all input."""

from collections.abc import Collection

import pygame
from pygame import Surface

from chip8.player.view.focus import Focus, Position
from chip8.player.view.painter import Painter


class Screen:
    """It keeps no widgets: `draw` runs again after any input, and says what can be pressed."""

    is_opaque = True  # Or it is a dialog, with what lies beneath in its shade.
    stops_game = True
    takes_text = False
    commands: Collection[str] = ("help", "library", "settings", "fullscreen", "mute")  # Still work.

    def __init__(self) -> None:
        self.focus = Focus()
        self.is_open = True

    def draw(self, painter: Painter) -> None:
        raise NotImplementedError

    def update(self) -> bool:
        """Called once a frame, on top. Has it anything new to show?"""
        return False

    def write(self, text: str) -> None:
        """What the user has typed, if it `takes_text`."""

    def erase(self) -> None:
        """Backspace."""

    def back(self) -> None:
        """Escape, or the gamepad's B."""
        self.close()

    def close(self) -> None:
        self.is_open = False


class ScreenStack:
    def __init__(self) -> None:
        self.is_stale = False  # Does the window show something else than `draw` would?
        self._screens: list[Screen] = []
        self._pointer: Position | None = None  # Unless a key has been used since the mouse.

    @property
    def top(self) -> Screen | None:
        if not all(screen.is_open for screen in self._screens):
            self._screens = [screen for screen in self._screens if screen.is_open]
            self.is_stale = True
        return self._screens[-1] if self._screens else None

    @property
    def hides_game(self) -> bool:
        return any(screen.is_opaque and screen.is_open for screen in self._screens)

    @property
    def stops_game(self) -> bool:
        return any(screen.stops_game and screen.is_open for screen in self._screens)

    def push(self, screen: Screen) -> None:
        self._screens.append(screen)
        self.is_stale = True

    def return_to(self, kind: type[Screen]) -> bool:
        """Close what is over the screen of this kind, or if nothing is, that screen.

        False if there is none.
        """
        top = self.top
        if not (top and any(isinstance(screen, kind) for screen in self._screens)):
            return False
        if isinstance(top, kind):
            top.close()
        else:
            while (top := self.top) and not isinstance(top, kind):
                top.close()
        return True

    def clear(self) -> None:
        while top := self.top:
            top.close()

    def update(self) -> None:
        if top := self.top:
            self.is_stale |= top.update() | top.focus.glide()

    def navigate(self, move: str) -> None:
        """Obey a key or button, by its name in `keymap.MENU_KEYS`."""
        if not (top := self.top):
            return
        self.is_stale, self._pointer = True, None
        if move == "back":
            top.back()
        elif move == "erase":
            top.erase()
        else:
            top.focus.navigate(move)

    def handle(self, event: pygame.Event, pointer: Position) -> None:
        """Obey the mouse, or take text."""
        if not (top := self.top):
            return
        self.is_stale = True
        if event.type == pygame.TEXTINPUT:
            self._pointer = None
            top.write(event.text)
        else:
            self._pointer = pointer
            top.focus.handle_mouse(event, pointer)

    def draw(self, surface: Surface, font_size: int) -> None:
        top = self.top
        opaque = [index for index, screen in enumerate(self._screens) if screen.is_opaque]
        for screen in self._screens[max(opaque, default=0) :]:
            painter = Painter(surface, font_size, screen.focus, self._pointer, screen is top)
            screen.draw(painter)
        # Which control has the focus at first is known only once they have been drawn.
        self.is_stale = top is not None and top.focus.settle()
