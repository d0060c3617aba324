import hashlib
import json
import re
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

ROM = bytes.fromhex("1200")
SAMPLE = Path(__file__).parent.parent / "samples" / "database-v1.json"


def programs(**entry):
    return json.dumps([{"title": "Spin", "roms": {hashlib.sha1(ROM).hexdigest(): entry}}]).encode()


GOOD = programs(
    platforms=["unheardOf", "originalChip8", "xochip"],
    tickrate=9,
    fontStyle="akouz1",
    screenRotation=270,
    keys={"up": 2, "player2Up": 18},
    colors={"pixels": ["#010203", "#040506"], "buzzer": "#070809"},
)


@pytest.fixture
def rows(cli):
    Path("a.ch8").write_bytes(ROM)
    return lambda: {re.sub(" +", " ", line) for line in cli("info", "a.ch8").output.splitlines()}


@pytest.fixture
def update(cli, monkeypatch):
    """Run `chip8 database update` against a loopback server that gives one reply."""
    monkeypatch.setenv("no_proxy", "*")

    def serve(body, status=200, length=None):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response_only(status)
                self.send_header("Content-Length", str(length or len(body)))
                self.end_headers()
                self.wfile.write(body)

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            Thread(target=server.handle_request, daemon=True).start()
            return cli("database", "update", "--url", f"http://127.0.0.1:{server.server_port}/")

    return serve


def import_programs(cli, data):
    Path("clone/database").mkdir(parents=True, exist_ok=True)
    Path("clone/database/programs.json").write_bytes(data)
    return cli("database", "import", "clone")


EXPECTED = {
    "title Spin",
    "platform vip database",
    "ipf 9 database",
    "rotation 270 database",
    "key up 2 database",
    "color fill #040506 database",
    "color buzz #070809 database",
}


def test_update_stores_what_it_downloads(update, rows, cli):
    assert "No database" in cli("database").stdout
    assert update(GOOD).exit_code == 0
    assert rows() >= EXPECTED
    assert not any("guessed" in row for row in rows())


def test_version_1_still_opens(rows, data_folder):
    shutil.copy(SAMPLE, data_folder / "database.json")
    assert rows() >= EXPECTED - {"platform vip database"} | {"platform megachip database"}


@pytest.mark.parametrize(
    "reply",
    [
        {"body": GOOD[:40], "length": len(GOOD)},
        {"body": b"", "status": 500},
        {"body": b"<html>Please sign in</html>"},
        {"body": b"[]"},
        {"body": b'[{"title": 1, "roms": {"not a hash": {}}}]'},
        {"body": programs(colors={"pixels": {"0": "#000"}})},
        {"body": b'{"message": "rate limit"}'},
        {"body": programs(tickrate="many")},
        {"body": programs(colors=7)},
    ],
)
def test_a_broken_reply_keeps_the_old_copy(update, rows, cli, reply):
    import_programs(cli, GOOD)
    result = update(**reply)
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("error: http://127.0.0.1")
    assert rows() >= EXPECTED


def test_quirky_platforms_outrank_the_list(cli, rows):
    quirks = {"superchip": {"shift": False, "memoryLeaveIUnchanged": False, "vblank": True}}
    import_programs(cli, programs(platforms=["xochip"], quirkyPlatforms=quirks))
    assert rows() >= {
        "platform schip database",
        "shifts_in_place no database",
        "load_store_advance x+1 database",
        "display_wait always database",
    }


def test_a_file_beside_the_rom_beats_the_database(cli, rows):
    import_programs(cli, GOOD)
    Path("a.json").write_text('{"tickrate": 5}')
    assert rows() >= {"platform vip database", "ipf 5 a.json"}


def test_a_damaged_copy_is_reported_and_does_not_stop_play(rows, data_folder):
    (data_folder / "database.json").write_text("{")
    assert any("`chip8 database update` to mend" in row for row in rows())
    assert "platform chip8 default" in rows()


def test_importing_the_wrong_folder(cli):
    result = cli("database", "import", ".")
    assert (result.exit_code, "no database/programs.json" in result.stderr) == (1, True)


def test_a_rom_that_it_knows_as_mega_chip_runs_there(cli, rows):
    import_programs(cli, programs(platforms=["megachip8"]))
    assert "platform megachip database" in rows()


@pytest.mark.parametrize(
    ("platform", "quirks", "advance"),
    [
        ("chip48", {"memoryLeaveIUnchanged": False}, "x"),
        ("chip48", {"memoryIncrementByX": False}, "x+1"),
        ("superchip", {"memoryIncrementByX": False}, "0"),
        ("superchip", {"memoryLeaveIUnchanged": False, "memoryIncrementByX": True}, "x"),
    ],
)
def test_memory_quirks_change_the_platforms_own(cli, rows, platform, quirks, advance):
    import_programs(cli, programs(quirkyPlatforms={platform: quirks}))
    assert f"load_store_advance {advance} database" in rows()


def test_the_start_address_counts(cli, rows):
    import_programs(cli, programs(platforms=["originalChip8"], startAddress=0x600))
    assert "origin 0x600 database" in rows()


def test_an_entry_that_cannot_be_used_is_skipped(cli, rows):
    bad = [{"title": "Still", "roms": {"0" * 40: {"tickrate": 0}}}, {"roms": 7}]
    result = import_programs(cli, json.dumps(bad + json.loads(GOOD)).encode())
    assert (result.stderr.count("warning: skipped"), "stored 1 ROM" in result.stderr) == (2, True)
    assert rows() >= EXPECTED
