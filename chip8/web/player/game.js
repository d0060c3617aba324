// The game, which chip8/web/__init__.py has put on the page's second line as `data`.

/**
 * @typedef {object} Game
 * @property {string} rom In base 64.
 * @property {Record<string, any>} options As docs/settings.md has them.
 * @property {import("../core/platform.js").Platform} platform
 * @property {Record<string, number>} controls From up, a, player2Up and so on, to keypad keys.
 * @property {number[] | null} keypadArea Where the keypad lies over the screen, if it does.
 * @property {string[]} sha1s Of this ROM, and then of its earlier versions.
 */

/** @type {Game} */
export const { rom, options, platform, controls, keypadArea, sha1s } = Object(window).data;
