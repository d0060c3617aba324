// Says how many frames are due, so that a game runs at its own rate on any monitor.

const MOST_AT_ONCE = 4; // After a longer stall, the lost time is let go.

export class Clock {
  /** @param {number} rate Frames a second. */
  constructor(rate) {
    this.rate = rate;
    this.owed = 0;
    /** @type {number | null} */
    this.last = null;
  }

  /** @param {number} now In milliseconds. */
  framesDue(now) {
    this.owed += ((now - (this.last ?? now)) * this.rate) / 1000;
    this.last = now;
    // Rounding, not flooring, keeps a monitor of the same rate at one frame despite its jitter.
    const due = Math.round(this.owed);
    this.owed -= due;
    return Math.min(due, MOST_AT_ONCE * Math.ceil(this.rate / 64));
  }

  stop() {
    this.last = null;
  }
}
