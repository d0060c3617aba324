// The keyboard. The keypad goes by each key's place, whatever letter a layout prints there.

import { controls } from "./game.js";
import { KEYPAD_ORDER, keypad } from "./keypad.js";

const PLACES = [..."1234QWERASDFZXCV"].map((mark) => (mark < "A" ? "Digit" : "Key") + mark);
/** @type {Record<string, string>} The control that each of these keys is. */
const CONTROL_KEYS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  Space: "a",
  Enter: "b",
};

/** @param {Record<string, () => void>} commands By letter, or by that letter's place on QWERTY. */
export function listenToKeyboard(commands) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (document.querySelector("dialog[open]")) return;
    const isForButton = event.code === "Space" || event.code === "Enter";
    if (isForButton && event.target instanceof HTMLButtonElement) return; // Reached with Tab.
    const control = CONTROL_KEYS[event.code];
    const key = KEYPAD_ORDER[PLACES.indexOf(event.code)] ?? controls[control];
    // The arrows and Space would scroll the page around this one.
    if (control || key !== undefined) event.preventDefault();
    if (event.repeat) return;
    if (key !== undefined) keypad.hold(event.code, [key]);
    else (commands[event.key.toUpperCase()] ?? commands[event.code.replace("Key", "")])?.();
  });
  addEventListener("keyup", (event) => keypad.hold(event.code, []));
}
