// The help: the game's own words, and how to play it on the device in hand.

import { element, HAS_FINGERS, hex, make } from "./document.js";
import { CONTROL_KEYS } from "./keyboard.js";

/** @param {import("./game.js").Game} game */
export function writeHelp({ options, controls }) {
  const { title, author, year, description } = options;
  const byline = [author && `by ${author}`, year].filter(Boolean).join(", ");
  const credit = [title, author].filter(Boolean).join(" · ");
  for (const [id, text] of Object.entries({ credit, title, byline, description })) {
    element(id).textContent = text ?? "";
  }

  /** @type {(sign: Node | string, meaning: string) => void} */
  const explain = (sign, meaning) =>
    element("legend").append(make("li", make("kbd", sign), meaning));
  if (HAS_FINGERS) {
    for (const button of element("bar").querySelectorAll("button:not(#help, [hidden])")) {
      explain(button.children[0].cloneNode(true), button.ariaLabel ?? "");
    }
  } else {
    for (const [name, label] of Object.values(CONTROL_KEYS)) {
      if (name in controls) explain(label, `Key ${hex(controls[name])}`);
    }
    explain("P", "Pause");
    explain("M", "Mute");
    element("instructions").before(element("guide")); // A phone shows its keys all the time.
  }
}
