// Fingers and the mouse: on buttons beside the screen, and on the screen itself.

import { element } from "./document.js";
import { controls, keypadArea, options } from "./game.js";
import { leanings } from "./gamepads.js";
import { KEYPAD_ORDER, keypad } from "./keypad.js";

const SWIPE_DISTANCE = 24; // CSS pixels.
const TAP_TIME = 150; // Milliseconds, after which a finger that has not moved is holding a key.
const SWIPES = options.touchInputMode === "swipe";

/** @typedef {(event: PointerEvent) => void} Gesture Follows a pointer until it is lifted. */
/** @type {Map<number, Gesture>} By the pointer's id. */
const gestures = new Map();

/**
 * A press belongs to where it began, however the finger slips. Only steering follows the finger.
 * @param {PointerEvent} event
 */
export function beginGesture(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const keys = target.id === "screen" ? keysOnScreen(event) : keysOfButton(target);
  holdWith(event, keys);
  /** @type {Gesture} */
  let gesture = () => {};
  if (element("steering").contains(target)) gesture = (now) => holdWith(now, keysSteered(now));
  else if (SWIPES && event.pointerType === "touch" && !keys.length) gesture = swipe(event);
  element("console").setPointerCapture(event.pointerId); // It may be lifted outside the page.
  gestures.set(event.pointerId, gesture);
  gesture(event);
}

/** @param {PointerEvent} event It has moved, or has been lifted or cancelled. */
export function followGesture(event) {
  gestures.get(event.pointerId)?.(event);
  if (event.type !== "pointermove") {
    gestures.delete(event.pointerId);
    holdWith(event, []);
  }
}

/** @type {(pointer: PointerEvent, keys: number[]) => void} */
function holdWith({ pointerId }, keys) {
  keypad.hold(`pointer ${pointerId}`, keys);
}

/** @param {Element} target A button, a label on one, or anything else, which has no key. */
function keysOfButton(target) {
  const key = target.closest("[data-key]")?.getAttribute("data-key");
  return key ? [Number(key)] : [];
}

/** @param {string[]} names Of controls, which this game may lack. */
function keysOfControls(names) {
  return names.flatMap((name) => controls[name] ?? []);
}

/** @param {PointerEvent} event Its offset is measured on the picture before that is turned. */
function keysOnScreen({ offsetX, offsetY }) {
  if (!keypadArea) return [];
  const [left, top, width, height] = keypadArea;
  const { offsetWidth, offsetHeight } = element("screen");
  const column = Math.floor((4 * (offsetX / offsetWidth - left)) / width);
  const row = Math.floor((4 * (offsetY / offsetHeight - top)) / height);
  const isInside = [column, row].every((index) => index >= 0 && index < 4);
  return isInside ? [KEYPAD_ORDER[row * 4 + column]] : [];
}

/**
 * The arrows act as one pad. A thumb can roll round it, and between two arrows it presses both.
 * @param {PointerEvent} event
 */
function keysSteered({ clientX, clientY }) {
  const arrow = document.elementFromPoint(clientX, clientY)?.closest("#steering div");
  if (arrow) return keysOfButton(arrow);
  const { left, top, width, height } = element("steering").getBoundingClientRect();
  const unit = Math.max(width, height) / 10;
  const [across, down] = [clientX - left - width / 2, clientY - top - height / 2];
  return keysOfControls(leanings(across / unit, down / unit));
}

/**
 * A drag steers. A tap, a finger that rests, or a second finger presses the action key.
 * @type {(start: PointerEvent) => Gesture}
 */
function swipe(start) {
  const act = () => holdWith(start, keysOfControls(["a"]));
  if (gestures.size) return act;
  const rest = setTimeout(act, TAP_TIME);
  let hasSteered = false;
  return ({ type, clientX, clientY }) => {
    const across = (clientX - start.clientX) / SWIPE_DISTANCE;
    const names = leanings(across, (clientY - start.clientY) / SWIPE_DISTANCE);
    hasSteered ||= names.length > 0;
    if (hasSteered || type === "pointerup" || type === "pointercancel") clearTimeout(rest);
    if (hasSteered) holdWith(start, keysOfControls(names));
    else if (type === "pointerup") act();
  };
}
