// The export lays out the buttons and the help. This fits them to the device in hand, and lights them.

import { element, HAS_FINGERS, make } from "./document.js";
import { keypadArea, options } from "./game.js";
import { keypad } from "./keypad.js";

export function fitToDevice() {
  document.body.classList.toggle("fingers", HAS_FINGERS);
  element("hint-area").hidden = !keypadArea;
  element("hint-buttons").hidden = Boolean(keypadArea);
  element("hint-swipe").hidden = options.touchInputMode !== "swipe";
  // A phone shows its keys all the time, so there the instructions come first.
  if (!HAS_FINGERS) element("instructions").before(element("guide"));
  for (const button of element("bar").querySelectorAll("button:not(#help, [hidden])")) {
    const icon = make("kbd", button.children[0].cloneNode(true));
    element("icons").append(make("li", icon, button.ariaLabel ?? ""));
  }
  // The letters are QWERTY's unless the browser knows better. It refuses in another site's frame.
  const layout = Reflect.get(navigator, "keyboard")?.getLayoutMap();
  layout?.then(showLetters, () => {});
}

/** @param {Map<string, string>} letters What is printed at each place on the keyboard. */
function showLetters(letters) {
  for (const mark of document.querySelectorAll("[data-key] kbd")) {
    mark.textContent = letters.get(`Key${mark.textContent}`)?.toUpperCase() ?? mark.textContent;
  }
}

/** @param {number} testedKeys A bit for each key that the game has read. It lights in its place. */
export function lightButtons(testedKeys) {
  for (const button of document.querySelectorAll("[data-key]")) {
    const key = Number(button.getAttribute("data-key"));
    if ((testedKeys >> key) & 1) button.classList.add("lit");
    button.classList.toggle("held", keypad.isHeld(key));
  }
}
