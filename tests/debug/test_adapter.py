"""`chip8 dap`, over its pipes."""

import base64
import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GAME = """\
:include "lib/score.8o"
:alias lives v3
:monitor total 2
:macro sync {
  vf := 1  delay := vf
  loop vf := delay  if vf != 0 then again
}
: main
  lives := 3
  loop
    add-point
    sync
    if lives > 0 then
      lives -= 1
  again
"""
SCORE = """\
: total 0 0
: add-point
  i := total
  load v0
  v0 += 1
  i := total
  save v0
;
"""


class Editor:
    def __init__(self, folder, start=("-m", "chip8")):
        self.folder, self.events, self.sent = folder, [], 0
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen([sys.executable, *start, "dap"], **pipes)

    def receive(self):
        header = self.process.stdout.readline()
        assert header, self.process.stderr.read().decode()
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(int(header.split()[1])))

    def respond(self, command, **arguments):
        self.sent += 1
        request = {"seq": self.sent, "type": "request", "command": command, "arguments": arguments}
        content = json.dumps(request).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(content), content))
        self.process.stdin.flush()
        while (message := self.receive())["type"] == "event":
            self.events.append(message)
        assert (message["request_seq"], message["command"]) == (self.sent, command)
        return message

    def ask(self, command, **arguments):
        response = self.respond(command, **arguments)
        assert response["success"], response["message"]
        return response["body"]

    def event(self, name):
        while not (found := [each for each in self.events if each["event"] == name]):
            self.events.append(self.receive())
        self.events.remove(found[0])
        return found[0]["body"]

    def launch(self, source=GAME, **arguments):
        (self.folder / "game.8o").write_text(source)
        self.ask("initialize", adapterID="chip8")
        defaults = {"program": str(self.folder / "game.8o"), "window": False, "stopOnEntry": True}
        self.ask("launch", **defaults | arguments)
        self.event("initialized")
        self.ask("configurationDone")
        return self.event("stopped")

    def set_lines(self, file, *breakpoints):
        source = {"path": str(self.folder / file)}
        return self.ask("setBreakpoints", source=source, breakpoints=breakpoints)["breakpoints"]

    def lines(self):
        return [frame["line"] for frame in self.ask("stackTrace", threadId=1)["stackFrames"]]

    def move(self, *commands, **arguments):
        """The line at which each of these stops."""
        lines = []
        for command in commands:
            self.ask(command, threadId=1, **arguments)
            self.stop = self.event("stopped")
            lines.append(self.lines()[0])
        return lines

    def variables(self, scope):
        scopes = self.ask("scopes", frameId=1)["scopes"]
        (number,) = (each["variablesReference"] for each in scopes if each["name"] == scope)
        rows = self.ask("variables", variablesReference=number)["variables"]
        return {row["name"]: row["value"] for row in rows}

    def value(self, expression, context="hover"):
        return self.ask("evaluate", expression=expression, context=context)["result"]


@pytest.fixture
def editor(tmp_path, request):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/score.8o").write_text(SCORE)
    editor = Editor(tmp_path, *getattr(request, "param", ()))
    watchdog = threading.Timer(120, editor.process.kill)  # An answer that never comes is a failure.
    watchdog.start()
    with editor.process as process:
        try:
            yield editor
            process.stdin.close()  # An editor that goes away must leave nothing running.
            assert (process.wait(60), process.stderr.read()) == (0, b"")
        finally:
            watchdog.cancel()
            process.kill()


def test_stepping_by_statement_in_both_directions(editor):
    assert editor.launch()["reason"] == "entry"
    assert editor.move(*["next"] * 7) == [9, 11, 12, 13, 14, 15, 11]
    assert editor.move(*["stepBack"] * 4) == [15, 14, 13, 12]
    assert editor.move("stepIn", "stepBack", "stepBack") == [13, 12, 11]
    assert editor.move("stepIn", "next", "stepBack", "stepBack") == [3, 4, 3, 11]
    assert editor.move("stepIn", "stepOut") == [3, 12]
    assert editor.move("next", "stepBack", granularity="instruction") == [12, 12]
    assert editor.move("stepBack", "stepBack", "stepBack") == [11, 9, 8]
    assert editor.stop["reason"] == "entry"


def test_stepping_back_over_a_long_call(editor):
    editor.launch(
        ": slow loop v0 += 1 if v0 == 0 then v1 += 1 if v1 != 99 then again ;\n"
        ": main v2 := 1\nslow\nv2 := 2\nloop again"
    )
    assert editor.move("next", "next", "next", "stepBack") == [2, 3, 4, 3]
    assert editor.value("v1").startswith("0 ")


