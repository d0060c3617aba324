"""A game as one web page: core/ is its machine, and player/ its screen, sound and controls."""

import base64
import hashlib
import html
import json
import re
import zlib
from importlib.resources import files
from string import Template

from chip8.loading.guess.keys import bind_controls, learn_keys, lit_keys
from chip8.loading.settings import Settings
from chip8.loading.settings.about import reflowed
from chip8.web.buttons import keypad_area, lay_out
from chip8.web.platform import platform_data

__all__ = ["write_page"]

# Each comes after those that it imports.
_MODULES = (
    "core/speaker", "core/display", "core/instructions", "core/cpu",
    "player/game", "player/document", "player/saves", "player/screen",
    "player/sound", "player/keypad", "player/keyboard", "player/gamepads", "player/buttons",
    "player/touch", "player/flicker", "player/main",
)  # fmt: skip


def write_page(rom: bytes, settings: Settings) -> bytes:
    """Raises ValueError if the page could not run the program."""
    platform = settings.platform
    if settings.refusal:
        raise ValueError(settings.refusal)
    if platform.counts_cycles:
        raise ValueError(f"a web page cannot run {platform.name}, which needs the cycle-timed VIP")
    if platform.hardware.true_color:
        raise ValueError(f"a web page cannot run {platform.name}; `chip8 play` can")
    platform.check_fit(len(rom))
    learned = learn_keys(rom, platform)
    controls = bind_controls(learned, settings)
    data = {
        "rom": base64.b64encode(rom).decode(),
        "options": settings.to_options(),  # With the ROM, all that is needed to read it back.
        "platform": platform_data(platform),
        "controls": controls,
        "keypadArea": keypad_area(settings),
        "sha1s": [hashlib.sha1(rom).hexdigest(), *settings.earlier_versions],
    }
    script = _compact("".join(_without_module_syntax(_read(f"{name}.js")) for name in _MODULES))
    about = settings.about
    words = {
        "title": " ".join(settings.title.split()),
        "credit": " · ".join(filter(None, [about.title, about.author])),
        "byline": ", ".join(filter(None, [about.author and f"by {about.author}", about.year])),
        "description": about.description,
        "instructions": reflowed(about.instructions),
    }
    page = Template(_read("page.html")).substitute(
        {name: html.escape(text) for name, text in words.items()},
        **lay_out(settings, controls, lit_keys(learned, controls)),
        data=_as_script(data),
        style=_compact(_read("page.css")),
        script=base64.b64encode(zlib.compress(script.encode())).decode(),
    )
    return page.encode(errors="backslashreplace")


def _read(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def _as_script(data: object) -> str:
    """Without a `<`, no text can close the script or open a comment."""
    # Sorted, since the options' order depends on which file each came from.
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return text.replace("<", "\\u003c")


def _without_module_syntax(source: str) -> str:
    """The modules share one scope in the page, so their top-level names must all differ."""
    return re.sub(r"^import [^;]*;|^export ", "", source, flags=re.MULTILINE)


def _compact(source: str) -> str:
    """Drop indentation, and the comments that begin a line."""
    uncommented = re.sub(r"^ *(//.*|/\*(?s:.*?)\*/)", "", source, flags=re.MULTILINE)
    return "\n".join(filter(None, map(str.strip, uncommented.splitlines())))
