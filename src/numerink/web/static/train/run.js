// One run of training: its latest frame, and the scores so far.

import { api } from "../api.js";

const MOST_SCORES = 600;

export class Run {
  frame = null;
  #scores = [];
  #gap = 1; // The fewest steps between two scores that are kept.

  /** `network` holds the settings that stay the same throughout a run. */
  constructor(name, network) {
    Object.assign(this, { name, network });
  }

  isOf(network) {
    return Object.entries(network).every(([name, value]) => this.network[name] === value);
  }

  async advance(steps, { rate, momentum }) {
    const settings = { ...this.network, rate, momentum };
    const { step, state } = this.frame ?? {};
    this.frame = await api("POST", `train/${this.name}`, { settings, steps, step, state });
    this.#keep(this.frame);
  }

  /** Gives [step, value] for each score of the `train` or `held_out` part. */
  points(part, valueOf) {
    return this.#scores.map((scores) => [scores.step, valueOf(scores[part])]);
  }

  #keep({ step, train, held_out }) {
    const [before, last] = [this.#scores.at(-2), this.#scores.at(-1)];
    if (before && last.step - before.step < this.#gap) this.#scores.pop();
    if (this.#scores.length === MOST_SCORES) {
      this.#scores = this.#scores.filter((_, index) => index % 2 === 0);
      this.#gap = step / this.#scores.length;
    }
    this.#scores.push({ step, train, held_out });
  }
}
