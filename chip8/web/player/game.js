// The game, which chip8/web/__init__.py has put on the page's second line as `data`.

/**
 * @typedef {object} Game
 * @property {string} rom In base 64.
 * @property {Record<string, any>} options As docs/settings.md has them.
 * @property {import("../core/platform.js").Platform} platform
 * @property {Record<string, number>} controls From up, a, player2Up and so on, to keypad keys.
 * @property {number[]} lit The keys that the game is known to want.
 * @property {string[]} sha1s Of this ROM, and then of its earlier versions.
 */

/** @type {Game} */
export const { rom, options, platform, controls, lit, sha1s } = Reflect.get(globalThis, "data");
