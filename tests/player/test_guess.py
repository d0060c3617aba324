"""A guess that proves too small in the window."""

from pathlib import Path

# Counts frames in v4 until a key is down. A computed jump then hides the rest from the guess.
WAITING = "7401 E09E 1200 B208"


def start(user, hidden):
    Path("game.ch8").write_bytes(bytes.fromhex(WAITING + hidden))
    user.start("game.ch8").tick(20)
    user.hold("x", 3)
    user.tick(5)


def test_the_game_goes_on_with_a_larger_platform_also_after_a_rewind(user):
    start(user, "00FF F101 6307 F330 D00A 1212")
    machine = user.machine
    assert (machine.platform.name, machine.hires, machine.v[3]) == ("xochip", True, 7)
    assert machine.screen[0, :8].all()  # The top of a large 7, which chip8 has no font for.
    assert (machine.frames > 20, "XO-CHIP" in user.notice) == (True, True)

    user.hold("backspace", 12)
    assert user.machine.platform.name == "chip8"
    user.hold("x", 5)
    user.tick(5)

    assert (user.machine.platform.name, user.quit().exit_code) == ("xochip", 0)


def test_hidden_machine_code_starts_the_game_again_on_a_vip(user):
    start(user, "020C 120A F8F3 A6F8 2A56 D4")
    user.hold("x", 10)
    assert (user.machine.platform.name, user.machine.v[3]) == ("cosmac", 42)
