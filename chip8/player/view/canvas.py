"""The desktop's window: opening it, its size, and putting a scene and screens in it."""

import os

import pygame
from pygame import Rect, Surface

from chip8.loading.settings import Settings
from chip8.player.quiet import quietly
from chip8.player.screens.stack import ScreenStack
from chip8.player.view import text
from chip8.player.view.focus import Position
from chip8.player.view.layout import Layout, arrange
from chip8.player.view.scene import Scene
from chip8.player.view.stage import draw_scene, draw_screen
from chip8.player.view.widgets import draw_notice, keypad_keys
from octo.errors import InputError
from octo.text import printable

MARGIN = 16  # Around the screen in a new window. The visual buzzer shows there.

_INVISIBLE_DRIVERS = ("dummy", "offscreen", "evdev")
_SMALLEST_SIZE = (128, 64)
_READABLE_SIZE = (800, 480)  # A smaller window grows to this for the panel or a report,
_USABLE_SIZE = (640, 360)  # and to this for a screen.
_LEAST_PAGE = (38, 22)  # In ems. A screen's font shrinks rather than have less room.
_SMALLEST_FONT = 12


class Canvas:
    def __init__(self, settings: Settings, scale: int | None, fullscreen: bool) -> None:
        """Raises InputError if there is no display."""
        _start_display()
        self._fullscreen = False
        self._drawn: Scene | None = None
        self._drawn_size = (0, 0)
        self._layout: Layout | None = None
        self._least_size = _SMALLEST_SIZE
        try:
            size = _first_size(settings, scale)
            self._window = pygame.Window(
                _title(settings), size, resizable=True, allow_high_dpi=True
            )
            self._window.minimum_size = _SMALLEST_SIZE
            self._window.set_icon(_icon())
            if fullscreen:
                self.toggle_fullscreen()
            self._window.get_surface()
        except pygame.error as error:
            pygame.display.quit()
            raise _no_display(str(error)) from None
        pygame.font.init()
        self.adapt(settings)

    def close(self) -> None:
        text.forget_fonts()
        self._window.destroy()
        pygame.display.quit()

    def adapt(self, settings: Settings) -> None:
        self._window.title = _title(settings)
        self._grid = _turned(settings.platform.largest_screen, settings)
        self.forget_drawing()

    def toggle_fullscreen(self) -> bool:
        try:
            if self._fullscreen:
                self._window.set_windowed()
            else:
                self._window.set_fullscreen(desktop=True)
        except pygame.error as error:
            raise InputError(f"cannot change to or from full screen: {error}") from None
        self._fullscreen = not self._fullscreen
        return self._fullscreen

    def pointer(self, position: Position) -> Position:
        """The pixel under the mouse."""
        return round(position[0] * self._density()), round(position[1] * self._density())

    def key_at(self, pointer: Position) -> int | None:
        """The on-screen key there."""
        keypad = self._layout and self._layout.keypad
        if not keypad:
            return None
        return next((key for key, cap in keypad_keys(keypad) if cap.collidepoint(pointer)), None)

    def forget_drawing(self) -> None:
        self._drawn = None

    def draw(self, scene: Scene, screens: ScreenStack) -> None:
        has_text = bool(scene.inspection or scene.report)
        self._make_room(_READABLE_SIZE if has_text else _USABLE_SIZE if screens.top else (0, 0))
        surface = self._window.get_surface()
        before = self._drawn if surface.size == self._drawn_size and not screens.is_stale else None
        if scene == before:
            return
        covered = scene.notice or scene.status or scene.filming or has_text or screens.top
        only_pixels_differ = before and scene == before._replace(pixels=scene.pixels)
        fonts = text.fonts_of_size(self._font_size(surface))
        if self._layout and only_pixels_differ and not covered:
            draw_screen(surface, self._layout, scene, fonts.size)
        else:
            grid = max(self._grid, scene.size)  # A loaded state may bring another platform.
            self._layout = arrange(surface.get_rect(), scene, grid, fonts)
            if not screens.hides_game:
                draw_scene(surface, self._layout, scene, fonts)
            screens.draw(surface, self._page_font_size(surface))
            if scene.notice:
                place = surface.get_rect() if screens.top else self._layout.stage
                draw_notice(surface, place, scene.notice, fonts)
            pygame.mouse.set_visible(
                bool(screens.top or self._layout.keypad or not self._fullscreen)
            )
        self._drawn, self._drawn_size = scene, surface.size
        self._window.flip()

    def _density(self) -> float:
        """Pixels for each of the desktop's points: 2 on a Retina display."""
        return self._window.get_surface().width / self._window.size[0]

    def _font_size(self, surface: Surface) -> int:
        density = self._density()
        extent = min(max(surface.size) / 1.9, min(surface.size)) / density
        return round(max(7 + extent / 80, _SMALLEST_FONT) * density)

    def _page_font_size(self, surface: Surface) -> int:
        extent = min(max(surface.size) / 1.8, min(surface.size))
        fitting = min(surface.width / _LEAST_PAGE[0], surface.height / _LEAST_PAGE[1])
        return max(int(min(7.5 * self._density() + extent / 62, fitting)), 4)

    def _make_room(self, least: tuple[int, int]) -> None:
        """Only when more is needed than before, so that the user may shrink it again."""
        before, self._least_size = self._least_size, least
        if least <= before or self._fullscreen:
            return
        width, height = self._window.size
        least = least if width >= height else least[::-1]
        desktop = pygame.display.get_desktop_sizes()[0]
        wanted = max(width, min(least[0], desktop[0])), max(height, min(least[1], desktop[1]))
        if wanted != (width, height):
            self._window.size = wanted


def _start_display() -> None:
    try:
        with quietly():
            pygame.display.init()
    except pygame.error as error:
        raise _no_display(str(error)) from None
    driver = pygame.display.get_driver()
    asked_for = os.environ.get("SDL_VIDEODRIVER", "").lower().split(",")
    if driver in _INVISIBLE_DRIVERS and driver not in asked_for:
        pygame.display.quit()
        raise _no_display("there is no display")
    if driver == "x11":
        # X can show our pixels as they are. Through OpenGL they may pass a slow software renderer.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def _no_display(cause: str) -> InputError:
    return InputError(f"cannot open a window: {cause}; `chip8 run` works without one")


def _title(settings: Settings) -> str:
    return f"{printable(settings.title)[:200]} - CHIP-8"


def _turned(size: tuple[int, int], settings: Settings) -> tuple[int, int]:
    return size[::-1] if settings.rotation % 180 else size


def _first_size(settings: Settings, scale: int | None) -> tuple[int, int]:
    platform = settings.platform
    width, height = _turned((platform.screen_width, platform.screen_height), settings)
    if scale is None:
        across, down = pygame.display.get_desktop_sizes()[0]
        most = min(across * 0.85 / width, down * 0.8 / height, max(16, down / 68))
        scale = max(int(most), 2)
    if platform.largest_screen[0] > platform.screen_width:
        scale = max(scale // 2, 1) * 2  # High resolution needs half of it to be whole.
    return width * scale + 2 * MARGIN, height * scale + 2 * MARGIN


def _icon() -> Surface:
    """A cross of lights."""
    icon = Surface((64, 64))
    icon.fill(text.PANEL)
    for index in range(9):
        row, column = divmod(index, 3)
        color = text.ACCENT if 1 in (row, column) else text.RAISED
        icon.fill(color, Rect(4 + column * 20, 4 + row * 20, 16, 16))
    return icon
