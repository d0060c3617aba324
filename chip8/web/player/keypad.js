// The sixteen keys, which any number of fingers, keyboard keys and gamepads may hold.

export const KEYPAD_ORDER = [1, 2, 3, 0xc, 4, 5, 6, 0xd, 7, 8, 9, 0xe, 0xa, 0, 0xb, 0xf];

const SHORTEST_PRESS = 3; // Frames. Few games look at the keys in every one.

class Keypad {
  /** @type {Map<string, number[]>} */
  holders = new Map();
  unseenPresses = new Array(16).fill(0);
  framesDown = new Array(16).fill(0);

  /**
   * Say which keys this holder has down now.
   * @type {(holder: string, keys: number[]) => void}
   */
  hold(holder, keys) {
    for (const key of keys) {
      if (!this.isHeld(key)) this.unseenPresses[key] = Math.min(this.unseenPresses[key] + 1, 2);
    }
    if (keys.length) this.holders.set(holder, keys);
    else this.holders.delete(holder);
  }

  releaseAll() {
    this.holders.clear();
    this.unseenPresses.fill(0);
  }

  /** @param {number} key */
  isHeld(key) {
    return [...this.holders.values()].some((keys) => keys.includes(key));
  }

  /**
   * Call it before each frame. Even a tap between two frames reaches the machine.
   * @param {import("../core/cpu.js").Cpu} machine
   */
  applyTo(machine) {
    for (let key = 0; key < 16; key++) {
      if ((machine.keys >> key) & 1) {
        const isOver = this.unseenPresses[key] || !this.isHeld(key);
        if (++this.framesDown[key] >= SHORTEST_PRESS && isOver) machine.release(key);
      } else if (this.unseenPresses[key]) {
        this.unseenPresses[key]--;
        this.framesDown[key] = 0;
        machine.press(key);
      }
    }
  }
}

export const keypad = new Keypad();
