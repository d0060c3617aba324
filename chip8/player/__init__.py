"""The window, and the only user of pygame.

`window.GameWindow` shows any machine, with keys, sound and pacing; the debugger uses it too.
`app.Player` is `chip8 play`: it opens games, and gives each to a `runner.GameRunner`, which moves a
`playthrough.Playthrough` through time. `screens` stack up over the game, and `view` draws.
"""

import os

# These are read when pygame is imported or a window opens, so they come first.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # Or Windows blurs the pixels.
os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "chip8")
