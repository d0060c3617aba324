"""Each source in rejected/ and warned/ has a twin, ending in .err, with the whole report."""

import pickle
from pathlib import Path

import pytest

import octo
from chip8.machine.platforms import PLATFORMS
from octo.errors import InputError

REJECTED = sorted((Path(__file__).parent / "rejected").glob("*.8o"))
WARNED = sorted((Path(__file__).parent / "warned").glob("*.8o"))
assert REJECTED
assert WARNED


def error_of(source, **options):
    with pytest.raises(octo.AssemblyError) as caught:
        octo.assemble(source, **options)
    return caught.value


@pytest.mark.parametrize("case", REJECTED, ids=lambda case: case.stem)
def test_mistake_is_explained(case):
    error = error_of(case.read_text(encoding="utf-8"), filename=case.name)

    assert error.render() == case.with_suffix(".err").read_text(encoding="utf-8")


@pytest.mark.parametrize("case", WARNED, ids=lambda case: case.stem)
def test_trap_is_explained(case):
    program = octo.assemble(case.read_text(encoding="utf-8"), filename=case.name)

    report = "".join(warning.render() for warning in program.warnings)
    assert report == case.with_suffix(".err").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "source",
    [
        ": helper ; :const ALSO helper : main ALSO",
        ":const K 5 : main :call K :byte K",
        ": main if v0 key then i := long main",
        ": main if v0 key then if v1 key then clear",
        ":macro one { clear } : main if v0 key then one one",
        ":macro guarded { if v0 key then clear return } : main guarded",
        ":macro test { if v0 key then } : main test clear clear",
    ],
)
def test_sound_code_gets_no_warning(source):
    assert octo.assemble(source).warnings == []


def test_error_survives_pickling():
    error = error_of(": main\n: main\n")

    copy = pickle.loads(pickle.dumps(error))

    assert isinstance(copy, InputError)
    assert (copy.diagnostics, str(copy)) == (error.diagnostics, str(error))


def test_colour_is_only_added_on_request():
    error = error_of(": main 256")

    assert "\x1b[1;31merror:" in error.render(color=True)
    assert "\x1b" not in error.render()


def test_a_source_cannot_steer_the_terminal():
    report = error_of(f': main # {"long enough " * 20}\n:assert "\x1b[2J\\n" {{ 0 }}').render()

    assert "assertion failed: \ufffd[2J\\n\n" in report
    assert "\x1b" not in report


def test_a_very_long_line_is_cut_around_the_caret():
    report = error_of(": main " + "1 " * 5000 + "256 " + "2 " * 5000).render()

    _, line, carets = report.splitlines()
    assert len(line) < 150
    assert line[carets.index("^") :].startswith("256")


@pytest.mark.parametrize(
    ("statement", "lacking", "having"),
    [
        ("hires", "chip48", "schip10"),
        ("sprite v0 v1 0", "vip", "schip"),
        ("scroll-left", "schip10", "schip11"),
        ("saveflags v8", "schip11", "schip"),
        ("i := long main", "schip", "xochip"),
        ("save v0 - v1", "chip8", "xochip"),
        (":org 0xEA0 1", "vip", "chip8"),
        (":org 0xFFF 1", "schip", "chip8"),
    ],
)
def test_target_rejects_what_it_lacks_at_its_line(statement, lacking, having):
    source = f": main\n0x00 0xFF\n{statement}\n"

    (error,) = error_of(source, target=PLATFORMS[lacking]).diagnostics

    assert error.line == 3
    assert lacking in error.message
    assert octo.assemble(source, target=PLATFORMS[having]).rom == octo.assemble(source).rom


def test_a_rom_may_fill_its_target_exactly():
    assert len(octo.assemble(": main :org 0xE9F 1", target=PLATFORMS["vip"]).rom) == 3232


@pytest.mark.parametrize(
    "source",
    [
        ":byte { exp log 5 }",
        ":byte { 216 pow 1 / 3 }",
        ":byte { floor ( log 1000 ) / log 10 }",
        ":byte { 5 == exp log 5 }",
        ":calc HALF { sin PI / 6 } :const ALSO HALF :byte { 16 * ALSO }",
    ],
)
def test_a_last_digit_that_decides_a_byte_is_warned_of(source):
    (warning,) = octo.assemble(f": main {source}").warnings

    assert "a last digit decides" in warning.message


@pytest.mark.parametrize(
    "expression",
    [
        "2 pow 7",
        "16 pow 0.5",
        "56 + 16 * cos PI",
        "128 + 127 * sin 2 * PI",
        "100 * sin 1",
        "floor 0.5 + exp log 5",
        "49 * 1 / 49",
    ],
)
def test_a_result_that_all_libraries_agree_on_gets_no_warning(expression):
    assert octo.assemble(f": main :calc A {{ {expression} }} :byte {{ A }}").warnings == []


def test_more_planes_need_a_platform_that_has_them():
    assert "only xochip16" in str(error_of(": main plane 4", target=PLATFORMS["xochip"]))
    assert octo.assemble(": main plane 15", target=PLATFORMS["xochip16"]).rom.hex() == "ff01"
    assert octo.assemble(": main plane 4", plane_count=4).rom.hex() == "f401"


@pytest.mark.parametrize(("platform", "rom"), [("chip8x", "1300"), ("eti660", "1600")])
def test_a_target_gives_its_origin(platform, rom):
    assert octo.assemble(": main jump main", target=PLATFORMS[platform]).rom.hex() == rom


def test_chip8x_has_no_computed_jump():
    assert "sets colours" in str(error_of(": main jump0 main", target=PLATFORMS["chip8x"]))


def test_arguments_of_the_wrong_kind_name_the_remedy():
    with pytest.raises(TypeError, match=r"Platform.named\('vip'\)"):
        octo.assemble(": main", target="vip")
    with pytest.raises(TypeError, match="not bytes; decode it"):
        octo.assemble(b": main")


@pytest.mark.parametrize("padding", ["\n" * 3000, "#" * 3000 + "\n", " " * 1024, "\n" * 1018])
def test_places_are_right_after_any_amount_of_text(padding):
    (error,) = error_of(f": main{padding}256").diagnostics

    lines = f": main{padding}".split("\n")
    assert (error.line, error.column) == (len(lines), len(lines[-1]) + 1)
