// The drawing pad.

import { followPointer } from "../dom.js";

const PEN = 0.065; // Of the pad's width, which gives strokes as thick as MNIST's.

export function drawingPad(canvas, changed) {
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
  followPointer(canvas, { press: strokeTo, move: strokeTo, release: () => (last = null) });
  return { clear, picture: () => new Promise((resolve) => canvas.toBlob(resolve)) };
}
