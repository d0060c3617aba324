// The keyboard. The keypad goes by each key's place, whatever letter a layout prints there.

import { make } from "./document.js";
import { controls } from "./game.js";
import { KEYPAD_ORDER, keypad } from "./keypad.js";

const KEYBOARD_MARKS = [..."1234QWERASDFZXCV"];
const KEYBOARD_PLACES = KEYBOARD_MARKS.map((mark) => (mark < "A" ? `Digit${mark}` : `Key${mark}`));

/** @type {Record<string, string>} */
export const CONTROL_LABELS = { up: "↑", down: "↓", left: "←", right: "→", a: "Space", b: "Enter" };
const CONTROL_PLACES = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Space", "Enter"];

/**
 * What is printed in that key's place: as on QWERTY, unless the browser will tell us.
 * @param {number} key
 */
export function keyboardMark(key) {
  const letter = KEYBOARD_MARKS[KEYPAD_ORDER.indexOf(key)];
  const mark = make("kbd", letter);
  const layout = Reflect.get(navigator, "keyboard")?.getLayoutMap();
  /** @param {Map<string, string>} letters */
  const relabel = (letters) =>
    mark.replaceChildren(letters.get(`Key${letter}`)?.toUpperCase() ?? letter);
  layout?.then(relabel, () => {}); // It refuses in a frame from another site.
  return mark;
}

/** @param {Record<string, () => void>} commands By letter, or by that letter's place on QWERTY. */
export function listenToKeyboard(commands) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (document.querySelector("dialog[open]")) return;
    const isForButton = event.code === "Space" || event.code === "Enter";
    if (isForButton && event.target instanceof HTMLButtonElement) return; // Reached with Tab.
    const control = Object.keys(CONTROL_LABELS)[CONTROL_PLACES.indexOf(event.code)];
    const key = KEYPAD_ORDER[KEYBOARD_PLACES.indexOf(event.code)] ?? controls[control];
    // The arrows and Space would scroll the page around this one.
    if (control || key !== undefined) event.preventDefault();
    if (event.repeat) return;
    if (key !== undefined) keypad.hold(event.code, [key]);
    else (commands[event.key.toUpperCase()] ?? commands[event.code.replace("Key", "")])?.();
  });
  addEventListener("keyup", (event) => keypad.hold(event.code, []));
}
