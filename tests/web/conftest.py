import json
import shutil
from pathlib import Path

import pytest

# The test, and not the monitor, says when time passes. So no test waits, and none is a race.
MANUAL_CLOCK = """
    let now = 0, waiting = [];
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.refresh = (times, hertz = 60) => {
        while (times--) {
            now += 1000 / hertz;
            for (const callback of waiting.splice(0)) callback(now);
        }
    };
    performance.now = () => now;
"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


class Visitor:
    """Someone with an exported page open."""

    def __init__(self, context):
        context.add_init_script(MANUAL_CLOCK)
        self.page = context.new_page()
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.devtools = context.new_cdp_session(self.page)

    def open(self, address):
        """The page unpacks its script after it has loaded. It may be in a frame."""
        self.page.goto(address)
        self.page.frames[-1].wait_for_function("'player' in window", polling=10)

    def wait(self, frames=10):
        self.page.evaluate(f"refresh({frames})")

    def machine(self, expression):
        return self.page.evaluate(f"player.machine.{expression}")

    def keys_down(self):
        self.wait()
        keys = self.machine("keys")
        return {key for key in range(16) if keys >> key & 1}

    def place(self, selector, across=0.5, down=0.5):
        box = self.page.locator(selector).bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def touch(self, kind, *places):
        """`places` are those of all the fingers that are down afterwards."""
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def pixel(self, x, y):
        script = f"[...player.screen.context.getImageData({x}, {y}, 1, 1).data]"
        return tuple(self.page.evaluate(script)[:3])

    def buttons(self):
        return self.page.locator(".controls div").all_text_contents()


@pytest.fixture
def visit(browser, cli):
    """Export a bundled game or some code, with options, and open the page from its file."""
    visitors = []

    def open_page(game, *, phone=False, **options):
        if " " in game:
            Path("game.8o").write_text(f": main {game}")
            Path("game.json").write_text(json.dumps({"platform": "xochip"} | options))
            game = "game.8o"
        assert cli("asm", game, "-o", "index.html").exit_code == 0
        size = {"width": 390, "height": 750} if phone else {"width": 700, "height": 400}
        visitors.append(
            Visitor(browser.new_context(viewport=size, has_touch=phone, is_mobile=phone))
        )
        visitors[-1].open(Path("index.html").absolute().as_uri())
        visitors[-1].wait()
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.errors == []
