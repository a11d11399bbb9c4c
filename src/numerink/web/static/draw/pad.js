// The drawing pad.

import { followPointer } from "../dom.js";

const PEN = 0.065; // Of the pad's width, which gives strokes as thick as MNIST's.

/** A stroke may begin anywhere on the `card`, since a hand often starts just off the canvas. */
export function drawingPad(card, changed) {
  const canvas = card.querySelector("canvas");
  const context = canvas.getContext("2d");
  let last;

  function strokeTo({ clientX, clientY }) {
    const { x, y, width } = canvas.getBoundingClientRect();
    const point = [clientX - x, clientY - y].map((length) => (length * canvas.width) / width);
    context.beginPath();
    context.moveTo(...(last ?? point));
    context.lineTo(...point);
    context.stroke();
    last = point;
    changed();
  }

  function press(event) {
    if (event.target.closest("button")) return false;
    getSelection().removeAllRanges(); // The browser would drag a selected canvas, ending the stroke.
    strokeTo(event);
  }

  function clear() {
    context.fillRect(0, 0, canvas.width, canvas.height);
    changed();
  }

  Object.assign(context, {
    fillStyle: "white",
    strokeStyle: "#1b2350",
    lineCap: "round",
    lineWidth: PEN * canvas.width,
  });
  followPointer(card, { press, move: strokeTo, release: () => (last = null) });
  return { clear, picture: () => new Promise((resolve) => canvas.toBlob(resolve)) };
}
