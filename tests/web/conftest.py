import json
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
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


@pytest.fixture(scope="session")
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
        self.page = context.new_page()
        self.page.add_init_script(MANUAL_CLOCK)
        self.errors, self.requests, self.is_touching = [], [], False
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.devtools = context.new_cdp_session(self.page)

    @property
    def frame(self):
        """The one that holds the game."""
        return self.page.frames[-1]

    def open(self, address):
        """The page unpacks its script after it has loaded."""
        self.page.goto(address)
        self.frame.wait_for_function("document.querySelector('canvas').style.width", polling=10)
        self.wait()

    def wait(self, frames=10):
        self.frame.evaluate(f"refresh({frames})")

    def machine(self, expression):
        return self.frame.evaluate(f"player.machine.{expression}")

    def message(self):
        self.wait(1)
        return self.frame.text_content("#message")

    def click(self, selector, **how):
        self.page.mouse.click(*self.place(selector), **how)

    def restart(self, choice="#again"):
        self.click("#restart")
        self.click(choice)
        self.wait()

    def keys_down(self):
        self.wait()
        keys = self.machine("keys")
        return {key for key in range(16) if keys >> key & 1}

    def place(self, selector, across=0.5, down=0.5):
        box = self.frame.locator(selector).first.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def touch(self, kind, *places):
        """`places` are those of all the fingers that are down, or for touchEnd, that are lifted."""
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.is_touching = bool(places)

    def let_go(self):
        if self.is_touching:
            self.touch("touchCancel")
        for key in ("ArrowLeft", "Space"):  # Or the next press of one would count as a repeat.
            self.page.keyboard.up(key)

    def pixel(self, x, y):
        context = "document.querySelector('canvas').getContext('2d')"
        return tuple(self.page.evaluate(f"[...{context}.getImageData({x}, {y}, 1, 1).data]")[:3])

    def texts(self, selector):
        return "".join(self.frame.locator(f"{selector} >> visible=true").all_text_contents())

    def layout(self):
        script = """[...document.querySelectorAll("canvas, [data-key]")].map(
            (part) => JSON.stringify([part.getBoundingClientRect(), part.textContent]))"""
        return self.frame.evaluate(script)


@pytest.fixture
def export(cli):
    """Export a bundled game or some code, with options. Gives the page's address."""

    def export_page(game, name="game", **options):
        if " " in game:
            Path(f"{name}.8o").write_text(f": main {game}")
            Path(f"{name}.json").write_text(json.dumps({"platform": "xochip"} | options))
            game = f"{name}.8o"
        assert cli("asm", game, "-o", "index.html").exit_code == 0
        return Path("index.html").absolute().as_uri()

    return export_page


def arrive(browser, phone):
    size = {"width": 390, "height": 750} if phone else {"width": 700, "height": 400}
    return Visitor(browser.new_context(viewport=size, has_touch=phone, is_mobile=phone))


@pytest.fixture
def new_visitor(browser):
    """For a test that changes the browser before the page opens, or leaves the page."""
    visitors = []
    yield lambda phone=False: visitors.append(arrive(browser, phone)) or visitors[-1]
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.errors == []


@pytest.fixture(scope="session")
def regular_visitor(browser):
    """One at a desk and one with a phone serve most tests, since a new tab is slow to start."""
    return cache(partial(arrive, browser))


@pytest.fixture
def visit(regular_visitor, export):
    """Export a game, and open the page from its file."""
    visitors = []

    def open_page(game, *, phone=False, **options):
        visitors.append(visitor := regular_visitor(phone))
        visitor.errors.clear()
        visitor.requests.clear()
        visitor.open(export(game, **options))
        return visitor

    yield open_page
    for visitor in visitors:
        visitor.let_go()
        visitor.page.evaluate("localStorage.clear()")
        assert visitor.errors == []


@pytest.fixture
def port(tmp_path):
    """Of a server for the test's folder."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port
        server.shutdown()
