// Which keys the game uses, and which of them the arrows, Space and the gamepad press.
//
// As in the window, the game's settings have the first word. Failing that, the keys that it tests
// pick among the usual layouts: the first in which it tests the most pairs of opposite directions.

/** @typedef {Record<string, number>} Layout From each control to its key. */

/** @type {Layout[]} Octo's, the VIP's, and Pong's. */
const LAYOUTS = [
  { up: 5, down: 8, left: 7, right: 9, a: 6, b: 4 },
  { up: 2, down: 8, left: 4, right: 6, a: 5, b: 0 },
  { up: 1, down: 4, left: 7, right: 9, a: 6, b: 5, player2Up: 0xc, player2Down: 0xd },
];
const AXES = [
  ["up", "down"],
  ["left", "right"],
];
const LOOK_AHEAD = 16; // Instructions after a key wait.

export class Bindings {
  /** @param {Layout} named By the game's settings. */
  constructor(named) {
    this.named = named;
    /** @type {Set<number>} */
    this.used = new Set(Object.values(named));
    this.keys = { ...LAYOUTS[0], ...named };
    this.hasWaited = false;
  }

  /**
   * Is there anything new?
   * @param {import("../core/cpu.js").Cpu} machine
   */
  observe(machine) {
    const { used, hasWaited } = this;
    const known = used.size;
    for (let key = 0; key < 16; key++) if ((machine.testedKeys >> key) & 1) used.add(key);
    if (machine.waiting) {
      this.hasWaited = true;
      for (const key of comparedAfterWait(machine)) used.add(key);
    }
    if (used.size > known) this.keys = { ...byConvention(used), ...this.named };
    return used.size > known || this.hasWaited !== hasWaited;
  }

  /** The directions that the game steers by. */
  directions() {
    const paired = steering(this.keys, this.used);
    return AXES.flat().filter((name) => name in this.named || paired.includes(name));
  }
}

/** @type {(layout: Layout, used: Set<number>) => string[]} */
function steering(layout, used) {
  return AXES.filter((axis) => axis.every((name) => used.has(layout[name]))).flat();
}

/** @param {Set<number>} used */
function byConvention(used) {
  const layout = LAYOUTS.reduce((best, other) =>
    steering(other, used).length > steering(best, used).length ? other : best,
  );
  // Space is to do something, if there is anything but steering to do.
  const taken = [...steering(layout, used), "player2Up", "player2Down"].map((name) => layout[name]);
  const spare = [...used].filter((key) => !taken.includes(key));
  return spare.length && !spare.includes(layout.a) ? { ...layout, a: Math.min(...spare) } : layout;
}

/**
 * A key wait takes any key, but `if vx == 4` or `if vx != 6` after it shows which count.
 * @param {import("../core/cpu.js").Cpu} machine
 */
function* comparedAfterWait({ memory, pc, keyRegister }) {
  for (let address = pc; address < pc + 2 * LOOK_AHEAD; address += 2) {
    const isComparison = [0x30, 0x40].includes(memory[address] - keyRegister);
    if (isComparison && memory[address + 1] < 16) yield memory[address + 1];
  }
}
