// The Train view's four pictures, with their headings and keys.

import { html } from "../dom.js";
import { drawCurve, drawDigits, drawSurface } from "./answers.js";
import { Sheet } from "./canvas.js";
import { drawChart, logarithmic, percentages } from "./chart.js";
import { drawFilters, drawGraph, layersOf } from "./weights.js";

const grouped = (number) => number.toLocaleString();

const GRAPH = { draw: drawGraph, note: "Circles hold the biases." };
const LOOKS = {
  xor: {
    answers: {
      draw: drawSurface,
      key: { accent: "Answers 1", doubt: "Answers 0" },
      note: "Circles hold the targets.",
    },
    weights: GRAPH,
    loss: "Mean squared error",
  },
  parabola: {
    answers: {
      draw: drawCurve,
      key: { accent: "The network", doubt: "x²", faint: "Training points" },
    },
    weights: GRAPH,
    loss: "Mean squared error",
  },
  digits: {
    answers: {
      draw: drawDigits,
      key: { accent: "Right", doubt: "Wrong" },
      note: "It does not train on these.",
    },
    weights: {
      draw: drawFilters,
      note: "A square is one hidden unit's weights from the pixels. Its strip leads to 0 to 9.",
    },
    loss: "Cross-entropy",
  },
};

const LOSS = { axis: logarithmic, value: ({ loss }) => loss, written: ({ loss }) => loss.toPrecision(3) };
const MISCLASSIFIED = {
  axis: percentages, // So that parts of different sizes compare.
  value: ({ misclassified, count }) => misclassified / count,
  written: ({ misclassified, count }) => [misclassified, count].map(grouped).join(" of "),
};

function panel(name) {
  const [title, aside, key] = [html("h2"), html("span"), html("p", { class: "key quiet" })];
  const canvas = html("canvas", { role: "img" });
  const heading = html("div", { class: "heading" }, title, aside);

  /** Sets the panel's words, and gives its canvas to draw on. */
  function open(words) {
    title.textContent = canvas.ariaLabel = words.title;
    aside.textContent = words.aside ?? "";
    const entries = Object.entries(words.key).map(([ink, text]) => html("span", { class: ink }, text));
    key.replaceChildren(...entries, ...(words.note ? [html("span", {}, words.note)] : []));
    return new Sheet(canvas);
  }
  return { card: html("section", { class: `card ${name}` }, heading, canvas, key), open };
}

const [answers, weights, loss, mistakes] = ["answers", "weights", "loss", "mistakes"].map(panel);
export const panels = [answers, weights, loss, mistakes].map(({ card }) => card);

/** Draws a run, and beside its charts those of the `earlier` one, if there is any. */
export function show(task, run, earlier) {
  const [{ frame }, look] = [run, LOOKS[run.name]];

  function chart({ open }, title, { axis, value, written }) {
    const lines = [
      { ink: "accent", name: "Training", of: run, part: "train" },
      { ink: "sure", name: "Held out", of: run, part: "held_out" },
      { ink: "faint", name: "The run before", of: earlier, part: "train" },
    ].filter(({ of, part }) => of?.frame[part]);
    const key = lines.map(({ ink, name, of, part }) => [ink, `${name}: ${written(of.frame[part])}`]);
    const series = lines.map(({ ink, of, part }) => ({ ink, points: of.points(part, value) }));
    drawChart(open({ title, key: Object.fromEntries(key) }), series, axis);
  }

  mistakes.card.hidden = frame.train.misclassified === null;
  if (!mistakes.card.hidden) chart(mistakes, "Misclassified", MISCLASSIFIED);
  chart(loss, look.loss, LOSS);

  const step = { title: "What it answers", aside: `Step ${grouped(frame.step)}` };
  look.answers.draw(answers.open({ ...step, ...look.answers }), task, frame.outputs);

  const signs = { accent: "Positive", doubt: "Negative" };
  const shape = { title: "Its weights", aside: frame.widths.join("-"), key: signs };
  look.weights.draw(weights.open({ ...shape, ...look.weights }), layersOf(frame));
}