def test_breakpoints_with_conditions_forwards_and_backwards(editor):
    editor.launch()
    good, bad, late = editor.set_lines(
        "lib/score.8o",
        {"line": 5, "condition": "v0 % 3 == 2"},
        {"line": 6, "condition": "live"},
        {"line": 99},
    )
    assert [each["verified"] for each in (good, bad, late)] == [True, False, False]
    assert "did you mean 'lives'" in bad["message"]
    assert editor.move("continue", "continue", "reverseContinue") == [5, 5, 5]
    assert (editor.stop["hitBreakpointIds"], editor.lines()) == ([good["id"]], [5, 11])
    assert editor.value("v0").startswith("2 ")
    assert editor.set_lines("other.8o", {"line": 1})[0]["verified"] is False

    editor.set_lines("lib/score.8o")
    assert editor.set_lines("game.8o", {"line": 10})[0]["line"] == 11  # `loop` has no code.
    editor.set_lines("game.8o", {"line": 6})
    assert (editor.move("continue"), editor.lines()) == ([6], [6, 12])  # The macro and its call.


def test_variables_can_be_read_set_and_watched(editor):
    editor.launch()
    editor.move("next", "next", "next")
    assert editor.variables("Registers")["lives"].startswith("3 ")
    assert editor.variables("Monitors") == editor.variables("Data") == {"total": "0x01 0x00"}
    answer = editor.ask("setVariable", variablesReference=1, name="lives", value="9")
    assert answer["value"] == editor.value("lives") == "9 (0x09, 0b00001001)"
    assert not editor.respond("setVariable", variablesReference=1, name="v0", value="256")[
        "success"
    ]

    assert editor.ask("dataBreakpointInfo", name="delay", variablesReference=1)["dataId"] is None
    data = editor.ask("dataBreakpointInfo", name="total", variablesReference=2)["dataId"]
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": data, "condition": "[total] == 4"}])
    assert (editor.move("continue"), editor.stop["reason"]) == ([8], "data breakpoint")
    assert f"by {Path('lib/score.8o')}:7: save v0" in editor.value("who total", "repl")
    targets = editor.ask("completions", text="who tot", column=8)["targets"]
    assert [each["label"] for each in targets] == ["total"]


def test_memory_and_disassembly(editor):
    editor.launch()
    total = editor.ask("evaluate", expression="total", context="watch")["memoryReference"]
    editor.ask("writeMemory", memoryReference=total, offset=1, data=base64.b64encode(b"a").decode())
    answer = editor.ask("readMemory", memoryReference=total, count=2)
    assert base64.b64decode(answer["data"]) == b"\0a"
    assert editor.ask("readMemory", memoryReference="0xFFFF", count=9)["unreadableBytes"] == 8

    rows = editor.ask(
        "disassemble", memoryReference="0x204", instructionOffset=-300, instructionCount=302
    )["instructions"]
    assert (len(rows), rows[0]["presentationHint"]) == (302, "invalid")
    assert [(row["instruction"], row["line"]) for row in rows[-2:]] == [
        ("i := total", 3),
        ("load v0", 4),
    ]
    editor.ask("setInstructionBreakpoints", breakpoints=[{"instructionReference": "0x206"}])
    assert editor.move("continue") == [4]


def test_the_disassembly_shows_a_macros_call_and_not_its_body(editor):
    editor.launch(":macro twice {\nv0 += 1\nv0 += 2\n}\n: main\ntwice\nv1 := 1\ntwice")
    rows = editor.ask("disassemble", memoryReference="0x200", instructionCount=5)["instructions"]
    assert [row["line"] for row in rows] == [6, 6, 7, 8, 8]


def test_a_fault_stops_at_its_line_with_the_report(editor):
    stop = editor.launch(": main\nv0 := 1\nreturn", stopOnEntry=False)
    assert (stop["reason"], editor.lines()) == ("exception", [3])
    assert "game.8o:3:1: error: " in editor.ask("exceptionInfo", threadId=1)["description"]
    assert editor.move("stepBack") == [2]


def test_a_console_command_stops_for_the_same_reasons_as_a_button(editor):
    editor.launch(": main\nv0 := 1\nv0 := 2\nreturn")
    (breakpoint,) = editor.set_lines("game.8o", {"line": 3})
    editor.value("frame", "repl")
    assert editor.event("stopped")["hitBreakpointIds"] == [breakpoint["id"]]
    editor.value("step 2", "repl")
    assert (editor.event("stopped")["reason"], editor.lines()) == ("exception", [4])
    editor.value("set pc main", "repl")
    assert (editor.event("stopped")["reason"], editor.lines()) == ("step", [2])


def test_a_files_name_is_not_read_as_a_condition(editor):
    (editor.folder / "what if so.8o").write_text(": helper\nv0 := 1\n;")
    editor.launch(':include "what if so.8o"\n: main helper loop again')
    assert editor.set_lines("what if so.8o", {"line": 3})[0]["verified"]
    assert editor.move("restart", "continue") == [2, 3]


