// The game's own words, and how its keys lie. They are set as text, and never read as HTML.

import { element, hex } from "./document.js";
import { keyboardMark } from "./keyboard.js";
import { KEYPAD_ORDER } from "./keypad.js";

/** @param {import("./game.js").Options} options */
export function writeHelp({ title, author, year, description, instructions }) {
  const byline = [author && `by ${author}`, year].filter(Boolean).join(", ");
  const credit = [title, author].filter(Boolean).join(" · ");
  for (const [id, text] of Object.entries({ credit, title, byline, description, instructions })) {
    element(id).textContent = text ?? "";
  }
  for (const key of KEYPAD_ORDER) {
    const cell = element("layout").appendChild(document.createElement("div"));
    const letter = document.createElement("small");
    letter.textContent = keyboardMark(key);
    cell.append(hex(key), letter);
  }
}

/** @param {import("./bindings.js").Bindings} bindings */
export function writeShortcuts({ keys, used }) {
  const labels = { up: "↑", down: "↓", left: "←", right: "→", a: "Space", b: "Enter" };
  const bound = Object.entries(labels)
    .filter(([name]) => used.has(keys[name]))
    .map(([name, label]) => `${label} is key ${hex(keys[name])}. `);
  element("shortcuts").textContent = `${bound.join("")}P pauses, and M mutes.`;
}
