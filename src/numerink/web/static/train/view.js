// The Train view: the server's engine takes a few steps, and the page draws where they led.

import { api } from "../api.js";
import { $, html } from "../dom.js";
import { buttons, choose, chosen, controls, menus } from "./controls.js";
import { panels, show } from "./panels.js";
import { Run } from "./run.js";

const FRAME_MILLISECONDS = 40;

const view = $("#train");
const failure = html("p", { class: "failure", role: "alert" });
let [task, run, earlier] = [null, null, null];
let seed = 0;
let player = null; // Stands for the one loop that may play on.
let queue = Promise.resolve();

function draw() {
  if (run && !view.hidden) show(task, run, earlier);
}

/** Takes steps with the chosen settings, in a new run if they describe another network. */
async function advance(steps, { isAfresh = false } = {}) {
  const name = chosen().task;
  if (name !== task?.name) {
    task = { name, ...(await api("GET", `train/${name}`)) };
    choose(task.defaults);
    run = earlier = null;
  }
  const { hidden, activation } = chosen();
  const network = { hidden, activation, seed };
  const next = !isAfresh && run?.isOf(network) ? run : new Run(name, network);
  await next.advance(steps, chosen());
  if (next !== run && run?.frame.step) earlier = run;
  run = next;
  failure.textContent = "";
  draw();
}

/** Runs an action after those before it, so that no late answer undoes a change. */
function inTurn(action) {
  queue = queue.then(action).catch(({ message }) => {
    pause();
    failure.textContent = `${message}.`;
  });
  return queue;
}

async function play() {
  const loop = (player = Symbol());
  buttons.play.textContent = "Pause";
  while (player === loop) {
    const pace = new Promise((wake) => setTimeout(wake, FRAME_MILLISECONDS));
    await Promise.all([inTurn(() => player === loop && advance(chosen().speed)), pace]);
    await new Promise(requestAnimationFrame); // This waits while the tab is in the background.
    if (view.hidden) pause();
  }
}

function pause() {
  player = null;
  buttons.play.textContent = "Play";
}

const follow = () => inTurn(() => advance(0));

for (const name of ["task", "hidden", "activation"]) menus[name].onchange = follow;
buttons.play.onclick = () => (player ? pause() : play());
buttons.again.onclick = () => inTurn(() => advance(0, { isAfresh: true }));
buttons.step.onclick = () => {
  pause();
  inTurn(() => advance(1));
};
buttons.reseed.onclick = () => {
  seed += 1;
  follow();
};

view.append(controls, failure, ...panels);
view.addEventListener("shown", follow, { once: true });
new ResizeObserver(draw).observe(panels[0]);
