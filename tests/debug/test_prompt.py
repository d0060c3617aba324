"""The prompt on a terminal, and beside a window."""

import os
import select
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from chip8.cli.debug.terminal import Prompt
from chip8.player.window import GameWindow

import pygame  # isort: skip

SOURCE = ": main loop v0 := key\nv1 += 1\n: answered v2 += 1 again"
CHIP8 = [sys.executable, "-m", "chip8"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal and signals")


@pytest.fixture
def window_events(monkeypatch):
    """Events to post: one at each poll of the window while the program waits for a key."""
    events, show = [], GameWindow.show

    def show_and_post(window, machine, *arguments, **options):
        show(window, machine, *arguments, **options)
        if events and machine.waiting:
            pygame.event.post(events.pop(0))

    monkeypatch.setattr(GameWindow, "show", show_and_post)
    return events


def key(letter):
    codes = {"key": ord(letter), "scancode": getattr(pygame, f"KSCAN_{letter.upper()}"), "mod": 0}
    return [pygame.Event(kind, codes) for kind in (pygame.KEYDOWN, pygame.KEYUP)]


def test_keys_in_the_window_reach_the_program_and_its_history(tool, window_events):
    window_events += key("w")
    output = tool("debug", SOURCE, stdin="b answered\nc\nback 2\nstep 3\np v0\np v1").output
    assert "v0 = 5 " in output
    assert "v1 = 1 " in output


def test_i_interrupts(tool, window_events):
    window_events += key("i")
    assert "Interrupted.\ngame.8o:1" in tool("debug", SOURCE, stdin="c").output


def test_the_prompt_outlives_the_window(tool, window_events):
    window_events.append(pygame.Event(pygame.QUIT))
    output = tool("debug", SOURCE, stdin="c\ntap 7\nc\np v0").output
    assert "The window is closed" in output
    assert "v0 = 7 " in output


def test_the_window_answers_a_wait_and_steps_while_the_prompt_is_silent(
    tool, window_events, monkeypatch
):
    window_events += key("w")
    lines, stepped, show = ["step", "wait", None], threading.Event(), GameWindow.show

    def show_and_step(window, machine, *arguments, **options):
        show(window, machine, *arguments, **options)
        if machine.v[1]:
            stepped.set()
        elif machine.v[0]:
            for event in key("o"):
                pygame.event.post(event)

    def read(_):
        if (line := lines.pop(0)) == "wait":
            return "p v0" if stepped.wait(60) else None
        return line

    monkeypatch.setattr(GameWindow, "show", show_and_step)
    monkeypatch.setattr(Prompt, "read", read)
    output = tool("debug", SOURCE).output
    assert "^\n(chip8) step\ngame.8o:3, answered" in output
    assert "v0 = 5 " in output


def read_until(descriptor, ending):
    text = b""
    while ending not in text:
        assert select.select([descriptor], [], [], 60)[0], text
        text += os.read(descriptor, 4096)
    return text.decode()


@posix_only
@pytest.mark.parametrize("has_readline", [True, False])
def test_a_terminal(tmp_path, has_readline):
    pytest.importorskip("readline")
    Path(tmp_path, "game.8o").write_text(": main loop v1 += 1\n: spinning v2 += 1 again")
    hide = "" if has_readline else "import sys; sys.modules['readline'] = None; "
    start = f"{hide}from chip8.cli import main; main()"
    ours, theirs = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", start, "debug", "game.8o", "--headless"],
        cwd=tmp_path, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "dumb"},
    ) as process:  # fmt: skip
        try:
            read_until(ours, b"(chip8) ")
            os.write(ours, b"bre\tspin\t\n" if has_readline else b"break spinning\n")
            read_until(ours, b"Breakpoint 1, spinning at game.8o:2\r\n(chip8) ")
            for line in (b"c\n", b"\n"):  # The empty line repeats.
                os.write(ours, line)
                read_until(ours, b"^\r\n(chip8) ")
            os.write(ours, b"p v1\n")
            assert "v1 = 2 " in read_until(ours, b")\r\n(chip8) ")
            os.write(ours, b"quit\n")
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@posix_only
def test_ctrl_c_while_a_pipe_is_silent(tmp_path):
    Path(tmp_path, "game.8o").write_text(SOURCE)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*CHIP8, "debug", "game.8o"], cwd=tmp_path, **pipes) as process:
        try:
            read_until(process.stdout.fileno(), b"^\n")
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
