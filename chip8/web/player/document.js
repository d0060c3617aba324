// Small helpers for all that writes to the page.

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A new element. Strings among its children are text, and are never read as HTML.
 * @type {(tag: string, ...children: (Node | string)[]) => HTMLElement}
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Is this a phone or a tablet? It is asked once, so that nothing moves during play. */
export const HAS_FINGERS = matchMedia("(pointer: coarse)").matches;
