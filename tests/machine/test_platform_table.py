import re
from dataclasses import asdict
from pathlib import Path

from chip8.machine.platforms import MAINLINE_PLATFORMS

PAGE = Path(__file__).parents[2] / "docs" / "platforms.md"


def test_the_documented_table_is_the_one_in_use():
    table = PAGE.read_text(encoding="utf-8").split("## The table")[1].split("\n## ")[0]
    header, _, *rows = (
        re.findall(r"\| ?`?([^|`]*)`? ?", line) for line in table.strip().split("\n")
    )
    documented = {
        name.strip(): {row[0]: row[column].strip() for row in rows}
        for column, name in enumerate(header[1:-2], 1)
    }
    words = {"True": "yes", "False": "no"}
    assert documented == {
        name: {
            field: words.get(str(value), str(value))
            for field, value in asdict(platform).items()
            if field != "name"
        }
        for name, platform in MAINLINE_PLATFORMS.items()
    }
