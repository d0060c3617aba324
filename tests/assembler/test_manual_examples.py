"""The programs in the language reference, and in the pages on projects and on the kit."""

import re
from pathlib import Path

import pytest

import octo

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    found = re.findall("```octo\n(.*?)```", text, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", ["language", "projects", "kit"])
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
