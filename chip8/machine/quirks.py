"""Quirks: the ways in which CHIP-8's interpreters differ, each declared once.

A quirk is a field of `Platform`. The settings screen, an editor's hover, `chip8 portability`,
`--quirk` and the readers of other tools' options all take their values and words from here.
"""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from chip8.machine.fonts import LARGE_FONTS, SMALL_FONTS
from octo.opcodes import matches

Tool = Literal["octo", "c-octo", "database"]


class Quirk(NamedTuple):
    name: str
    opcodes: str  # The patterns of the instructions that it changes, with spaces between.
    # What happens with each value, or one sentence that has {} in place of the value.
    effects: Mapping[object, str] | str
    # How a program can do without it. {vx}, {vy} and {shift} stand for the instruction's own.
    remedy: str
    allowed: Collection[object] = ()  # Its values, where `effects` does not list them.
    changes: Literal["game", "look", "timing"] = "game"  # A "look" may also be a sound.
    needs: str = "chip8"  # On a platform without this instruction set it means nothing.
    companions: tuple[str, ...] = ()  # Other fields of `Platform` that go with it.
    known_as: Mapping[Tool, str] = {}  # Each tool's yes-or-no options for it, with spaces between.
    yes_means: Mapping[str, object] = {}  # The value that such an option sets, unless that is True.
    # The window offers the quirks that have a label, and explains them to players.
    label: str = ""
    symptom: str = ""
    value_labels: Mapping[object, str] = {True: "On", False: "Off"}

    @property
    def values(self) -> Collection[object]:
        return self.allowed or tuple(self.effects)

    def applies_to(self, word: int) -> bool:
        return any(matches(pattern, word) for pattern in self.opcodes.split())

    def effect(self, value: object) -> str:
        return self.effects.format(value) if isinstance(self.effects, str) else self.effects[value]

    def value_for(self, tool: Tool, options_on: Collection[str]) -> object:
        """With none of the tool's options on, it is the first value that none stands for."""
        options = {name: self.yes_means.get(name, True) for name in self.known_as[tool].split()}
        otherwise = next(value for value in self.values if value not in options.values())
        return next((value for name, value in options.items() if name in options_on), otherwise)


_TIMING_BUG = "fix this bug, which only shows at a different speed"

