// The Draw view: each stroke goes through the network while it is being drawn.

import { api } from "../api.js";
import { $, percent } from "../dom.js";
import { complain } from "../notices.js";
import { drawDiagram } from "./diagram.js";
import { drawingPad } from "./pad.js";

const diagram = $("#network svg");
const pad = drawingPad($("#pad canvas"), follow);
let trace = null;
let isBehind = false;

function show() {
  const { label, is_doubtful: isDoubtful, pixels, layers } = trace;
  const widths = [pixels.flat().length, ...layers.map((layer) => layer.width)];
  const belief = percent(Math.max(...layers.at(-1).activations));
  $("#shape").textContent = `Inside a ${widths.join("-")} network`;
  $("#label").textContent = label === null ? "" : label + (isDoubtful ? "?" : "");
  $("#belief").textContent = label === null ? "Use a mouse, a pen or a finger." : `${belief} sure`;
  drawDiagram(diagram, trace);
}

/** One request at a time, and always one after the last change. */
async function follow() {
  isBehind = true;
  if (diagram.ariaBusy) return;
  diagram.ariaBusy = "true";
  try {
    while (isBehind) {
      isBehind = false;
      trace = await api("POST", "trace", await pad.picture());
      show();
    }
  } catch (error) {
    complain(error);
  }
  diagram.ariaBusy = null;
}

$("#draw").addEventListener("shown", pad.clear, { once: true });
$("#clear").onclick = pad.clear;
addEventListener("keydown", ({ key }) => key === "Escape" && !$("#draw").hidden && pad.clear());
new ResizeObserver(() => trace && show()).observe(diagram);
