// A platform is data here too: chip8/web/platform.py writes it, and docs/platforms.md explains it.

/**
 * The fields of Python's `Platform`, under the same names, and the tables that follow from them.
 * @typedef {Record<string, any> & Tables} Platform
 *
 * @typedef {object} Tables
 * @property {[number, number, string][]} opcodes A mask, its value and a handler. The first counts.
 * @property {[number, number]} largest_screen
 * @property {Font} small_digits
 * @property {Font} large_digits
 * @property {number[]} hertz For each pitch, how often a second the pattern repeats.
 *
 * @typedef {{address: number, rows: number[]}} Font
 */

export {};
