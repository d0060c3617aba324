// The CPU's registers and its frames. instructions.js has a handler for each instruction.

import { Display } from "./display.js";
import { instructionsFor } from "./instructions.js";
import { Speaker } from "./speaker.js";

export class Cpu {
  /**
   * @param {Uint8Array} rom
   * @param {import("./platform.js").Platform} platform
   * @param {number} seed
   */
  constructor(rom, platform, seed) {
    this.platform = platform;
    this.memory = new Uint8Array(platform.memory_size);
    for (const font of [platform.small_digits, platform.large_digits]) {
      this.memory.set(font.rows, font.address);
    }
    this.memory.set(rom, platform.origin);

    this.v = new Uint8Array(16); // Storing in it keeps the low eight bits.
    this.flags = new Uint8Array(16);
    this.pc = platform.origin;
    this.i = 0;
    this.stack = new Uint16Array(platform.stack_depth);
    this.depth = 0;
    this.delay = 0;
    this.keys = 0; // A bit for each key that is down,
    this.testedKeys = 0; // and for each that the program has ever asked about.
    this.waiting = false; // For a key, in FX0A.
    this.keyRegister = 0; // Where FX0A will put it.
    this.sleepingAt = 0; // The `pc` after an instruction that is waiting for a timer, or 0.
    this.halted = false;
    this.randomState = Int32Array.of(seed);
    this.display = new Display(platform, this.memory);
    this.speaker = new Speaker(platform);

    this.frames = 0;
    this.instructions = 0;
    this.run = instructionsFor(this);
  }

  /** Up to `ipf` instructions run, and both timers count down. A fault throws MachineError. */
  runFrame() {
    if (!this.halted && !this.waiting) this.run(this.platform.ipf);
    if (this.platform.key_wait_beeps && this.waiting && this.keys) this.speaker.setTimer(4);
    this.speaker.endFrame();
    if (this.delay) this.delay--;
    this.frames++;
  }

  /** @param {number} key */
  press(key) {
    this.keys |= 1 << key;
  }

  /**
   * FX0A completes when a key goes up, even one that was down before the wait began.
   * @param {number} key
   */
  release(key) {
    if (this.waiting && (this.keys >> key) & 1) {
      this.v[this.keyRegister] = key;
      this.waiting = false;
    }
    this.keys &= ~(1 << key);
  }

  /** A counter through a mixing function, as docs/platforms.md gives it. */
  randomByte() {
    this.randomState[0] += 0x9e3779b9 | 0;
    const state = this.randomState[0];
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    return Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 24;
  }
}
