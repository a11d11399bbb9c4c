// What the network answers: a decision surface, a curve, or names for digits.

import { colour, fill, scale, tiles } from "./canvas.js";

const MARGIN = 26; // For an axis's numbers.

/** Gives the edges of the largest square that leaves room for its axes. */
function square({ width, height }) {
  const side = Math.min(width, height) - MARGIN;
  const [left, top] = [(width - side + MARGIN) / 2, (height - side - MARGIN) / 2];
  return { side, left, top, right: left + side, bottom: top + side };
}

export function drawSurface(sheet, { inputs, targets, probes }, outputs) {
  const { side, left, top, right, bottom } = square(sheet);
  const range = [probes[0][0], probes.at(-1)[0]];
  const [across, up] = [scale(range, [left, right]), scale(range, [bottom, top])];

  sheet.heatMap(outputs.map(([output]) => 0.75 * (2 * output - 1)), [left, top], side, true);
  sheet.line([[left, top], [left, bottom], [right, bottom]], colour("line"));
  for (const tick of [0, 1]) {
    sheet.text(tick, [across(tick), bottom + MARGIN / 2]);
    sheet.text(tick, [left - MARGIN / 2, up(tick)]);
  }
  sheet.text("x₁", [across(0.5), bottom + MARGIN / 2], { size: 14 });
  sheet.text("x₂", [left - MARGIN / 2, up(0.5)], { size: 14 });
  inputs.forEach(([x, y], index) => {
    sheet.disc([across(x), up(y)], 13, fill(2 * targets[index] - 1), "white");
    sheet.text(targets[index], [across(x), up(y) + 1], { ink: "white", size: 14, weight: 700 });
  });
}

export function drawCurve(sheet, { inputs, targets, probes }, outputs) {
  const { left, top, right, bottom } = square(sheet);
  const across = scale([probes[0][0], probes.at(-1)[0]], [left, right]);
  const up = scale([-0.4, 1.6], [bottom, top]);
  const curve = (heights) => probes.map(([x], index) => [across(x), up(heights[index])]);

  for (const y of [0, 1]) {
    sheet.line([[left, up(y)], [right, up(y)]], colour("line"));
    sheet.text(y, [left - MARGIN / 2, up(y)]);
  }
  for (const x of [-1, 0, 1]) {
    sheet.line([[across(x), top], [across(x), bottom]], colour("line"));
    sheet.text(x, [across(x), bottom + MARGIN / 2]);
  }
  inputs.forEach(([x], index) => sheet.disc([across(x), up(targets[index])], 2.2, colour("faint")));
  sheet.line(curve(probes.map(([x]) => x * x)), colour("doubt"), 1.5);
  sheet.line(curve(outputs.flat()), colour("accent"), 3);
}

export function drawDigits(sheet, { inputs, targets }, outputs) {
  const { side, at } = tiles(inputs.length, 1.35, sheet);
  inputs.forEach((pixels, index) => {
    const answer = outputs[index].indexOf(Math.max(...outputs[index]));
    const [[x, y], isRight] = [at(index), answer === targets[index]];
    sheet.heatMap(pixels.map((ink) => (isRight ? ink : -ink)), [x, y], side, true);
    const look = isRight ? {} : { ink: colour("doubt-ink"), weight: 700 };
    sheet.text(answer, [x + side / 2, y + 1.1 * side], look);
  });
}
