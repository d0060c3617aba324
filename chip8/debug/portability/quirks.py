"""The differences between platforms that a program can come to depend on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from chip8.machine.platforms import Platform

HELD_EQUAL = (
    "name", "frame_rate", "screen_width", "counts_cycles",
    "key_wait_beeps", "plain_buzzer",  # The interpreter's own sounds.
)  # fmt: skip


class Quirk(NamedTuple):
    name: str  # A field of Platform.
    effects: Mapping[object, str]  # By its value. Others go under None, with {} for the value.
    remedy: str
    companions: tuple[str, ...] = ()  # Fields that change with it.
    needs: str = "chip8"  # Without this instruction set it means nothing.
    is_minor: bool = False  # It changes a look or a sound, and never the game.

    def applied(self, platform: Platform, source: Platform) -> Platform:
        """`platform`, but behaving like `source` in this one respect."""
        if not source.has(self.needs):
            return platform
        fields = (self.name, *self.companions)
        return replace(platform, **{field: getattr(source, field) for field in fields})

    def effect(self, platform: Platform) -> str:
        value = getattr(platform, self.name)
        return self.effects[value] if value in self.effects else self.effects[None].format(value)


# These need no run.
SIZE = Quirk(
    "max_rom_size",
    {None: "the program does not fit in {:,} bytes"},
    "make it smaller: this is the first byte that is left out",
)
LAYOUT = (
    Quirk("origin", {None: "programs are loaded at 0x{:X}"}, "assemble it for that address"),
    Quirk("screen_height", {None: "the screen has {} rows"}, "lay the picture out for that"),
)

QUIRKS = (
    Quirk(
        "instruction_set",
        {None: "this instruction does not exist"},
        "do without it; `chip8 asm --platform NAME` lists every instruction that NAME lacks",
        companions=("plane_count",),
    ),
    Quirk(
        "shifts_in_place",
        {True: "vX is shifted, and vY is ignored", False: "vY is shifted into vX"},
        "shift a register onto itself: `{vx} {shift} {vx}`, after `{vx} := {vy}` if {vy} is meant",
    ),
    Quirk(
        "logic_clears_vf",
        {True: "|=, &= and ^= clear vF", False: "|=, &= and ^= leave vF alone"},
        "keep nothing in vF across this, or write `vF := 0` if that is meant",
    ),
    Quirk(
        "result_overwrites_flag",
        {True: "vF receives the result", False: "vF receives the flag"},
        "compute in another register than vF",
    ),
    Quirk(
        "load_store_advance",
        {
            "x+1": "`save` and `load` leave i after the last byte",
            "x": "`save` and `load` leave i on the last byte",
            "0": "`save` and `load` leave i as it was",
        },
        "set i again after this, before it is used",
    ),
    Quirk(
        "index_overflow",
        {
            "continue": "i carries on past 0xFFF, and memory there differs",
            "wrap": "i wraps around from 0xFFF to 0",
            "fault": "i may not pass 0xFFF",
        },
        "keep i and all data below 0x1000",
        companions=("memory_size", "pc_wraps"),
    ),
    Quirk(
        "jump_adds_vx",
        {True: "`jump0` adds vX, where X is its address's first digit", False: "`jump0` adds v0"},
        "put the offset in both v0 and {vx} first",
    ),
    Quirk(
        "stack_depth",
        {None: "the stack holds {} calls"},
        "nest fewer calls: a call that comes just before `return` can be a `jump`",
        companions=("full_stack_drops_oldest",),
    ),
    Quirk(
        "skips_long_load",
        {True: "a skip passes all of `i := long`", False: "a skip lands inside `i := long`"},
        "guard it with `begin` and `end` in place of `then`",
    ),
    Quirk(
        "compare_ignores_n",
        {True: "5XYN and 9XYN ignore N", False: "5XYN and 9XYN need an N of 0"},
        "end the opcode in 0",
    ),
    Quirk(
        "zero_halts",
        {True: "0000 halts", False: "running into 0000 is a fault"},
        "end the program with `loop again`",
        companions=("running_off_halts",),
    ),
    Quirk(
        "sprites_wrap",
        {True: "sprites wrap around the edges", False: "sprites are cut off at the edges"},
        "keep the sprite on the screen, or draw the part beyond the edge separately",
    ),
    Quirk(
        "lores_big_sprite",
        {"nothing": "a sprite of height 0 draws nothing", None: "a lores sprite of height 0 is {}"},
        "draw it as 8-pixel strips with a height of their own",
    ),
    Quirk(
        "collision_counts_rows",
        {
            True: "in hires, vF counts the rows that collide or are cut off at the bottom",
            False: "vF is 1 after any collision",
        },
        "test `vF != 0`, and keep the sprite clear of the bottom edge",
        needs="schip10",
    ),
    Quirk(
        "mode_switch_clears",
        {True: "`hires` and `lores` clear the screen", False: "`hires` and `lores` do not clear"},
        "write `clear` after it",
        needs="schip10",
    ),
    Quirk(
        "lores_scrolls_half_pixels",
        {True: "lores scrolls by half pixels", False: "lores scrolls by whole pixels"},
        "scroll only in hires",
        needs="schip11",
    ),
    Quirk(
        "scroll_zero_faults",
        {True: "`scroll-down 0` is a fault", False: "`scroll-down 0` does nothing"},
        "skip it when the distance is 0",
        needs="schip11",
    ),
    Quirk(
        "flag_registers",
        {None: "there are {} flag registers"},
        "save and load no further than v7",
        needs="schip10",
    ),
    Quirk(
        "large_font",
        {
            "octo": "the large font has A to F",
            None: "memory is blank where the large A to F would be",
        },
        "include your own sprites for A to F",
        needs="schip10",
    ),
    Quirk(
        "key_index_masked",
        {
            True: "a key above 15 counts as its last hex digit",
            False: "a key above 15 is never down",
        },
        "keep {vx} below 16",
    ),
    Quirk(
        "small_font",
        {None: "the built-in digits have other shapes"},
        "include your own digits, if that matters",
        is_minor=True,
    ),
    Quirk(
        "least_audible_sound",
        {1: "a sound of one frame is heard", None: "a sound of under {} frames is silent"},
        "sound the buzzer for 2 frames or more",
        is_minor=True,
    ),
)

# Held equal while outcomes are compared, as nearly every program would differ. Only a fault counts.
EXCUSED = (
    Quirk(
        "large_font",
        {None: "the large digits have other shapes"},
        "include your own digits",
        needs="schip10",
    ),
    *(quirk for quirk in QUIRKS if quirk.is_minor),
    Quirk(
        "display_wait",
        {"never": "`sprite` does not wait", None: "`sprite` waits for the next frame"},
        "mend the fault, which other timing lays bare",
    ),
    Quirk(
        "ipf",
        {None: "the usual speed is {:,} instructions a frame"},
        "mend the fault, which other timing lays bare",
    ),
)
