// What chip8/web/__init__.py puts on the page's second line, as `data`.

/**
 * @typedef {object} Game
 * @property {string} rom In base 64.
 * @property {Options} options
 * @property {import("../core/platform.js").Platform} platform
 * @property {string[]} sha1s Of this ROM, and then of its earlier versions.
 */

/**
 * @typedef {object} Options As docs/settings.md has them.
 * @property {string} [title]
 * @property {string} [author]
 * @property {string} [year]
 * @property {string} [description]
 * @property {string} [instructions]
 * @property {string[]} palette
 * @property {string} buzzColor
 * @property {string} quietColor
 * @property {number} screenRotation Clockwise.
 * @property {Record<string, number>} keys From up, a, player2Up and so on, to keypad keys.
 * @property {string} touchInputMode
 * @property {number[]} [keypadRect]
 */

export {};
