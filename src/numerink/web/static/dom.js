// Elements are built from text nodes and attributes, never from markup, so names stay text.

export const $ = (selector) => document.querySelector(selector);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

// Never rounded up, so that 100% is not claimed for less.
export const percent = (share) => `${Math.floor(100 * share + 1e-9)}%`;

export const isEdited = (input) => input?.value !== input?.defaultValue;

/** Calls `press`, `move` and `release` for one mouse button, pen or finger at a time. */
export function followPointer(element, { press, move, release }) {
  let held = null;
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || held !== null || press(event) === false) return;
    held = event.pointerId;
    element.setPointerCapture(held);
  });
  element.addEventListener("pointermove", (event) => event.pointerId === held && move(event));
  for (const end of ["pointerup", "pointercancel"]) {
    element.addEventListener(end, (event) => {
      if (event.pointerId !== held) return;
      held = null;
      release(event);
    });
  }
}
