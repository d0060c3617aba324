"""MEGA-CHIP: SUPER-CHIP with 16 MB, sampled sound, and a "mega mode" of 256 by 192 in colour.

canvas   the display, with mega mode's palette and blending
sampler  the sound
cpu      the ordinary CPU with those two, and a handler for each new or changed instruction
"""
