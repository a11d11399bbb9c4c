// The weights of a network with one hidden layer: as a graph, or as pictures.

import { colour, fill, scale, tiles } from "./canvas.js";

const MOST_LABELLED = 5; // With more hidden units there is no room for numbers.

/** Gives the two layers of a frame. The state holds each one's `w`, row by row, and its `b`. */
export function layersOf({ state, widths }) {
  const bytes = new DataView(Uint8Array.from(atob(state), (letter) => letter.charCodeAt()).buffer);
  let read = 0;
  const take = (length) => Array.from({ length }, () => bytes.getFloat32(4 * read++, true));
  return widths.slice(1).map((outputs, depth) => ({
    w: Array.from({ length: widths[depth] }, () => take(outputs)),
    b: take(outputs),
  }));
}

const written = (weight) => weight.toFixed(Math.abs(weight) < 10 ? 1 : 0).replace("-", "−");
const largest = (values) => Math.max(...values.map(Math.abs));

export function drawGraph(sheet, layers) {
  const widths = [layers[0].w.length, ...layers.map(({ b }) => b.length)];
  const height = Math.min(sheet.height, Math.max(sheet.width, 24 * widths[1]));
  const radius = (depth) => Math.min(19, (0.42 * height) / widths[depth]);
  const at = (depth, unit) => [
    scale([0, 2], [22, sheet.width - 22])(depth),
    sheet.height / 2 + height * ((unit + 0.5) / widths[depth] - 0.5),
  ];

  const edges = layers.flatMap(({ w }, depth) =>
    w.flatMap((row, from) =>
      row.map((weight, to) => ({ weight, depth, ends: [at(depth, from), at(depth + 1, to)] })),
    ),
  );
  for (const { weight, ends } of edges) {
    const strength = Math.tanh(Math.abs(weight) / 4);
    const ink = fill(Math.sign(weight) * (0.35 + 0.65 * strength));
    sheet.line(ends, ink, 1 + 0.35 * radius(1) * strength);
  }
  for (const { weight, depth, ends } of widths[1] <= MOST_LABELLED ? edges : []) {
    const along = depth ? 0.35 : 0.7; // Near the hidden units, where the edges lie apart.
    const [x, y] = ends[0].map((start, axis) => start + along * (ends[1][axis] - start));
    sheet.box([x - 15, y - 8], [30, 15], colour("card"));
    sheet.text(written(weight), [x, y], { ink: colour("ink") });
  }

  layers[0].w.forEach((_, input) => {
    sheet.disc(at(0, input), radius(0), colour("ground"), colour("faint"));
    sheet.text(widths[0] > 1 ? `x${"₁₂"[input]}` : "x", at(0, input), { size: 14 });
  });
  layers.forEach(({ b }, before) =>
    b.forEach((bias, unit) => {
      const [centre, size] = [at(before + 1, unit), radius(before + 1)];
      sheet.disc(centre, size, fill(0.45 * Math.tanh(bias / 2)), colour("faint"));
      if (size >= 14) sheet.text(written(bias), centre, { ink: colour("ink") });
    }),
  );
}

export function drawFilters(sheet, [hidden, output]) {
  const { side: pitch, at } = tiles(hidden.b.length, 1.15, sheet);
  const side = 0.9 * pitch;
  const [strongestIn, strongestOut] = [hidden, output].map(({ w }) => largest(w.map(largest)));
  output.w.forEach((votes, unit) => {
    const [[x, y], cell] = [at(unit), side / votes.length];
    sheet.heatMap(hidden.w.map((row) => (1.4 * row[unit]) / strongestIn), [x, y], side);
    votes.forEach((vote, digit) =>
      sheet.box([x + digit * cell, y + 1.03 * side], [cell, cell], fill(vote / strongestOut)),
    );
  });
}
