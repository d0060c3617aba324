// Keeps a game's flag registers in the browser, where that is allowed.

const PREFIX = "chip8-flags-v1:"; // Then the ROM's SHA-1. The value is a JSON list of 16 bytes.

export class Flags {
  /** @param {string[]} sha1s Of the ROM, and then of its earlier versions. */
  constructor(sha1s) {
    this.names = sha1s.map((sha1) => PREFIX + sha1);
    this.seen = new Uint8Array(16);
    this.seen.set(this.stored());
  }

  /**
   * Store the registers that the program has changed. Another tab may have written the others.
   * @param {Uint8Array} flags
   */
  keep(flags) {
    if (flags.every((value, index) => value === this.seen[index])) return;
    const merged = this.stored().map((old, index) =>
      flags[index] === this.seen[index] ? old : flags[index],
    );
    this.seen.set(flags);
    try {
      localStorage.setItem(this.names[0], JSON.stringify([...merged]));
    } catch {
      // Storage is refused or full, so the flags last only as long as the page.
    }
  }

  stored() {
    const flags = this.seen.slice();
    try {
      const text = this.names.map((name) => localStorage.getItem(name)).find(Boolean);
      if (text) flags.set(JSON.parse(text));
    } catch {
      // Storage is refused, or holds something else.
    }
    return flags;
  }
}
