// Two small helpers for all that writes to the page.

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} value */
export function hex(value, digits = 1) {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}
