// The keyboard. The keypad goes by each key's place, whatever letter a layout prints there.

import { KEYPAD_ORDER } from "./keypad.js";

const KEYBOARD_MARKS = [..."1234QWERASDFZXCV"];
const KEYBOARD_PLACES = KEYBOARD_MARKS.map((mark) => (mark < "A" ? `Digit${mark}` : `Key${mark}`));

/** @type {Record<string, string>} */
const KEYBOARD_CONTROLS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  Space: "a",
  Enter: "b",
};

/** @type {(key: number) => string} What a QWERTY keyboard prints in that key's place. */
export function keyboardMark(key) {
  return KEYBOARD_MARKS[KEYPAD_ORDER.indexOf(key)];
}

/**
 * @param {import("./keypad.js").Keypad} keypad
 * @param {import("./bindings.js").Bindings} bindings
 * @param {Record<string, () => void>} commands By letter.
 */
export function listenToKeyboard(keypad, bindings, commands) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (document.querySelector("dialog[open]")) return;
    const isForButton = event.code === "Space" || event.code === "Enter";
    if (isForButton && event.target instanceof HTMLButtonElement) return; // Reached with Tab.
    const place = KEYBOARD_PLACES.indexOf(event.code);
    const key = KEYPAD_ORDER[place] ?? bindings.keys[KEYBOARD_CONTROLS[event.code]];
    if (key !== undefined) {
      event.preventDefault(); // Or the arrows and Space would scroll the page around this one.
      if (!event.repeat) keypad.hold(event.code, [key]);
    } else if (!event.repeat) {
      commands[event.key.toUpperCase()]?.();
    }
  });
  addEventListener("keyup", (event) => keypad.hold(event.code, []));
}
