// Fingers and the mouse: on buttons beside the screen, and on the screen itself.

import { element, hex } from "./document.js";
import { leanings } from "./gamepads.js";
import { keyboardMark } from "./keyboard.js";
import { KEYPAD_ORDER } from "./keypad.js";

/** @type {Record<string, [string, number, number]>} Each arrow's label, row and column. */
const ARROWS = { up: ["↑", 1, 2], left: ["←", 2, 1], right: ["→", 2, 3], down: ["↓", 3, 2] };
const MOST_BUTTONS = 6; // Beside the arrows. More are easier to find in the keypad's own order.
const USUAL = /^(up|down|left|right|a|b|player2.*)$/;
const SWIPE_DISTANCE = 24; // CSS pixels.
const TAP_TIME = 150; // Milliseconds, after which a finger that has not moved is holding a key.

export class TouchControls {
  /**
   * @param {import("./keypad.js").Keypad} keypad
   * @param {import("./bindings.js").Bindings} bindings
   * @param {import("./screen.js").GameScreen} screen
   * @param {import("./game.js").Game} game
   */
  constructor(keypad, bindings, screen, game) {
    this.keypad = keypad;
    this.bindings = bindings;
    this.screen = screen;
    this.mode = game.options.touchInputMode;
    this.area = keypadArea(game);
    this.hasFingers = matchMedia("(pointer: coarse)").matches;
    this.showsAllKeys = false;
    this.steering = element("steering");
    this.buttons = element("buttons");
    /** @type {Map<number, (event: PointerEvent) => void>} What each pointer that is down does. */
    this.gestures = new Map();

    const surface = element("console");
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId); // The buttons may be replaced under it.
      this.begin(event);
    });
    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      surface.addEventListener(type, (event) => this.follow(event));
    }
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    this.layOut();
  }

  /** @param {PointerEvent} event */
  begin(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const holder = `pointer ${event.pointerId}`;
    /** @type {(event: PointerEvent) => void} */
    let gesture = (now) => this.keypad.hold(holder, this.keysUnder(now));
    if (this.steering.contains(target)) {
      gesture = (now) => this.keypad.hold(holder, this.keysSteered(now));
    } else if (this.mode === "swipe" && event.pointerType === "touch" && !target.dataset.key) {
      gesture = this.swipe(holder, event);
    }
    this.gestures.set(event.pointerId, gesture);
    gesture(event);
    if (event.pointerType === "touch" && !this.hasFingers) {
      this.hasFingers = true;
      this.layOut();
    }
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
  keysUnder(event) {
    const target = document.elementFromPoint(event.clientX, event.clientY);
    if (target instanceof HTMLElement && target.dataset.key) return [Number(target.dataset.key)];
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
    const { left, top, width, height } = this.steering.getBoundingClientRect();
    const unit = Math.max(width, height) / 10;
    const across = (event.clientX - left - width / 2) / unit;
    const down = (event.clientY - top - height / 2) / unit;
    return leanings(across, down)
      .filter((name) => this.directions().includes(name))
      .map((name) => this.bindings.keys[name]);
  }

  /**
   * A drag steers. A tap, a finger that rests, or a second finger presses the action key.
   * @type {(holder: string, start: PointerEvent) => (event: PointerEvent) => void}
   */
  swipe(holder, start) {
    const act = () => this.keypad.hold(holder, [this.bindings.keys.a]);
    if (this.gestures.size) return act;
    const rest = setTimeout(act, TAP_TIME);
    let hasSteered = false;
    return ({ type, clientX, clientY }) => {
      const across = (clientX - start.clientX) / SWIPE_DISTANCE;
      const names = leanings(across, (clientY - start.clientY) / SWIPE_DISTANCE);
      hasSteered ||= names.length > 0;
      if (hasSteered || type === "pointerup" || type === "pointercancel") clearTimeout(rest);
      const keys = names.map((name) => this.bindings.keys[name]);
      if (hasSteered) this.keypad.hold(holder, keys);
      else if (type === "pointerup") act();
    };
  }

  directions() {
    return this.mode === "gamepad" ? Object.keys(ARROWS) : this.bindings.directions();
  }

  /** Build the buttons anew, for the keys that the game is now known to use. */
  layOut() {
    this.steering.replaceChildren();
    this.buttons.replaceChildren();
    if (this.showsAllKeys || (this.hasFingers && this.mode === "vip")) this.addKeypad(KEYPAD_ORDER);
    else if (this.hasFingers && !this.area && this.mode !== "swipe") this.addUsedKeys();
  }

  addUsedKeys() {
    const { keys, used, named, hasWaited } = this.bindings;
    const steered = this.directions().map((name) => keys[name]);
    /** @param {Iterable<number>} some */
    const others = (some) =>
      KEYPAD_ORDER.filter((key) => [...some].includes(key) && !steered.includes(key));

    if (this.mode === "gamepad") this.addGamepad(others([keys.a, keys.b, ...Object.values(named)]));
    else if (!used.size) this.addKeypad(hasWaited ? KEYPAD_ORDER : []);
    else if (others(used).length <= MOST_BUTTONS) this.addGamepad(others(used));
    // With its controls named, a game that tests many more is only looking for "any key".
    else if ("a" in named) this.addGamepad(others(Object.values(named)));
    else this.addKeypad([...used]);
  }

  /** @param {number[]} extras */
  addGamepad(extras) {
    const { keys, named } = this.bindings;
    const directions = this.directions();
    const isCross = !["left,right", "up,down"].includes(directions.join());
    this.steering.classList.toggle("cross", isCross);
    for (const name of directions) {
      const [label, row, column] = ARROWS[name];
      const squeeze = (/** @type {number} */ line) => (isCross ? line : Math.ceil(line / 2));
      this.steering.append(keyButton(keys[name], squeeze(row), squeeze(column), label));
    }
    const rows = extras.length === 4 ? 2 : 3;
    for (const [index, key] of extras.entries()) {
      // A game may name more controls than the usual six, such as "menu".
      const name = Object.keys(named).find((name) => named[name] === key && !USUAL.test(name));
      const button = keyButton(key, (index % rows) + 1, Math.floor(index / rows) + 1, name);
      button.className = name ? "round worded" : "round";
      this.buttons.append(button);
    }
  }

  /** @param {number[]} keys Each keeps its place among the others. */
  addKeypad(keys) {
    for (const key of keys) {
      const place = KEYPAD_ORDER.indexOf(key);
      this.buttons.append(keyButton(key, (place >> 2) + 1, (place & 3) + 1));
    }
  }

  lightHeldKeys() {
    for (const button of [...this.steering.children, ...this.buttons.children]) {
      button.classList.toggle("held", this.keypad.isHeld(Number(button.getAttribute("data-key"))));
    }
  }
}

/** @type {(key: number, row: number, column: number, label?: string) => HTMLElement} */
function keyButton(key, row, column, label) {
  const button = document.createElement("div");
  button.textContent = label ?? hex(key);
  // Many games name their keys by the keyboard: "press E".
  if (!label && keyboardMark(key) !== hex(key)) button.dataset.mark = keyboardMark(key);
  button.role = "button";
  button.dataset.key = String(key);
  button.style.gridArea = `${row} / ${column}`;
  return button;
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
