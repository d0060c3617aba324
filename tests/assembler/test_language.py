"""Small programs that each pin one rule, with the bytes or the error line that Octo gives."""

import json
from pathlib import Path

import pytest

import octo

CASES = json.loads((Path(__file__).parent / "language.json").read_text(encoding="utf-8"))
ACCEPTED = [case for case in CASES if "hex" in case]
REJECTED = [case for case in CASES if "error_line" in case]
assert len(ACCEPTED) + len(REJECTED) == len(CASES)


@pytest.mark.parametrize("case", ACCEPTED, ids=lambda case: case["name"])
def test_bytes_are_octos(case):
    assert octo.assemble(case["source"]).rom.hex() == case["hex"]


@pytest.mark.parametrize("case", REJECTED, ids=lambda case: case["name"])
def test_first_error_is_on_octos_line(case):
    with pytest.raises(octo.AssemblyError) as caught:
        octo.assemble(case["source"])

    assert case["error_line"] in (None, caught.value.diagnostics[0].line)


def test_names_that_javascript_objects_have_are_free():
    assert octo.assemble(": main : constructor : toString jump toString").rom.hex() == "1200"


@pytest.mark.parametrize(
    ("source", "rom"),
    [
        (":macro m { R += 1 } :alias R v1 : main m m :alias R v2 m", "710171017201"),
        (":macro m { :byte { N } } :calc N { 1 } : main m m :calc N { 2 } m", "010102"),
        (":macro m { :byte { HERE } } : main m m m", "000102"),
        (":macro m { save v1 } : main m m - v2 m", "f1555122f155"),
        (":macro m A { 1 A } : main m clear m 2", "0100e00102"),
        (":macro m { a } : main m m :macro a { 7 } m :next a 0", "22062206" + "0700"),
    ],
)
def test_a_macro_is_read_by_what_holds_at_each_call(source, rom):
    assert octo.assemble(source).rom.hex() == rom