def test_a_running_program_takes_requests_and_pauses(editor):
    editor.launch(window=True)
    editor.ask("continue", threadId=1)
    editor.value("set v9 7", "repl")
    assert editor.ask("threads")["threads"]
    editor.move("pause")
    assert editor.stop["reason"] == "pause"
    editor.ask("continue", threadId=1)
    editor.set_lines("game.8o", {"line": 13, "condition": "v9 == 7"})
    assert editor.event("stopped")["reason"] == "breakpoint"
    editor.set_lines("game.8o")
    editor.ask("continue", threadId=1)  # The fixture then closes the pipe of a running game.


CLOSES_ITS_WINDOW = """
from chip8.cli import main
from chip8.player.window import GameWindow, pygame
GameWindow.wait = lambda window: pygame.event.post(pygame.Event(pygame.QUIT))
main()
"""


@pytest.mark.parametrize("editor", [[("-c", CLOSES_ITS_WINDOW)]], indirect=True, ids=["closing"])
def test_closing_the_window_ends_the_debugging(editor):
    (editor.folder / "game.8o").write_text(GAME)
    editor.ask("initialize", adapterID="chip8")
    editor.ask("launch", program=str(editor.folder / "game.8o"))
    editor.event("terminated")
    editor.ask("disconnect")
    assert editor.process.wait(60) == 0


def test_the_console_moves_the_editor(editor):
    editor.launch(": main\nv0 := key\nv1 := v0\nv2 := 1\nloop again")
    assert (editor.move("next"), editor.stop["reason"]) == ([2], "pause")
    assert "`tap 5`" in editor.stop["text"]
    for command, line in (("tap 5", 3), ("step", 4), ("continue", 5)):
        editor.value(command, "repl")
        editor.event("stopped")
        assert editor.lines() == [line]
    editor.value("quit", "repl")
    editor.event("terminated")


def test_restart_keeps_the_breakpoints_where_the_editor_has_them(editor):
    editor.launch()
    (editor.folder / "game.8o").write_text("# Two more\n# lines.\n" + GAME)
    (moved,) = editor.set_lines("game.8o", {"line": 16})  # The editor sends this on saving.
    assert editor.move("restart", "continue") == [10, 16]
    assert editor.stop["hitBreakpointIds"] == [moved["id"]]
    assert editor.value("points", "repl") == f"Breakpoint {moved['id']}, at game.8o:16"
    (editor.folder / "game.8o").write_text(": main v0 :=")
    editor.events.clear()
    editor.ask("restart")
    assert "game.8o:1" in editor.event("output")["output"]
    assert editor.move("continue") == [16]


def test_a_rom_shows_its_disassembly(editor):
    (editor.folder / "a.ch8").write_bytes(bytes.fromhex("6005 7001 1202"))
    editor.launch(program=str(editor.folder / "a.ch8"), args=["--platform", "cosmac"])
    editor.move("next")
    (frame,) = editor.ask("stackTrace", threadId=1)["stackFrames"]
    text = editor.ask("source", sourceReference=frame["source"]["sourceReference"])["content"]
    assert "v0 += 1" in text.splitlines()[frame["line"] - 1]


def test_bad_requests_are_refused_and_the_adapter_carries_on(editor):
    game = editor.folder / "game.8o"
    game.write_text(": main v0 :=")
    editor.ask("initialize", adapterID="chip8")
    for command, arguments, message in [
        ("stackTrace", {}, "no program is running"),
        ("fly", {}, "there is no request 'fly'"),
        ("launch", {}, 'needs a "program"'),
        ("launch", {"program": "nowhere.8o"}, "nowhere.8o"),
        ("launch", {"program": str(game)}, "game.8o:1:"),
        ("launch", {"program": str(game), "args": ["--help"]}, "--help"),
    ]:
        assert message in editor.respond(command, **arguments)["message"]
    assert not editor.events  # So the editor has yet to send its breakpoints.
    editor.launch()
    assert "bad arguments" in editor.respond("setBreakpoints", source=5)["message"]
    assert editor.move("next") == [9]


def test_input_that_is_no_message_is_an_error():
    command = [sys.executable, "-m", "chip8", "dap"]
    result = subprocess.run(command, input=b"Content-Length: 2\r\n\r\nno", capture_output=True)
    assert (result.returncode, b"not a debug adapter's message" in result.stderr) == (1, True)


@pytest.mark.skipif(
    not (
        shutil.which("node") and (ROOT / "node_modules/@vscode/debugadapter-testsupport").exists()
    ),
    reason="needs Node, and `npm ci`",
)
def test_with_the_client_of_vs_code(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/score.8o").write_text(SCORE)
    (tmp_path / "game.8o").write_text(GAME)
    script = Path(__file__).with_name("adapter_client.mjs")
    subprocess.run(["node", script, sys.executable, tmp_path], check=True, timeout=120)
