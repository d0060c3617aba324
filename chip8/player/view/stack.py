"""Screens stack up over the game, and the top one takes all input."""

from collections.abc import Collection

import pygame
from pygame import Rect, Surface

from chip8.player.view.focus import Focus, Position
from chip8.player.view.painter import Painter

ERASE = "\b"
_BAR_SIZE = (36, 2.1)  # The least that the toolbar needs, in ems.


class Screen:
    """It keeps no widgets: `draw` runs again after any input, and says what can be pressed."""

    is_opaque = True  # If not, it is a dialog, and what lies beneath it shows dimmed.
    stops_game = True
    is_dense = False  # If so, its font stays small, and a large window shows more of it.
    takes_text = False
    # The commands whose keys still work while the screen is on top.
    commands: Collection[str] = ("help", "library", "settings", "fullscreen", "mute", "quit")

    def __init__(self) -> None:
        self.focus = Focus()
        self.is_open = True

    def draw(self, painter: Painter) -> None:
        raise NotImplementedError

    def update(self) -> bool:
        """Called once a frame, on top. Has it anything new to show?"""
        return False

    def write(self, text: str) -> None:
        """What the user has typed, if it `takes_text`. It may be ERASE."""

    def take_press(self, device: str, name: str) -> bool:
        """A key or button, as a keymap names it. Returns True to keep it from its usual job."""
        return False

    def navigate(self, move: str) -> None:
        """Obey a key or button, by the name of its move: "up", "accept" and so on."""
        if move == "back":
            self.back()
        elif move == "erase":
            self.write(ERASE)
        else:
            self.focus.navigate(move)

    def back(self) -> None:
        """Escape, or the gamepad's B."""
        self.close()

    def close(self) -> None:
        self.is_open = False


class ScreenStack:
    def __init__(self, bar: Screen) -> None:
        self.is_stale = False  # Must the screens be drawn again?
        self._bar = bar  # The toolbar, which shows only while no screen is open.
        self._screens: list[Screen] = []
        self._pointer: Position | None = None  # None if a key was used after the mouse.

    @property
    def top(self) -> Screen | None:
        if not all(screen.is_open for screen in self._screens):
            self._screens = [screen for screen in self._screens if screen.is_open]
            self.is_stale = True
        return self._screens[-1] if self._screens else None

    @property
    def is_showing(self) -> bool:
        return bool(self.top or self._bar.is_open)

    @property
    def hides_game(self) -> bool:
        return any(screen.is_opaque and screen.is_open for screen in self._screens)

    @property
    def stops_game(self) -> bool:
        return any(screen.stops_game and screen.is_open for screen in self._screens)

    def push(self, screen: Screen) -> None:
        self._screens = [*(other for other in self._screens if other is not screen), screen]
        self.is_stale = True

    def toggle(self, screen: Screen) -> None:
        """Open it. If one of its kind is open, return to that, or close that if it is on top."""
        kinds = list(map(type, self._screens)) if self.top else []
        if type(screen) not in kinds:
            self.push(screen)
            return
        for other in self._screens[kinds.index(type(screen)) + 1 :] or self._screens[-1:]:
            other.close()

    def close(self, kind: type[Screen]) -> None:
        for screen in self._screens:
            if isinstance(screen, kind):
                screen.close()

    def clear(self, but: Screen | None = None) -> None:
        for screen in self._screens:
            if screen is not but:
                screen.close()

    def update(self) -> None:
        screen = self.top or self._bar
        self.is_stale |= screen.update() | screen.focus.glide()

    def notice_key(self) -> None:
        """Call it when a key or a button is used."""
        self._pointer = None  # Otherwise an idle mouse would take the focus back.
        self.is_stale |= bool(self._screens)

    def handle_mouse(self, event: pygame.Event, pointer: Position) -> bool:
        """Was it meant for a screen or the bar?"""
        self._pointer = pointer
        screen = self.top or self._bar
        if not screen.is_open:
            return False
        self.is_stale = True
        is_taken = bool(self.top or screen.focus.at(pointer))
        screen.focus.handle_mouse(event, pointer)
        is_click = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        if is_click and screen.focus.dialog and not screen.focus.dialog.collidepoint(pointer):
            screen.close()
        return is_taken

    def draw(self, surface: Surface, font_size: int, dense_size: int, header: Rect) -> None:
        top = self.top
        opaque = [index for index, screen in enumerate(self._screens) if screen.is_opaque]
        for screen in self._screens[max(opaque, default=0) :]:
            size = min(dense_size, font_size) if screen.is_dense else font_size
            screen.draw(Painter(surface, size, screen.focus))
        if self._bar.is_open and not top:
            spot = self._bar.focus.at(self._pointer) if self._pointer else None
            self._bar.focus.name = spot and spot.name
            fitting = min(header.width / _BAR_SIZE[0], header.height / _BAR_SIZE[1])
            size, room = max(min(dense_size, round(fitting)), 4), surface.subsurface(header)
            self._bar.draw(Painter(room, size, self._bar.focus))
        # Which control has the focus at first is known only once they have been drawn.
        self.is_stale = top is not None and top.focus.settle(self._pointer)
