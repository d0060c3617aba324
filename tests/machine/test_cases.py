"""The cases in cases/*.toml, on the Python core and on the web page's.

A case has `code` in Octo, which is followed by an endless loop, by its `data`, and by the label
`solid` with bytes of 0xFF. It may name a `platform`, set `quirks` and `frames`, and flip `keys`.
It has one `expect`, or a `field` of the platform and an expectation for each value in `when`.

An expectation holds any of cores.state_of's names. Registers are `v0` to `vf`, `memory` is an
address and the bytes there, and `lit` lists boxes as x, y, width, height and perhaps a colour.
"""

import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from cores import Job, needs_node, on_javascript, on_python

import chip8
import octo
from chip8.loading.settings.options import quirk_fields


def read_cases():
    for file in sorted((Path(__file__).parent / "cases").glob("*.toml")):
        for name, case in tomllib.loads(file.read_text(encoding="utf-8")).items():
            if "field" not in case:
                yield name, (case, {}, case["expect"])
                continue
            for value, expected in case["when"].items():
                yield f"{name}: {value}", (case, quirk_fields(case["field"], value), expected)


CASES = dict(read_cases())
assert CASES, "no cases found"


def job_for(name):
    case, varied, _ = CASES[name]
    platform = chip8.Platform.named(case.get("platform", "xochip"))
    platform = replace(platform, **{"ipf": 200} | case.get("quirks", {}) | varied)
    source = f": main {case['code']} loop again {case.get('data', '')} : solid {'0xFF ' * 64}"
    rom = octo.assemble(source, origin=platform.origin, plane_count=4).rom
    return Job(rom, platform, case.get("frames", 8), keys=case.get("keys", ()))


def check(name, outcome):
    expected = {"fault": False} | CASES[name][2]
    state = outcome.frames[-1]
    state |= {f"v{register:x}": value for register, value in enumerate(state["v"])}
    if "memory" in expected:
        address, *values = expected["memory"]
        state["memory"] = [address, *(outcome.memory * 2)[address : address + len(values)]]
    if "lit" in expected:
        picture = np.zeros(state["size"][::-1], np.uint8)
        for x, y, width, height, *color in expected.pop("lit"):
            picture[y : y + height, x : x + width] = color or 1
        assert outcome.screen == picture.tobytes()
    assert {key: state[key] for key in expected} == expected


@pytest.mark.parametrize("name", CASES)
def test_python(name):
    check(name, on_python(job_for(name)))


@pytest.fixture(scope="module")
def javascript_outcomes():
    return dict(zip(CASES, on_javascript(map(job_for, CASES)), strict=True))


@needs_node
@pytest.mark.parametrize("name", CASES)
def test_javascript(name, javascript_outcomes):
    check(name, javascript_outcomes[name])