_QUIRKS = (
    Quirk(
        "shifts_in_place",
        "8XY6 8XYE",
        {True: "vX is shifted, and vY is ignored", False: "vY is shifted into vX"},
        "shift a register onto itself: `{vx} {shift} {vx}`, after `{vx} := {vy}` if {vy} is meant",
        known_as={"octo": "shiftQuirks", "c-octo": "quirks.shift", "database": "shift"},
        label="Shift in place",
        symptom="How a game doubles and halves numbers. Change it if mazes, rows of enemies or "
        "scores are scrambled. Most games of the 1990s want it on.",
    ),
    Quirk(
        "load_store_advance",
        "FX55 FX65",
        {
            "x+1": "`save` and `load` leave i after the last byte",
            "x": "`save` and `load` leave i on the last byte",
            "0": "`save` and `load` leave i as it was",
        },
        "set i again after this, before it is used",
        known_as={
            "octo": "loadStoreQuirks",
            "c-octo": "quirks.loadstore",
            "database": "memoryLeaveIUnchanged memoryIncrementByX",
        },
        yes_means={"loadStoreQuirks": "0", "memoryLeaveIUnchanged": "0", "memoryIncrementByX": "x"},
        label="Memory pointer",
        symptom="Whether a game moves on through memory as it reads and writes. Change it if "
        "pictures are rubbish or a board forgets its pieces. Most games of the 1990s want it to "
        "stay.",
        value_labels={"x+1": "Moves on", "x": "Moves one less", "0": "Stays"},
    ),
    Quirk(
        "sprites_wrap",
        "DXYN",
        {True: "sprites wrap around the edges", False: "sprites are cut off at the edges"},
        "keep the sprite on the screen, or draw the part beyond the edge separately",
        known_as={"octo": "clipQuirks", "c-octo": "quirks.clip", "database": "wrap"},
        yes_means={"clipQuirks": False},
        label="Wrap at the edges",
        symptom="What leaves one side of the screen comes back on the other. Turn it off if stray "
        "pixels show at an edge, or if the game ends as soon as it starts.",
    ),
    Quirk(
        "display_wait",
        "DXYN",
        {
            "always": "`sprite` waits for the next frame",
            "never": "`sprite` does not wait",
            "lores": "in lores, `sprite` waits for the next frame",
        },
        _TIMING_BUG,
        changes="timing",
        known_as={"octo": "vBlankQuirks", "c-octo": "quirks.vblank", "database": "vblank"},
        yes_means={"vBlankQuirks": "always", "vblank": "always"},
        label="Wait to draw",
        symptom="Draw only one thing in each frame, as the old machines did. Waiting steadies a "
        "game that races, and slows one that draws a lot.",
        value_labels={"always": "Always", "lores": "In low resolution", "never": "Never"},
    ),
    Quirk(
        "jump_adds_vx",
        "BNNN",
        {True: "`jump0` adds vX, where X is its address's first digit", False: "`jump0` adds v0"},
        "put the offset in both v0 and {vx} first",
        known_as={"octo": "jumpQuirks", "c-octo": "quirks.jump0", "database": "jump"},
        label="HP-48 jumps",
        symptom="How a game picks from a list of things to do. Change it if the game freezes or "
        "stops when you choose from a menu.",
    ),
    Quirk(
        "logic_clears_vf",
        "8XY1 8XY2 8XY3",
        {True: "|=, &= and ^= clear vF", False: "|=, &= and ^= leave vF alone"},
        "keep nothing in vF across this, or write `vF := 0` if that is meant",
        known_as={"octo": "logicQuirks", "c-octo": "quirks.logic", "database": "logic"},
        label="Logic clears the flag",
        symptom="A side effect of the first interpreter. Change it if things collide that should "
        "not, or pass through each other.",
    ),
    Quirk(
        "result_overwrites_flag",
        "8FY4 8FY5 8FY6 8FY7 8FYE",
        {True: "vF receives the result", False: "vF receives the flag"},
        "compute in another register than vF",
        known_as={"octo": "vfOrderQuirks"},
        label="Result before carry",
        symptom="A habit of some early emulators. Few games need it; try it if sums come out "
        "wrong.",
    ),
    Quirk(
        "lores_big_sprite",
        "DXY0",
        {
            "nothing": "a sprite of height 0 draws nothing",
            "8x16": "a lores sprite of height 0 is 8x16",
            "16x16": "a lores sprite of height 0 is 16x16",
        },
        "draw it as 8-pixel strips with a height of their own",
        label="Big sprites",
        symptom="What a large picture looks like in low resolution. Change it if large things are "
        "missing or cut in half.",
        value_labels={"nothing": "Not drawn", "8x16": "Tall", "16x16": "Square"},
    ),
    Quirk(
        "mode_switch_clears",
        "00FE 00FF",
        {True: "`hires` and `lores` clear the screen", False: "`hires` and `lores` do not clear"},
        "write `clear` after it",
        needs="schip10",
        label="Resolution clears",
        symptom="Wipe the screen when the resolution changes. Turn it on if an old picture lingers "
        "behind a new one.",
    ),
    Quirk(
        "collision_counts_rows",
        "DXYN",
        {
            True: "in hires, vF counts the rows that collide or are cut off at the bottom",
            False: "vF is 1 after any collision",
        },
        "test `vF != 0`, and keep the sprite clear of the bottom edge",
        needs="schip10",
        label="HP-48 collisions",
        symptom="Count the rows that collide in high resolution. Change it if hits go unnoticed.",
    ),
    Quirk(
        "lores_scrolls_half_pixels",
        "00CN 00FB 00FC",
        {True: "lores scrolls by half pixels", False: "lores scrolls by whole pixels"},
        "scroll only in hires",
        needs="schip11",
        label="Half-pixel scrolling",
        symptom="Scroll half as far in low resolution, as the HP-48 did. Change it if scenery "
        "tears.",
    ),
    Quirk(
        "index_overflow",
        "FX1E",
        {
            "continue": "i carries on past 0xFFF, and memory there differs",
            "wrap": "i wraps around from 0xFFF to 0",
            "fault": "i may not pass 0xFFF",
        },
        "keep i and all data below 0x1000",
        companions=("memory_size", "pc_wraps"),
    ),
    Quirk(
        "stack_depth",
        "2NNN",
        "the stack holds {} calls",
        "nest fewer calls: a call that comes just before `return` can be a `jump`",
        allowed=range(1, 256),
        companions=("full_stack_drops_oldest",),
    ),
    Quirk(
        "skips_long_load",
        "F000",
        {True: "a skip passes all of `i := long`", False: "a skip lands inside `i := long`"},
        "guard it with `begin` and `end` in place of `then`",
    ),
    Quirk(
        "compare_ignores_n",
        "5XYN 9XYN",
        {True: "5XYN and 9XYN ignore N", False: "5XYN and 9XYN need an N of 0"},
        "end the opcode in 0",
    ),
    Quirk(
        "zero_halts",
        "0000",
        {True: "0000 halts", False: "running into 0000 is a fault"},
        "end the program with `loop again`",
        companions=("running_off_halts",),
    ),
    Quirk(
        "scroll_zero_faults",
        "00C0",
        {True: "`scroll-down 0` is a fault", False: "`scroll-down 0` does nothing"},
        "skip it when the distance is 0",
        needs="schip11",
    ),
    Quirk(
        "flag_registers",
        "FX75 FX85",
        "there are {} flag registers",
        "save and load no further than v7",
        allowed=range(17),
        needs="schip10",
    ),
    Quirk(
        "large_font",
        "FX30",
        dict.fromkeys(LARGE_FONTS, "memory is blank where the large A to F would be")
        | {"octo": "the large font has A to F"},
        "include your own sprites for A to F",
        needs="schip10",
    ),
    Quirk(
        "key_index_masked",
        "EX9E EXA1",
        {
            True: "a key above 15 counts as its last hex digit",
            False: "a key above 15 is never down",
        },
        "keep {vx} below 16",
    ),
    Quirk(
        "small_font",
        "FX29",
        "the digits have the shapes of the {} font",
        "include your own digits, if that matters",
        allowed=tuple(SMALL_FONTS),
        changes="look",
    ),
    Quirk(
        "least_audible_sound",
        "FX18",
        "the shortest sound that is heard is `buzzer := {}`",
        "sound the buzzer for 2 frames or more",
        allowed=range(1, 256),
        changes="look",
    ),
    Quirk(
        "ipf",
        "",
        "the usual speed is {:,} instructions a frame",
        _TIMING_BUG,
        allowed=range(1, 10_000_001),
        changes="timing",
    ),
)
QUIRKS = {quirk.name: quirk for quirk in _QUIRKS}


def options_of(tool: Tool) -> dict[str, Quirk]:
    """The quirk behind each of that tool's yes-or-no options."""
    return {name: quirk for quirk in _QUIRKS for name in quirk.known_as.get(tool, "").split()}


def as_flag(value: object, name: str) -> bool:
    """A yes or no, as option files and command lines spell it."""
    word = str(value).strip().lower()
    if word not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ValueError(f"{name} must be true or false (or 1 or 0), not {value!r:.40}")
    return word in ("1", "true", "yes", "on")


def as_number(value: object, name: str, allowed: range) -> int:
    text = str(value).strip().lower().removesuffix(".0")
    try:
        number = int(text, 16 if text.startswith("0x") else 10)
    except ValueError:
        number = allowed.stop
    if number not in allowed:
        wanted = f"a whole number from {allowed[0]} to {allowed[-1]:,}"
        raise ValueError(f"{name} must be {wanted}, not {value!r:.40}")
    return number
