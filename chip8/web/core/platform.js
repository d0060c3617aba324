// A platform is data here too: chip8/web/platform.py writes it, and docs/platforms.md explains it.

/**
 * @typedef {object} Platform
 * @property {number} origin
 * @property {number} memory_size
 * @property {number} stack_depth
 * @property {number} flag_registers
 * @property {number} ipf
 * @property {number} frame_rate
 * @property {number} screen_width
 * @property {number} screen_height
 * @property {number} plane_count
 * @property {boolean} shifts_in_place
 * @property {boolean} logic_clears_vf
 * @property {boolean} result_overwrites_flag
 * @property {"x+1" | "x" | "0"} load_store_advance
 * @property {"continue" | "wrap" | "fault"} index_overflow
 * @property {boolean} jump_adds_vx
 * @property {boolean} pc_wraps
 * @property {boolean} skips_long_load
 * @property {boolean} compare_ignores_n
 * @property {boolean} zero_halts
 * @property {boolean} full_stack_drops_oldest
 * @property {boolean} running_off_halts
 * @property {boolean} sprites_wrap
 * @property {"always" | "lores" | "never"} display_wait
 * @property {"nothing" | "8x16" | "16x16"} lores_big_sprite
 * @property {boolean} collision_counts_rows
 * @property {boolean} mode_switch_clears
 * @property {boolean} lores_scrolls_half_pixels
 * @property {boolean} scroll_zero_faults
 * @property {boolean} key_index_masked
 * @property {boolean} key_wait_beeps
 * @property {boolean} plain_buzzer
 * @property {number} least_audible_sound
 *
 * @property {[number, number, string][]} opcodes A mask, its value and a handler. The first counts.
 * @property {boolean} doubles_lores
 * @property {[number, number]} largest_screen
 * @property {Font} small_digits
 * @property {Font} large_digits
 * @property {number[]} hertz For each pitch, how often a second the pattern repeats.
 *
 * @typedef {{address: number, rows: number[]}} Font
 */

export {};
