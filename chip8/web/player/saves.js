// Keeps a game's flag registers in the browser. They belong to the machine, and are stored whole.

/** @typedef {{flags: number[], time?: number}} Save The time is in milliseconds since 1970. */

const SAVES = "chip8-flags-v2:"; // Then a name of the game. The value is a list of saves.
const FIRST_SAVES = "chip8-flags-v1:"; // Then a SHA-1. The value is a list of 16 bytes.

/** @param {string} name */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(name) ?? "null");
  } catch {
    return null; // Storage is refused, or holds something else.
  }
}

/** @type {(name: string, value: unknown) => void} */
export function remember(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    // Storage is refused or full, so the value lasts only as long as the page.
  }
}

export class Saves {
  /** @param {import("./game.js").Game} game */
  constructor({ options, sha1s }) {
    this.names = options.id ? [`id:${options.id}`, ...sha1s] : sha1s;
    this.flags = new Array(16).fill(0); // The machine's, when they were last stored or fetched.
    this.known = ""; // What storage held at that moment.
    this.own = ""; // The save that the machine started from or wrote, and so may replace.
  }

  /** @returns {Save[]} The present save and then the earlier ones, each only once. */
  list() {
    const saves = this.names
      .flatMap((name) => [recall(SAVES + name), { flags: recall(FIRST_SAVES + name) }].flat())
      .filter((save) => Array.isArray(save?.flags) && save.flags.length === 16)
      .sort((one, other) => (other.time ?? 0) - (one.time ?? 0));
    return saves.filter((save) => save === saves.find(({ flags }) => isSame(flags, save.flags)));
  }

  present() {
    return String(this.list()[0]?.flags ?? "");
  }

  /** The flags for a machine that is starting. */
  powerOn() {
    this.own = this.present();
    return this.fetch();
  }

  /** The flags for a machine that carries on: another tab's, if that has saved since. */
  fetch() {
    const [save] = this.list();
    if (save && String(save.flags) !== this.known) this.flags = save.flags;
    this.known = this.present();
    return this.flags;
  }

  /**
   * Store the flags if they have changed. Any save but the machine's own stays as an earlier one.
   * @param {Iterable<number>} flags
   */
  keep(flags) {
    if (isSame(flags, this.flags)) return;
    this.flags = [...flags];
    const earlier = this.list().filter((save) => String(save.flags) !== this.own);
    const time = Math.max(Date.now(), earlier[0]?.time ?? 0); // The clock may have been set back.
    remember(SAVES + this.names[0], [{ flags: this.flags, time }, ...earlier]);
    this.known = this.present();
    this.own = String(this.flags);
  }

  /**
   * Make an earlier save the present one, which in turn becomes an earlier one.
   * @param {Save} save
   */
  bringBack({ flags }) {
    this.own = "";
    this.flags = [];
    this.keep(flags);
  }
}

/** @type {(one: Iterable<number>, other: Iterable<number>) => boolean} */
function isSame(one, other) {
  return String(one) === String(other);
}
