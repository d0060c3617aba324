"""The desktop's window: opening it, its size, and putting a scene and screens in it."""

import os

import pygame
from pygame import Rect, Surface

from chip8.loading.settings import Settings
from chip8.player.view.box import Box
from chip8.player.view.focus import Position
from chip8.player.view.painter import ACCENT, Painter, icon
from chip8.player.view.scene import KEYPAD_ORDER, Scene, shape_of
from chip8.player.view.stack import ScreenStack
from chip8.player.view.stage import Layout, draw_notice, draw_scene, draw_screen
from chip8.player.view.text import get_face
from octo.errors import InputError
from octo.text import printable

_MARGIN = 16  # Beside the screen in a new window. The visual buzzer shows there.
_HINT_ROOM = 20  # Above and below it, plus one pixel of the game.

_INVISIBLE_DRIVERS = ("dummy", "offscreen", "evdev")
_SMALLEST_SIZE = (128, 64)
_READABLE_SIZE = (800, 480)  # A smaller window grows to this for the panel or a report,
_USABLE_SIZE = (640, 360)  # and to this for a screen.
_LEAST_PAGE = (30, 22)  # In ems. A screen's font shrinks rather than have less room.
_SMALLEST_FONT = 12
_CROSS = '<path d="M35 2h30v30H35zM2 35h30v30H2zm33 0h30v30H35zm33 0h30v30H68zM35 68h30v30H35z"/>'


class Canvas:
    def __init__(
        self, settings: Settings, scale: int | None, size: tuple[int, ...], fullscreen: bool
    ) -> None:
        """`scale` wins over `size`, which may be empty. Raises InputError without a display."""
        self.is_fullscreen = False
        self.chosen_size: tuple[int, int] | None = None  # Once the user has resized it.
        self._drawn: Scene | None = None
        self._drawn_size = (0, 0)
        self._layout = Layout(Box(), Box(), {})
        self._least_size = _SMALLEST_SIZE
        try:
            _start_display()
            self._own_size = _first_size(settings, scale, size)
            self._window = pygame.Window(
                _title(settings), self._own_size, resizable=True, allow_high_dpi=True
            )
            self._window.minimum_size = _SMALLEST_SIZE
            self._window.set_icon(icon(_CROSS, 64, ACCENT))
            if fullscreen:
                self.toggle_fullscreen()
            self._window.get_surface()
        except pygame.error as error:
            pygame.display.quit()
            advice = "`chip8 run` works without one"
            raise InputError(f"cannot open a window: {error}; {advice}") from None
        pygame.font.init()
        self.adapt(settings)

    def close(self) -> None:
        get_face.cache_clear()
        self._window.destroy()
        pygame.display.quit()

    def adapt(self, settings: Settings) -> None:
        self._window.title = _title(settings)
        self._settings = settings
        self._drawn = None

    def toggle_fullscreen(self) -> bool:
        try:
            if self.is_fullscreen:
                self._window.set_windowed()
            else:
                self._window.set_fullscreen(desktop=True)
        except pygame.error as error:
            raise InputError(f"cannot change to or from full screen: {error}") from None
        self.is_fullscreen = not self.is_fullscreen
        return self.is_fullscreen

    def pointer(self, position: Position) -> Position:
        """The pixel under the mouse."""
        return round(position[0] * self._density()), round(position[1] * self._density())

    def key_at(self, pointer: Position) -> int | None:
        """The key there, on a keypad beside the game or on the one that is laid over it."""
        for key, cap in self._layout.keys.items():
            if cap.collidepoint(pointer):
                return key
        return _key_in_game(pointer, self._layout.screen, self._settings)

    def draw(self, scene: Scene, screens: ScreenStack) -> None:
        has_text = bool(scene.inspection or scene.report)
        if not self.is_fullscreen and self._window.size != self._own_size:
            self.chosen_size = self._own_size = self._window.size
        self._make_room(_READABLE_SIZE if has_text else _USABLE_SIZE if screens.top else (0, 0))
        surface = self._window.get_surface()
        before = self._drawn if surface.size == self._drawn_size and not screens.is_stale else None
        if scene == before:
            return
        only_pixels_differ = before and scene == before._replace(picture=scene.picture)
        if before and only_pixels_differ and not screens.top:
            draw_screen(surface, self._layout.screen, scene, before.picture)
        else:
            painter = Painter(surface, self._font_size(surface))
            if not screens.hides_game:
                shown = scene._replace(notice=None) if screens.top else scene
                self._layout = draw_scene(painter, shown, _fineness(self._settings))
            screens.draw(surface, self._page_font_size(surface), painter.size, self._layout.header)
            if scene.notice and screens.top:
                draw_notice(painter, painter.box, scene.notice)
            has_use = screens.is_showing or scene.keypad or self._settings.keypad_rect
            pygame.mouse.set_visible(bool(has_use) or not self.is_fullscreen)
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
        return max(int(min(6 * self._density() + extent / 48, fitting)), 4)

    def _make_room(self, least: tuple[int, int]) -> None:
        """Enlarge the window, but only when the need has grown, so that the user may shrink it."""
        before, self._least_size = self._least_size, least
        if least <= before or self.is_fullscreen:
            return
        width, height = self._window.size
        least = least if width >= height else least[::-1]
        desktop = pygame.display.get_desktop_sizes()[0]
        wanted = max(width, min(least[0], desktop[0])), max(height, min(least[1], desktop[1]))
        if wanted != (width, height):
            self._window.size = self._own_size = wanted


def _start_display() -> None:
    pygame.display.init()
    driver = pygame.display.get_driver()
    asked_for = os.environ.get("SDL_VIDEODRIVER", "").lower().split(",")
    if driver in _INVISIBLE_DRIVERS and driver not in asked_for:
        raise pygame.error("there is no display")
    if driver == "x11":
        # X can show our pixels as they are. Through OpenGL they may pass a slow software renderer.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def _title(settings: Settings) -> str:
    return f"{printable(settings.title)[:200]} - CHIP-8"


def _fineness(settings: Settings) -> int:
    """How many of the game's finest pixels make one of low resolution, across or down."""
    platform = settings.platform
    return 1 if platform.largest_screen == platform.shape else 2


def _key_in_game(pointer: Position, screen: Rect, settings: Settings) -> int | None:
    if not (settings.keypad_rect and screen.collidepoint(pointer)):
        return None
    x = (pointer[0] + 0.5 - screen.left) / screen.width
    y = (pointer[1] + 0.5 - screen.top) / screen.height
    for _ in range(settings.rotation // 90):
        x, y = y, 1 - x
    left, top, width, height = settings.keypad_rect
    column = (x * settings.platform.screen_width - left) * 4 // width
    row = (y * settings.platform.screen_height - top) * 4 // height
    return KEYPAD_ORDER[int(4 * row + column)] if 0 <= row < 4 and 0 <= column < 4 else None


def _first_size(settings: Settings, scale: int | None, size: tuple[int, ...]) -> tuple[int, int]:
    (width, height), (across, down) = shape_of(settings), pygame.display.get_desktop_sizes()[0]
    if size and not scale:  # It may have been remembered on a larger desktop.
        return min(max(size[0], 1), across), min(max(size[1], 1), down)
    if scale is None:
        most = min(across * 0.85 / width, down * 0.8 / height, max(16, down / 68))
        scale = max(int(most), 2)
    if _fineness(settings) == 2:
        scale = max(scale // 2, 1) * 2  # High resolution needs half of it to be whole.
    return width * scale + 2 * _MARGIN, height * scale + 2 * (_HINT_ROOM + scale)
