// The Draw view: each stroke goes through the network while it is being drawn.

import { api } from "../api.js";
import { $, percent } from "../dom.js";
import { complain } from "../notices.js";
import { drawDiagram } from "./diagram.js";
import { drawingPad } from "./pad.js";

const diagram = $("#network svg");
const pad = drawingPad($("#pad"), follow);
let trace = null;
let isBehind = false;

/** Gives the answer, and the words under it. */
function verdict({ label, doubts, layers }) {
  if (label === null) return ["", "Use a mouse, a pen or a finger."];
  if (doubts.includes("several")) return ["?", "This looks like more than one digit."];
  if (doubts.length) return [`${label}?`, "Not sure"];
  return [label, `${percent(Math.max(...layers.at(-1).activations))} sure`];
}

function show() {
  const widths = [trace.pixels.flat().length, ...trace.layers.map((layer) => layer.width)];
  $("#shape").textContent = `Inside a ${widths.join("-")} network`;
  [$("#label").textContent, $("#belief").textContent] = verdict(trace);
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
