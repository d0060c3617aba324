// The buttons beside the screen: arrows if the game has them, and the whole keypad in its own order.
// They are laid out once. During play only their colours change.

import { element, HAS_FINGERS, hex, make } from "./document.js";
import { CONTROL_KEYS, keyboardMark } from "./keyboard.js";
import { KEYPAD_ORDER } from "./keypad.js";

/** @type {Record<string, string>} Each arrow's row and column in a cross. */
const CROSS = { up: "1 / 2", down: "3 / 2", left: "2 / 1", right: "2 / 3" };
/** @type {Record<string, string>} */
const PAIRS = { "left,right": "across", "up,down": "upright" };
const LABELS = new Map(Object.values(CONTROL_KEYS));

export class Buttons {
  /** @param {import("./game.js").Game} game */
  constructor(game) {
    const { controls, lit, options } = game;
    document.body.classList.toggle("fingers", HAS_FINGERS);
    const hasArrows = HAS_FINGERS && !["swipe", "vip"].includes(options.touchInputMode);
    const arrows = Object.keys(CROSS).filter((name) => hasArrows && name in controls);
    const pair = PAIRS[arrows.join()];
    element("steering").classList.add(pair ?? "cross");
    for (const name of arrows) {
      const arrow = keyButton(controls[name], make("b", LABELS.get(name) ?? ""));
      if (!pair) arrow.style.gridArea = CROSS[name];
      element("steering").append(arrow);
    }

    // Beside arrows, the game's other keys stand out. One that reads all sixteen names its own.
    const wanted = lit.length < 16 ? lit : Object.values(controls);
    const steering = arrows.map((name) => controls[name]);
    const actions = arrows.length ? wanted.filter((key) => !steering.includes(key)) : [];
    for (const keypad of [element("buttons"), element("layout")]) {
      keypad.append(...KEYPAD_ORDER.map((key) => keypadButton(key, game)));
    }
    const places = actions.map((key) => KEYPAD_ORDER.indexOf(key));
    for (const place of places) element("buttons").children[place].classList.add("action");
    const rows = trackSizes(places.map((place) => place >> 2));
    const columns = trackSizes(places.map((place) => place & 3));
    element("buttons").style.gridTemplate = `${rows} / ${columns}`;

    this.lit = lit;
    this.all = [...document.querySelectorAll("[data-key]")];
  }

  /**
   * A key that the game turns out to read lights up in its place.
   * @type {(keypad: import("./keypad.js").Keypad, testedKeys: number) => void}
   */
  light(keypad, testedKeys) {
    for (const button of this.all) {
      const key = Number(button.getAttribute("data-key"));
      if (this.lit.includes(key) || (testedKeys >> key) & 1) button.classList.add("lit");
      button.classList.toggle("held", keypad.isHeld(key));
    }
  }
}

/** @param {number[]} large Which of the four rows, or of the four columns. */
function trackSizes(large) {
  return [0, 1, 2, 3].map((track) => (large.includes(track) ? "3fr" : "2fr")).join(" ");
}

/** @type {(key: number, ...labels: Node[]) => HTMLElement} */
function keyButton(key, ...labels) {
  const button = make("div", ...labels);
  button.role = "button";
  button.dataset.key = String(key);
  return button;
}

/**
 * It has each name that instructions may use: its digit, the keyboard's letter, and its purpose.
 * @type {(key: number, game: import("./game.js").Game) => HTMLElement}
 */
function keypadButton(key, { controls, options }) {
  const names = Object.keys(controls).filter((name) => controls[name] === key);
  const text = names.map((name) => caption(name, options.instructions ?? "")).find(Boolean) ?? "";
  const mark = [keyboardMark(key)].filter(({ textContent }) => textContent !== hex(key));
  const button = keyButton(key, make("b", hex(key)), ...mark, make("small", text));
  button.style.setProperty("--letters", String(text.length || 1));
  return button;
}

/** @type {(control: string, instructions: string) => string} */
function caption(control, instructions) {
  const name = control.replace("player2", "").toLowerCase();
  const label = LABELS.get(name) ?? name; // A game may name further controls, such as "menu".
  if (control.startsWith("player2")) return `P2 ${name in CROSS ? label : name}`;
  const isSpaceOrEnter = name === "a" || name === "b";
  return isSpaceOrEnter && !new RegExp(`\\b${label}\\b`, "i").test(instructions) ? "" : label;
}
