"""Maps from CSV files."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import octo


@pytest.fixture
def read(tmp_path):
    def read(content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "level.csv").write_bytes(data)
        main = ': main v0 := level-width v1 := level-height loop again\n:include "level.csv"'
        (tmp_path / "main.8o").write_text(main, encoding="utf-8")
        program = octo.assemble_file(tmp_path / "main.8o")
        assert octo.assemble(program.standalone_source, preprocess=False).rom == program.rom
        assert program.constants["level-cells"] == len(program.rom) - 6
        return program.rom[1], program.rom[3], list(program.rom[6:])

    return read


@pytest.mark.parametrize(
    "content",
    [
        "0,1,-1\n-1,-1,-1\n7,-1,200\n",
        "0,1,-1,\n-1,-1,-1,\n7,-1,200",
        "0,1,\r\n,,\r\n7,,200\r\n",
        "\ufeffsep=;\n0;1;;;\n;;;;\n7;;200;;\n;;;;\n",
        '"0","1",""\n\n"","",""\n\n"7","","200"\n',
        "0, 1, -1\r-1, -1, -1\r7, -1, 200\r",
        "0,0;1,0;\n;;\n7,00;;200,0\n",
        "0\t1\t\r\n\t\t\r\n7\t\t200\r\n".encode("utf-16"),
    ],
)
def test_a_map_reads_alike_however_it_was_saved(read, content):
    assert read(content) == (3, 3, [0, 1, 255, 255, 255, 255, 7, 255, 200])


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.data(), st.integers(1, 9), st.sampled_from(",;\t"))
def test_any_map_comes_back(read, data, width, separator):
    row = st.lists(st.integers(-1, 254), min_size=width, max_size=width)
    rows = data.draw(st.lists(row, min_size=1, max_size=9))

    result = read("".join(separator.join(map(str, row)) + "\n" for row in rows))

    assert result == (width, len(rows), [tile % 256 for row in rows for tile in row])


@pytest.mark.parametrize(
    ("content", "place", "message"),
    [
        ("1,2\n3,wall\n", (2, 3), "'wall' is not a tile's number"),
        ("1,2\n3,256\n", (2, 3), "from 0 to 255"),
        ("1,2\n3,1.5\n", (2, 3), "'1.5' is not"),
        ("1,-2147483645\n", (1, 3), "flipped or rotated"),
        ("1,2,3\n4,5\n6,7,8\n", (2, 3), "ends after cell 2, but the map is 3 cells wide"),
        (",,\n", (1, 1), "no tiles"),
        ("0," * 70_000, (1, 1), "limit of 65,536"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_in_a_map_has_its_own_place(read, content, place, message):
    with pytest.raises(octo.AssemblyError) as caught:
        read(content)

    error = caught.value.diagnostics[0]
    assert (error.file[-9:], error.line, error.column) == ("level.csv", *place)
    assert message in error.message
