// What chip8/web/__init__.py puts on the page's second line, as `data`.

/**
 * @typedef {object} Game
 * @property {string} rom In base 64.
 * @property {Options} options
 * @property {import("../core/platform.js").Platform} platform
 * @property {Controls} controls As chip8/loading/guess/keys.py has bound them.
 * @property {number[]} lit The keys that the game is known to want.
 * @property {string[]} sha1s Of this ROM, and then of its earlier versions.
 */

/** @typedef {Record<string, number>} Controls From up, a, player2Up and so on, to keypad keys. */

/**
 * @typedef {object} Options As docs/settings.md has them.
 * @property {string} [id]
 * @property {string} [title]
 * @property {string} [author]
 * @property {string} [year]
 * @property {string} [description]
 * @property {string} [instructions]
 * @property {string[]} palette
 * @property {string} buzzColor
 * @property {string} quietColor
 * @property {number} screenRotation Clockwise.
 * @property {string} touchInputMode
 * @property {number[]} [keypadRect]
 */

export {};
