"""The programs in the language reference, the page on projects and the tutorial."""

import re
from pathlib import Path

import pytest

import chip8
import octo
from chip8.machine.platforms import PLATFORMS

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language="octo"):
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    found = re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", ["language", "projects", "tutorial"])
def test_examples_assemble_without_warnings(page):
    for source in blocks(page):
        assert octo.assemble(source).warnings == []


def test_the_table_of_instructions_is_true():
    text = (DOCS / "language.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([^`]+)` \| ([0-9A-FXYN ]+) \|", text, re.MULTILINE)
    assert len(rows) > 40
    operands = {"vx": "v1", "vy": "v2", "n": "3", "address": "3", "\\|=": "|="}
    for syntax, pattern in rows:
        source = " ".join(operands.get(word, word) for word in syntax.split())
        digits = re.sub("N+", lambda run: "3".zfill(len(run[0])), pattern)

        rom = octo.assemble(f": main {source}").rom

        assert rom == bytes.fromhex(digits.replace("X", "1").replace("Y", "2")), syntax


def test_the_tutorials_mistake_reads_as_shown():
    source = blocks("tutorial")[1].replace("\t\tsteer", "\t\tstear")

    with pytest.raises(octo.AssemblyError) as caught:
        octo.assemble(source, filename="catch.8o")

    assert [caught.value.render()] == blocks("tutorial", "text")


def in_colour():
    """The tutorial's last listing, with its changes made in order."""
    done, rest = [], blocks("tutorial")[-1].splitlines()
    for change in blocks("tutorial", "diff")[0].splitlines():
        mark, line = change[0], change[1:]
        if mark != "+":
            found = rest.index(line)
            done, rest = done + rest[:found], rest[found + 1 :]
        if mark != "-":
            done.append(line)
    return "\n".join(done + rest)


@pytest.mark.parametrize("platform", ["vip", "xochip"])
def test_the_tutorials_game_can_be_played_and_lost(build, platform):
    source = blocks("tutorial")[-1] if platform == "vip" else in_colour()
    sheet = {"fruit.png": (DOCS / "images/fruit.png").read_bytes()}
    program = build(source, sheet, target=PLATFORMS[platform])
    assert program.warnings == []
    machine = chip8.Machine(program.rom, platform, ipf=20, seed=1)
    paddle, ball, score = (program.aliases[name] for name in ("paddle-x", "ball-x", "score"))
    left, right = 7, 9

    for _ in range(2000):
        distance = int(machine.v[ball]) - int(machine.v[paddle]) - 3
        for key, wanted in (left, distance < -1), (right, distance > 1):
            (machine.press if wanted else machine.release)(key)
        machine.run_frames(1)
        if machine.v[score] == 5:
            break
    machine.release(right)
    machine.press(left)
    machine.run_frames(1000)

    digits = program.labels["digits"]
    assert list(machine.memory[digits : digits + 3]) == [0, 0, 5]
    assert machine.screen[13:18].any()
