import pytest

import octo


def doubling_macros(levels):
    macros = (f":macro m{level + 1} {{ m{level} m{level} }}" for level in range(levels))
    return f":macro m0 {{ }} {' '.join(macros)} : main m{levels}"


def doubling_by_argument(levels, innermost=""):
    macros = (f":macro m{level + 1} {{ twice m{level} }}" for level in range(levels))
    return f":macro twice F {{ F F }} :macro m0 {{ {innermost} }} {' '.join(macros)}"


TOO_MUCH = {
    "recursion": (":macro m { m } : main m", "without end"),
    "mutual recursion": (":macro a { 1 b b } :macro b { a } : main a", "without end"),
    "recursion by argument": (":macro m a { a a } : main m m", "without end"),
    "string recursion": (':stringmode s "a" { s "aa" } : main s "a"', "without end"),
    "expansion": (doubling_macros(40), "more words than the limit of 5,000,000"),
    "brackets": (": main :byte { " + "( " * 100_000, "nests deeper"),
    "braces": (": main :macro m " + "{ " * 100_000, "nests deeper"),
    "words": (": main " + "1 " * 1_000_000, "more words than the limit of 1,000,000"),
    "size": (": main #" + " " * 16 * 2**20, "larger than the limit"),
    "digits": (": main " + "9" * 10_000, "not a valid number"),
}


@pytest.mark.parametrize(("source", "cause"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_too_much_is_refused_in_a_short_report(source, cause):
    with pytest.raises(octo.AssemblyError, match=cause) as caught:
        octo.assemble(source)

    assert len(str(caught.value)) < 2000


@pytest.mark.parametrize(
    "macros",
    [
        doubling_by_argument(40) + " :macro big { m40 }",
        doubling_by_argument(400, "1") + " :macro big { m400 }",
        doubling_by_argument(40).replace("{ twice", "{ later")
        + " :macro later { twice } :macro big { m40 }",
        f':stringmode a "x" {{ }} :stringmode b "x" {{ a "{"x" * 3000}" }} '
        f':macro big {{ b "{"x" * 3000}" }}',
    ],
    ids=["arguments", "bytes", "arguments after the body", "strings"],
)
@pytest.mark.parametrize("before", ["", "idle " * 600], ids=["at once", "later"])
def test_a_huge_call_is_foreseen_and_blamed(macros, before):
    idle = ":macro idle { " + ":proto x " * 50 + "}"
    with pytest.raises(octo.AssemblyError, match="limit of 5,000,000") as caught:
        octo.assemble(f"{macros} {idle} : main {before}\nbig")

    assert [(each.line, each.notes) for each in caught.value.diagnostics] == [(2, ())]


def test_a_huge_macro_that_is_only_named_costs_nothing():
    source = doubling_by_argument(40) + " :macro drop F { 7 } :macro use { drop m40 }"

    assert octo.assemble(source + " : main m14 use :macro later { m40 }").rom == b"\7"


def chain(depth):
    macros = (f":macro m{level} {{ m{level - 1} }}" for level in range(2, depth + 1))
    return f":macro m1 {{ 7 }} {' '.join(macros)} : main m{depth}"


def test_macros_nest_up_to_the_limit():
    assert octo.assemble(chain(1000)).rom == b"\7"
    with pytest.raises(octo.AssemblyError, match="deeper than the limit of 1,000"):
        octo.assemble(chain(1001))


def test_macros_can_fill_all_of_memory():
    source = ":macro cell { :byte { CALLS } } :macro row { " + "cell " * 256 + "}"

    assert octo.assemble(source + " : main" + " row" * 254).rom == bytes(range(256)) * 254


def test_long_expressions_need_no_recursion():
    assert octo.assemble(": main :pointer { " + "1 + " * 3000 + "1 }").rom == (3001).to_bytes(2)


def test_the_report_is_bounded():
    with pytest.raises(octo.AssemblyError) as caught:
        octo.assemble(": main\n" + "v0 := 300\n" * 500)

    assert len(caught.value.diagnostics) == 50
