// The buttons beside the screen: arrows if the game has them, and the whole keypad in its own order.
// They are laid out once. During play only their colours change.

import { element, HAS_FINGERS, hex, make } from "./document.js";
import { controls, lit, options } from "./game.js";
import { CONTROL_LABELS, keyboardMark } from "./keyboard.js";
import { KEYPAD_ORDER, keypad } from "./keypad.js";

const DIRECTIONS = ["up", "down", "left", "right"];

export function layOutButtons() {
  document.body.classList.toggle("fingers", HAS_FINGERS);
  const hasArrows = HAS_FINGERS && !["swipe", "vip"].includes(options.touchInputMode);
  const arrows = DIRECTIONS.filter((name) => hasArrows && name in controls);
  element("steering").dataset.arrows = arrows.join(" "); // The style arranges them by this.
  for (const name of arrows) {
    const arrow = keyButton(controls[name], make("b", CONTROL_LABELS[name]));
    arrow.style.gridArea = name;
    element("steering").append(arrow);
  }

  // Beside arrows, the game's other keys stand out. If it reads all sixteen, the named ones do.
  const wanted = lit.length < 16 ? lit : Object.values(controls);
  const steering = arrows.map((name) => controls[name]);
  const actions = arrows.length ? wanted.filter((key) => !steering.includes(key)) : [];
  for (const key of KEYPAD_ORDER) {
    const button = keypadButton(key);
    button.classList.toggle("action", actions.includes(key));
    element("buttons").append(button);
    element("help-keypad").append(keypadButton(key));
  }
}

/** @param {number} testedKeys A bit for each key that the game has read. It lights in its place. */
export function lightButtons(testedKeys) {
  for (const button of document.querySelectorAll("[data-key]")) {
    const key = Number(button.getAttribute("data-key"));
    if (lit.includes(key) || (testedKeys >> key) & 1) button.classList.add("lit");
    button.classList.toggle("held", keypad.isHeld(key));
  }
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
 * @param {number} key
 */
function keypadButton(key) {
  const names = Object.keys(controls).filter((name) => controls[name] === key);
  const text = names.map(caption).find(Boolean) ?? "";
  const mark = [keyboardMark(key)].filter(({ textContent }) => textContent !== hex(key));
  const button = keyButton(key, make("b", hex(key)), ...mark, make("small", text));
  button.style.setProperty("--letters", String(text.length || 1));
  return button;
}

/** @param {string} control */
function caption(control) {
  const name = control.replace("player2", "").toLowerCase();
  // A game may name further controls, such as "menu".
  const label = Object.hasOwn(CONTROL_LABELS, name) ? CONTROL_LABELS[name] : name;
  if (control.startsWith("player2")) return `P2 ${DIRECTIONS.includes(name) ? label : name}`;
  if (name !== "a" && name !== "b") return label;
  return new RegExp(`\\b${label}\\b`, "i").test(options.instructions ?? "") ? label : "";
}
