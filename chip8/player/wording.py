"""Platforms, quirks and faults, in a player's words."""

from collections.abc import Mapping
from typing import NamedTuple

from chip8.machine.faults import MachineError
from chip8.machine.platforms import Platform
from octo.diagnostics import AssemblyError
from octo.errors import InputError

# Each platform's usual name, and the games that it is for.
PLATFORM_WORDS = {
    "chip8": ("CHIP-8", "Most small games, as today's emulators run them"),
    "vip": ("CHIP-8 of 1977", "Games from the COSMAC VIP's manual and magazines"),
    "cosmac": ("COSMAC VIP", "The computer itself, with machine code and its real speed"),
    "chip8x": ("CHIP-8X", "The VIP with its colour board and second keypad"),
    "eti660": ("ETI-660", "The Australian kit computer, with its taller screen"),
    "chip48": ("CHIP-48", "Games for the HP-48 calculator, from 1990"),
    "schip10": ("SUPER-CHIP 1.0", "The HP-48's first version with high resolution"),
    "schip11": ("SUPER-CHIP 1.1", "The HP-48's last version, with all its oddities"),
    "schip": ("SUPER-CHIP", "High-resolution games, as today's emulators run them"),
    "xochip": ("XO-CHIP", "Games made with Octo, with four colours and music"),
    "xochip16": ("XO-CHIP 16", "XO-CHIP with sixteen colours"),
}
ON_OFF: Mapping[object, str] = {True: "On", False: "Off"}


class QuirkWords(NamedTuple):
    label: str
    explanation: str
    values: Mapping[object, str] = ON_OFF


QUIRK_WORDS = {
    "shifts_in_place": QuirkWords(
        "Shift in place",
        "How a game doubles and halves numbers. Change it if mazes, rows of enemies or scores are "
        "scrambled. Most games of the 1990s want it on.",
    ),
    "load_store_advance": QuirkWords(
        "Memory pointer",
        "Whether a game moves on through memory as it reads and writes. Change it if pictures are "
        "rubbish or a board forgets its pieces. Most games of the 1990s want it to stay.",
        {"x+1": "Moves on", "x": "Moves one less", "0": "Stays"},
    ),
    "sprites_wrap": QuirkWords(
        "Wrap at the edges",
        "What leaves one side of the screen comes back on the other. Turn it off if stray pixels "
        "show at an edge, or if the game ends as soon as it starts.",
    ),
    "display_wait": QuirkWords(
        "Wait to draw",
        "Draw only one thing in each frame, as the old machines did. Waiting steadies a game that "
        "races, and slows one that draws a lot.",
        {"always": "Always", "lores": "In low resolution", "never": "Never"},
    ),
    "jump_adds_vx": QuirkWords(
        "HP-48 jumps",
        "How a game picks from a list of things to do. Change it if the game freezes or stops when "
        "you choose from a menu.",
    ),
    "logic_clears_vf": QuirkWords(
        "Logic clears the flag",
        "A side effect of the first interpreter. Change it if things collide that should not, or "
        "pass through each other.",
    ),
    "result_overwrites_flag": QuirkWords(
        "Result before carry",
        "A habit of some early emulators. Few games need it; try it if sums come out wrong.",
    ),
    "lores_big_sprite": QuirkWords(
        "Big sprites",
        "What a large picture looks like in low resolution. Change it if large things are missing "
        "or cut in half.",
        {"nothing": "Not drawn", "8x16": "Tall", "16x16": "Square"},
    ),
    "mode_switch_clears": QuirkWords(
        "Resolution clears",
        "Wipe the screen when the resolution changes. Turn it on if an old picture lingers behind "
        "a new one.",
    ),
    "collision_counts_rows": QuirkWords(
        "HP-48 collisions",
        "Count the rows that collide in high resolution. Change it if hits go unnoticed.",
    ),
    "lores_scrolls_half_pixels": QuirkWords(
        "Half-pixel scrolling",
        "Scroll half as far in low resolution, as the HP-48 did. Change it if scenery tears.",
    ),
}


def platform_name(name: str) -> str:
    return PLATFORM_WORDS[name][0] if name in PLATFORM_WORDS else name


def palette_name(name: str) -> str:
    return {"game": "Each game's own", "lcd": "LCD"}.get(name, name.title())


def speed_in_words(platform: Platform, ipf: int) -> str:
    return "a real VIP's speed" if platform.counts_cycles else f"{ipf:,} instructions a frame"


def fault_in_words(fault: MachineError) -> str:
    if fault.suggestion:
        return f"It may be a game for {platform_name(fault.suggestion)}: {fault.cause}."
    return f"It stopped at 0x{fault.address:03X}: {fault.cause}."


def brief(error: InputError, file: str) -> str:
    """One sentence, for a place where the file's name shows already."""
    if isinstance(error, AssemblyError):
        first = error.diagnostics[0]
        return f"Line {first.line}: {first.message}" if first.line else first.message
    text = str(error).removeprefix(f"{file}: ")
    return text[:1].upper() + text[1:]
