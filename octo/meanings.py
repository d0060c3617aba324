"""How platforms disagree about an opcode."""

# The field of `chip8.Platform`, the opcodes that depend on it, and how.
QUIRKS = (
    ("shifts_in_place", "8XY6 8XYE", "CHIP-48 and SUPER-CHIP shift {vx} itself, whatever vY is."),
    ("logic_clears_vf", "8XY1 8XY2 8XY3", "The COSMAC VIP also sets vF to 0."),
    ("result_overwrites_flag", "8FY4 8FY5 8FY6 8FY7 8FYE", "Some emulators keep the result in vF."),
    ("load_store_advance", "FX55 FX65", "The VIP and XO-CHIP advance i; SUPER-CHIP 1.1 does not."),
    ("jump_adds_vx", "BNNN", "CHIP-48 and SUPER-CHIP add {vx}, not v0."),
    ("sprites_wrap", "DXYN", "XO-CHIP wraps a sprite at the edges; the others clip it."),
    ("display_wait", "DXYN", "The VIP and the HP-48 wait for the next frame."),
    ("lores_big_sprite", "DXY0", "In low resolution this is 16 by 16, 8 by 16, or nothing."),
    ("index_overflow", "FX1E", "Past 0xFFF, i may go on, wrap or be a fault."),
    ("mode_switch_clears", "00FE 00FF", "SUPER-CHIP on the HP-48 does not clear the display."),
    ("lores_scrolls_half_pixels", "00CN 00FB 00FC", "SUPER-CHIP 1.1 goes half as far in lores."),
    ("key_index_masked", "EX9E EXA1", "The VIP tests only the low digit of {vx}."),
    ("flag_registers", "FX75 FX85", "SUPER-CHIP on the HP-48 has 8 of them, and XO-CHIP 16."),
)
