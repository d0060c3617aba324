// Keeps a game's flag registers in the browser. They belong to the machine, and are stored whole.

import { options, sha1s } from "./game.js";

/** @typedef {{flags: number[], time: number}} Save The time is as `Date.now` gives it, or 0. */

const SAVES = "chip8-flags-v2:"; // Then a name of the game. The value is a list of saves.
const FIRST_SAVES = "chip8-flags-v1:"; // Then a SHA-1. The value is a list of 16 bytes.
const NAMES = options.id ? [`id:${options.id}`, ...sha1s] : sha1s; // Saves go under the first.

/** @param {string} name */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(name) ?? "null");
  } catch {
    return null; // Storage is refused, or holds something else.
  }
}

/** @type {(name: string, value: unknown) => boolean} False if storage is refused or full. */
export function remember(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export class Saves {
  /** @type {Save} What the machine last read or wrote. */
  current = { flags: new Array(16).fill(0), time: -1 };
  own = ""; // The flags that the machine started from or wrote, and so may replace.
  /** @type {number | null} When a save could first not be stored. */
  firstFailure = null;

  /** @returns {Save[]} The present save and then the earlier ones, each only once. */
  list() {
    const lists = NAMES.map((name) => recall(SAVES + name));
    const oldSaves = sha1s.map((sha1) => ({ flags: recall(FIRST_SAVES + sha1), time: 0 }));
    const saves = [...lists.flat(), ...oldSaves]
      .filter((save) => Array.isArray(save?.flags) && save.flags.length === 16)
      .sort((one, other) => other.time - one.time);
    return saves.filter((save) => save === saves.find(({ flags }) => isSame(flags, save.flags)));
  }

  /** The flags for a machine that is starting. */
  powerOn() {
    // The next version must find an earlier version's saves, even if this one makes none.
    if (this.list().length) remember(SAVES + NAMES[0], this.list());
    this.own = String(this.takeNewer());
    return this.current.flags;
  }

  /** The flags for a machine that carries on: another tab's, if that has saved since. */
  takeNewer() {
    const [newest] = this.list();
    if (newest?.time > this.current.time) this.current = newest;
    return this.current.flags;
  }

  /**
   * Store the flags if they have changed. Any save but the machine's own stays as an earlier one.
   * @param {Iterable<number>} flags
   */
  keep(flags) {
    if (isSame(flags, this.current.flags)) return;
    const saves = this.list();
    // A save is always the newest, even if the clock has been set back.
    this.current = { flags: [...flags], time: Math.max(Date.now(), (saves[0]?.time ?? 0) + 1) };
    const earlier = saves.filter((save) => String(save.flags) !== this.own);
    if (!remember(SAVES + NAMES[0], [this.current, ...earlier])) this.firstFailure ??= Date.now();
    this.own = String(flags);
  }

  /** @param {Save} save It becomes the present one, which in turn becomes an earlier one. */
  bringBack({ flags }) {
    this.takeNewer();
    this.own = "";
    this.keep(flags);
  }
}

/** @type {(one: Iterable<number>, other: Iterable<number>) => boolean} */
function isSame(one, other) {
  return String(one) === String(other);
}
