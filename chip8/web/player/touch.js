// Fingers and the mouse: on buttons beside the screen, and on the screen itself.

import { element, HAS_FINGERS } from "./document.js";
import { leanings } from "./gamepads.js";
import { KEYPAD_ORDER } from "./keypad.js";

const SWIPE_DISTANCE = 24; // CSS pixels.
const TAP_TIME = 150; // Milliseconds, after which a finger that has not moved is holding a key.

/** @typedef {(event: PointerEvent) => void} Gesture Follows a pointer until it is lifted. */

export class Pointers {
  /**
   * @param {import("./keypad.js").Keypad} keypad
   * @param {import("./screen.js").GameScreen} screen
   * @param {import("./game.js").Game} game
   */
  constructor(keypad, screen, game) {
    this.keypad = keypad;
    this.screen = screen;
    this.controls = game.controls;
    this.area = keypadArea(game);
    this.swipes = game.options.touchInputMode === "swipe";
    /** @type {Map<number, Gesture>} */
    this.gestures = new Map();
    element("hint-area").hidden = !this.area;
    element("hint-swipe").hidden = !(this.swipes && HAS_FINGERS);

    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      addEventListener(type, (event) => this.follow(event));
    }
    element("console").addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /**
   * A press belongs to where it began, however the finger slips. Only steering follows the finger.
   * @param {PointerEvent} event
   */
  begin(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const holder = `pointer ${event.pointerId}`;
    const button = target.closest("[data-key]");
    const keys = button ? [Number(button.getAttribute("data-key"))] : this.keysOnScreen(event);
    /** @type {Gesture} */
    let gesture = () => {};
    if (element("steering").contains(target)) {
      gesture = (now) => this.keypad.hold(holder, this.keysSteered(now));
    } else if (this.swipes && event.pointerType === "touch" && !keys.length) {
      gesture = this.swipe(holder, event);
    } else {
      this.keypad.hold(holder, keys);
    }
    element("console").setPointerCapture(event.pointerId); // It may be lifted outside the page.
    this.gestures.set(event.pointerId, gesture);
    gesture(event);
  }

  /** @param {PointerEvent} event */
  follow(event) {
    this.gestures.get(event.pointerId)?.(event);
    if (event.type !== "pointermove") {
      this.gestures.delete(event.pointerId);
      this.keypad.hold(`pointer ${event.pointerId}`, []);
    }
  }

  /** @param {PointerEvent} event */
  keysOnScreen(event) {
    if (!this.area) return [];
    const [left, top, width, height] = this.area;
    const [across, down] = this.screen.placeOf(event);
    const cell = [(across - left) / width, (down - top) / height].map((part) =>
      Math.floor(part * 4),
    );
    const isInside = cell.every((index) => index >= 0 && index < 4);
    return isInside ? [KEYPAD_ORDER[cell[1] * 4 + cell[0]]] : [];
  }

  /**
   * The arrows act as one pad, so that a thumb can roll round it and press two.
   * @param {PointerEvent} event
   */
  keysSteered(event) {
    const { left, top, width, height } = element("steering").getBoundingClientRect();
    const unit = Math.max(width, height) / 10;
    const across = (event.clientX - left - width / 2) / unit;
    const down = (event.clientY - top - height / 2) / unit;
    return this.keysOf(leanings(across, down));
  }

  /** @param {string[]} names Of controls, which this game may lack. */
  keysOf(names) {
    return names.flatMap((name) => this.controls[name] ?? []);
  }

  /**
   * A drag steers. A tap, a finger that rests, or a second finger presses the action key.
   * @type {(holder: string, start: PointerEvent) => Gesture}
   */
  swipe(holder, start) {
    const act = () => this.keypad.hold(holder, this.keysOf(["a"]));
    if (this.gestures.size) return act;
    const rest = setTimeout(act, TAP_TIME);
    let hasSteered = false;
    return ({ type, clientX, clientY }) => {
      const across = (clientX - start.clientX) / SWIPE_DISTANCE;
      const names = leanings(across, (clientY - start.clientY) / SWIPE_DISTANCE);
      hasSteered ||= names.length > 0;
      if (hasSteered || type === "pointerup" || type === "pointercancel") clearTimeout(rest);
      if (hasSteered) this.keypad.hold(holder, this.keysOf(names));
      else if (type === "pointerup") act();
    };
  }
}

/**
 * The part of the display over which the keypad lies, if any: left, top, width and height, each as
 * a fraction.
 * @param {import("./game.js").Game} game
 */
function keypadArea({ options, platform }) {
  const size = [platform.screen_width, platform.screen_height];
  if (options.keypadRect) return options.keypadRect.map((part, index) => part / size[index % 2]);
  if (options.touchInputMode === "seg16fill") return [0, 0, 1, 1];
  const square = size[1] / size[0];
  return options.touchInputMode === "seg16" ? [(1 - square) / 2, 0, square, 1] : null;
}
