// Hides flicker by looking ahead. chip8/player/output/flicker.py has the same rule, and explains it.

import { Cpu } from "../core/cpu.js";
import { MachineError } from "../core/instructions.js";

const FRAMES_AHEAD = 3;
const REACH = 4; // How many pixels a sprite may move while it is gone.

export class FlickerFilter {
  /** @type {Uint8Array[]} The latest first. */
  shown = [];
  /** @type {Cpu | null} */
  copy = null;

  /**
   * What to show for the frame that has just ended.
   * @param {Cpu} machine
   */
  steadyScreen(machine) {
    const now = machine.display.picture();
    if (this.shown[0]?.length !== now.length) this.shown = [now];
    const steady = brighter(this.shown[0], now).length ? this.filledIn(now, machine) : now;
    this.shown = [steady, ...this.shown.slice(0, FRAMES_AHEAD)];
    return steady;
  }

  /** @type {(now: Uint8Array, machine: Cpu) => Uint8Array} */
  filledIn(now, machine) {
    const [before] = this.shown;
    const { display } = machine;
    const steady = now.slice();
    const redrawn = withinReach(brighter(now, before), display);
    let missing = brighter(before, now).filter((place) => !redrawn[place]);
    for (const future of this.futureScreens(machine)) {
      if (future.length !== now.length) break;
      const coming = brighter(future, now);
      const nearMissing = withinReach(missing, display);
      const moved = coming.filter((place) => nearMissing[place]);
      const nearMoved = withinReach(moved, display);
      missing = missing.filter((place) => !nearMoved[place]);
      for (const place of coming) {
        const isRested = this.shown.every((screen) => screen[place] <= before[place]);
        const isWanted = now[place] < before[place] || (nearMissing[place] && isRested);
        if (isWanted && steady[place] === now[place]) steady[place] = future[place];
      }
    }
    return steady;
  }

  /** @param {Cpu} machine */
  *futureScreens(machine) {
    this.copy ??= new Cpu(new Uint8Array(), machine.platform, 0);
    copyState(machine, this.copy);
    try {
      for (let frame = 0; frame < FRAMES_AHEAD; frame++) {
        this.copy.runFrame();
        yield this.copy.display.picture();
      }
    } catch (error) {
      if (!(error instanceof MachineError)) throw error;
    }
  }
}

/** @type {(screen: Uint8Array, other: Uint8Array) => number[]} The places where it is so. */
function brighter(screen, other) {
  const places = [];
  for (let at = 0; at < screen.length; at++) if (screen[at] > other[at]) places.push(at);
  return places;
}

/** @type {(places: number[], size: {columns: number, rows: number}) => Uint8Array} */
function withinReach(places, { columns, rows }) {
  const marks = new Uint8Array(columns * rows);
  for (const place of places) {
    const [x, y] = [place % columns, (place / columns) | 0];
    const [left, right] = [Math.max(x - REACH, 0), Math.min(x + REACH + 1, columns)];
    for (let row = Math.max(y - REACH, 0); row <= y + REACH; row++) {
      marks.fill(1, row * columns + left, row * columns + right);
    }
  }
  return marks;
}

/**
 * The copy keeps its own arrays and parts, since its handlers are tied to them.
 * @type {(source: object, copy: Record<string, any>) => void}
 */
function copyState(source, copy) {
  for (const [name, value] of Object.entries(source)) {
    if (value.BYTES_PER_ELEMENT) copy[name].set(value);
    else if (name === "display" || name === "speaker") copyState(value, copy[name]);
    else if (typeof value === "number" || typeof value === "boolean") copy[name] = value;
  }
}
