// Says how many frames are due, so that a game runs at its own rate on any monitor.

import { platform } from "./game.js";

const MOST_AT_ONCE = 4; // After a longer stall, the lost time is let go.

export class Clock {
  owed = 0;
  /** @type {number | null} When it was last asked, or null while the game is not running. */
  last = null;

  /** @param {number} now In milliseconds. */
  framesDue(now) {
    this.owed += ((now - (this.last ?? now)) * platform.frame_rate) / 1000;
    this.last = now;
    // Rounding, not flooring, keeps a monitor of the same rate at one frame despite its jitter.
    const due = Math.round(this.owed);
    this.owed -= due;
    return Math.min(due, MOST_AT_ONCE * Math.ceil(platform.frame_rate / 64));
  }

  stop() {
    this.last = null;
  }
}
