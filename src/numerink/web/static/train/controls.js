// The Train view's settings and buttons.

import { html } from "../dom.js";

const numbers = (...values) => values.map((value) => [value, value]);

const CHOICES = {
  task: ["Learn", [["xor", "XOR"], ["parabola", "y = x²"], ["digits", "Digits"]]],
  hidden: ["Hidden units", numbers(1, 2, 3, 4, 5, 8, 16, 32)],
  activation: ["Activation", [["sigmoid", "Sigmoid"], ["tanh", "tanh"], ["relu", "ReLU"]]],
  rate: ["Rate", numbers(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)],
  momentum: ["Momentum", numbers(0, 0.5, 0.8, 0.9, 0.99)],
  speed: ["Speed", [[1, "Slow"], [4, "Normal"], [50, "Fast"]]], // Steps in a frame.
};

export const menus = {};
const labels = Object.entries(CHOICES).map(([name, [label, options]]) => {
  const choices = options.map(([value, text]) => html("option", { value }, text));
  menus[name] = html("select", { "aria-label": label }, ...choices);
  return html("label", { class: "quiet" }, label, menus[name]);
});
menus.speed.value = 4;

export const buttons = {
  play: html("button", { class: "primary" }, "Play"),
  step: html("button", {}, "Step"),
  again: html("button", { title: "From the same first weights" }, "Start again"),
  reseed: html("button", { title: "From other first weights" }, "New weights"),
};

export const controls = html(
  "div",
  { class: "controls" },
  html("div", { class: "card settings" }, ...labels),
  html("div", { class: "card buttons" }, ...Object.values(buttons)),
);

export function chosen() {
  const parsed = ([name, { value }]) => [name, isNaN(value) ? value : Number(value)];
  return Object.fromEntries(Object.entries(menus).map(parsed));
}

export function choose(settings) {
  for (const [name, menu] of Object.entries(menus)) menu.value = settings[name] ?? menu.value;
}
