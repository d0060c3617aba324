// Gamepads, in the browser's standard mapping. In a game for two, the second is player 2's.

import { controls } from "./game.js";

const GAMEPAD_BUTTONS = { a: [0, 2], b: [1, 3], up: [12], down: [13], left: [14], right: [15] };
const DEAD_ZONE = 0.5;

/**
 * The directions in which a stick or a finger leans, by more than 1.
 * @type {(across: number, down: number) => string[]}
 */
export function leanings(across, down) {
  const least = Math.max(1, Math.abs(across) / 2, Math.abs(down) / 2); // Narrow diagonals.
  const leans = { left: -across, right: across, up: -down, down };
  return Object.entries(leans).flatMap(([name, lean]) => (lean > least ? [name] : []));
}

/** The keys that they hold now. */
export function gamepadKeys() {
  const isForTwo = Object.keys(controls).some((name) => name.startsWith("player2"));
  return connectedGamepads().flatMap((gamepad, index) =>
    controlsOf(gamepad).flatMap((name) => {
      const second = `player2${name[0].toUpperCase()}${name.slice(1)}`;
      return controls[index && isForTwo ? second : name] ?? [];
    }),
  );
}

function connectedGamepads() {
  try {
    return navigator.getGamepads().filter((gamepad) => gamepad !== null);
  } catch {
    return []; // The page around this one does not allow them.
  }
}

/** @param {Gamepad} gamepad */
function controlsOf({ axes, buttons }) {
  const pressed = Object.entries(GAMEPAD_BUTTONS).flatMap(([name, numbers]) =>
    numbers.some((number) => buttons[number]?.pressed) ? [name] : [],
  );
  return [...new Set([...pressed, ...leanings(axes[0] / DEAD_ZONE, axes[1] / DEAD_ZONE)])];
}
