// A trace as a picture: the input, a column of units for each layer, and the scores.

import { percent, svg } from "../dom.js";

const TOP = 34;
const NARROW = 560;

function geometry(width, height, { pixels, layers, labels }) {
  const isNarrow = width < NARROW;
  const side = Math.min(0.26 * width, 0.6 * height);
  const pixel = side / Math.max(pixels.length, pixels[0].length);
  const middle = (TOP + height) / 2;
  const radius = isNarrow ? 7 : 11;
  const name = 9 * Math.max(...labels.map((label) => label.length));
  const bar = isNarrow ? 0 : 0.11 * width;
  const last = width - bar - name - radius - 56;
  const columnAt = (depth) => side + ((last - side) * (depth + 1)) / layers.length;

  /** The middle of a unit, or of a pixel at depth -1. */
  function at(depth, index) {
    if (depth < 0) {
      const [row, column] = [Math.floor(index / pixels[0].length), index % pixels[0].length];
      return [1 + (column + 0.5) * pixel, middle + (row + 0.5 - pixels.length / 2) * pixel];
    }
    const { units } = layers[depth];
    const step = Math.min(44, (height - TOP) / units.length);
    return [columnAt(depth), middle + (units.indexOf(index) + 0.5 - units.length / 2) * step];
  }
  return { at, columnAt, pixel, radius, name, bar, isNarrow };
}

function input({ pixels }, { at, pixel }) {
  const square = (index, attributes) => {
    const [x, y] = at(-1, index).map((middle) => middle - pixel / 2);
    return svg("rect", { x, y, width: pixel, height: pixel, ...attributes });
  };
  const [width, height] = [pixels[0].length * pixel, pixels.length * pixel];
  const inked = pixels.flat().flatMap((ink, index) =>
    ink ? [square(index, { class: "pixel", opacity: ink })] : [],
  );
  const caption = svg("text", { x: width / 2, y: 14, class: "caption" }, `${pixels[0].length} × ${pixels.length}`);
  return [square(0, { class: "frame", width, height }), ...inked, caption];
}

function connections(layer, depth, { at }) {
  const strongest = Math.max(...layer.connections.map(([, , share]) => Math.abs(share)));
  return layer.connections.toReversed().map(([from, to, share]) => {
    const [[x0, y0], [x1, y1]] = [at(depth - 1, from), at(depth, to)];
    const strength = Math.abs(share) / strongest;
    return svg("path", {
      d: `M${x0} ${y0}C${(x0 + x1) / 2} ${y0} ${(x0 + x1) / 2} ${y1} ${x1} ${y1}`,
      class: share > 0 ? "for" : "against",
      opacity: 0.08 + (depth ? 0.72 : 0.4) * strength,
      "stroke-width": 0.5 + (depth ? 2.5 : 1) * strength,
    });
  });
}

function units(layer, depth, { at, radius }) {
  const most = Math.max(...layer.activations.map(Math.abs)) || 1;
  return layer.units.map((index, place) => {
    const [cx, cy] = at(depth, index);
    const activation = layer.activations[place];
    return svg(
      "g",
      { class: "unit" },
      svg("title", {}, `Unit ${index + 1}: ${activation.toFixed(2)}`),
      svg("circle", { cx, cy, r: radius }),
      svg("circle", { cx, cy, r: radius, class: "glow", opacity: Math.abs(activation) / most }),
    );
  });
}

function scores({ layers, labels, label }, { at, radius, name, bar }) {
  const { units, activations } = layers.at(-1);
  return units.map((index, place) => {
    const [x, y] = at(layers.length - 1, index);
    const left = x + radius + 16 + name;
    const track = { x: left, y: y - 4, height: 8, rx: 4 };
    return svg(
      "g",
      { class: labels[index] === label ? "score chosen" : "score" },
      svg("text", { x: x + radius + 8, y }, labels[index]),
      svg("rect", { ...track, width: bar }),
      svg("rect", { ...track, width: bar * activations[place], class: "glow" }),
      svg("text", { x: left + bar + 39, y, class: "share" }, label ? percent(activations[place]) : ""),
    );
  });
}

function caption({ width, units }, depth, { layers }, { columnAt, isNarrow }) {
  const count = units.length < width ? `${units.length} of ${width}` : width;
  const noun = depth === layers.length - 1 ? "scores" : "units";
  const text = isNarrow ? String(count) : `${count} ${noun}`;
  return svg("text", { x: columnAt(depth), y: 14, class: "caption" }, text);
}

export function drawDiagram(canvas, trace) {
  const { width, height } = canvas.getBoundingClientRect();
  if (!width) return;
  const shape = geometry(width, height, trace);
  canvas.replaceChildren(
    ...input(trace, shape),
    ...trace.layers.flatMap((layer, depth) => connections(layer, depth, shape)),
    ...trace.layers.flatMap((layer, depth) => units(layer, depth, shape)),
    ...trace.layers.map((layer, depth) => caption(layer, depth, trace, shape)),
    ...scores(trace, shape),
  );
}
