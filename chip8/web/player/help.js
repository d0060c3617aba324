// The help's part about the controls, for the device in hand. The export writes the game's own words.

import { element, HAS_FINGERS, hex, make } from "./document.js";
import { controls } from "./game.js";
import { CONTROL_LABELS } from "./keyboard.js";
import { KEYPAD_AREA, SWIPES } from "./touch.js";

export function writeHelp() {
  element("hint-area").hidden = !KEYPAD_AREA;
  element("hint-buttons").hidden = Boolean(KEYPAD_AREA);
  element("hint-swipe").hidden = !SWIPES;

  /** @type {(sign: Node | string, meaning: string) => void} */
  const explain = (sign, meaning) =>
    element("legend").append(make("li", make("kbd", sign), meaning));
  if (HAS_FINGERS) {
    for (const button of element("bar").querySelectorAll("button:not(#help, [hidden])")) {
      explain(button.children[0].cloneNode(true), button.ariaLabel ?? "");
    }
  } else {
    for (const [name, label] of Object.entries(CONTROL_LABELS)) {
      if (name in controls) explain(label, `Key ${hex(controls[name])}`);
    }
    explain("P", "Pause");
    explain("M", "Mute");
    element("instructions").before(element("guide")); // A phone shows its keys all the time.
  }
}
