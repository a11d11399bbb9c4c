// A figure of a run, drawn over its steps.

import { percent } from "../dom.js";
import { colour, scale } from "./canvas.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [44, 14, 8, 22];
const SMALLEST = 1e-6; // A logarithmic axis goes no lower.

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Gives up to six round numbers, from 0 to at least `most`. */
function evenTicks(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / 5, 1)));
  const gap = [1, 2, 5, 10].map((times) => times * power).find((gap) => 5 * gap >= most);
  return Array.from({ length: Math.ceil(most / gap) + 1 }, (_, index) => index * gap);
}

export function percentages() {
  return { ticks: [0, 0.25, 0.5, 0.75, 1], place: (share) => share, written: percent };
}

export function logarithmic(values) {
  const place = (value) => Math.log10(Math.max(value, SMALLEST));
  const low = Math.floor(place(Math.min(...values)));
  const high = Math.max(low + 1, Math.ceil(place(Math.max(...values))));
  const ticks = Array.from({ length: high - low + 1 }, (_, index) => Number(`1e${low + index}`));
  const written = (tick) => (tick < 0.001 ? tick.toExponential() : compact.format(tick));
  return { ticks, place, written };
}

/** Each series has an `ink`, and `points` of [step, value]. */
export function drawChart(sheet, series, axisFor) {
  const points = series.flatMap(({ points }) => points);
  const { ticks, place, written } = axisFor(points.map(([, value]) => value));
  const steps = evenTicks(Math.max(...points.map(([step]) => step), 10));
  const across = scale([0, steps.at(-1)], [LEFT, sheet.width - RIGHT]);
  const up = scale([ticks[0], ticks.at(-1)].map(place), [sheet.height - BOTTOM, TOP]);

  for (const tick of ticks) {
    const y = up(place(tick));
    sheet.line([[LEFT, y], [sheet.width - RIGHT, y]], colour("line"));
    sheet.text(written(tick), [LEFT - 7, y], { align: "right" });
  }
  for (const step of steps) sheet.text(compact.format(step), [across(step), sheet.height - 7]);
  for (const { points, ink } of series.toReversed()) {
    const line = points.map(([step, value]) => [across(step), up(place(value))]);
    sheet.line(line, colour(ink), 2);
    sheet.disc(line.at(-1), 3, colour(ink));
  }
}
