// The tool that adds, moves and removes a table's lines. On a form's sheet it places the fields.

import { api } from "../api.js";
import { $, svg } from "../dom.js";
import { distanceTo, linesOf, withLine, withLineMoved, withoutLine } from "./grids.js";
import { newLayer, pixel, tools } from "./paper.js";
import { mend } from "./saving.js";
import { state, subscribe, update } from "./store.js";

const [HANDLE_RADIUS, HANDLE_OFFSET] = [5, 11]; // Pixels of the screen.

const CORNERS = ["upper left", "upper right", "lower right", "lower left"];

const layer = newLayer("lines");
const grips = new WeakMap();
let grids = [];
let chosen = null;
let adding = null;
let isDragging = false;
let pending = 0;
let corners = [];

function handleAt([last, before]) {
  const along = last.map((value, axis) => value - before[axis]);
  const scale = (HANDLE_OFFSET * pixel()) / (Math.hypot(...along) || 1);
  const [cx, cy] = last.map((value, axis) => value + scale * along[axis]);
  return svg("circle", { cx, cy, r: HANDLE_RADIUS * pixel() });
}

function drawn(points, line) {
  const isChosen = JSON.stringify(line) === JSON.stringify(chosen);
  const ends = isChosen ? [points, points.toReversed()].map(handleAt) : [];
  const stroke = (name) => svg("polyline", { points: points.join(" "), class: name });
  const group = svg("g", { class: `${line.kind} ${isChosen ? "chosen" : ""}` });
  group.append(stroke("seen"), stroke("grip"), ...ends);
  for (const part of group.children) grips.set(part, { line, end: ends.indexOf(part) });
  return group;
}

function draw() {
  const all = grids.flatMap((grid, table) =>
    ["row", "column"].flatMap((kind) =>
      linesOf(grid, kind).map((points, n) => drawn(points, { table, kind, n })),
    ),
  );
  const dots = corners.map(([cx, cy]) => svg("circle", { cx, cy, r: HANDLE_RADIUS * pixel() }));
  layer.replaceChildren(...all, ...dots);
  layer.classList.toggle("adding", Boolean(adding));
  $("#remove-line").disabled = !chosen || linesOf(grids[chosen.table], chosen.kind).length < 3;
}

function hint({ is_sheet }) {
  if (is_sheet && !grids.length)
    return `Click the ${CORNERS[corners.length]} corner of a box round all the fields.`;
  if (adding === "table" || !grids.length) return "Drag a box round the table.";
  if (adding) return `Click where a ${adding} line is missing.`;
  return "Drag a line to move it. Click one to remove it, or to tilt it by its dots.";
}

subscribe(({ page, tool }) => {
  if (tool !== "lines" || !page) return ([chosen, adding, corners] = [null, null, []]);
  if (isDragging) return;
  if (!pending && String(grids) !== String(page.grids)) [grids, chosen] = [page.grids, null];
  draw();
  $("#line-hint").textContent = hint(page);
  $("#reset-lines").disabled = !(page.is_sheet ? page.mends.fields_at : page.mends.grids.length);
  for (const button of $("#adding").children) button.ariaPressed = String(button.value === adding);
  $("#adding").hidden = $("#remove-line").hidden = $("#keep-lines").hidden = page.is_sheet;
});

/** `ask` gives the grid. Meanwhile the lines stay as they were drawn, and can be changed further. */
async function keep(ask) {
  pending += 1;
  await mend(async ({ is_sheet, mends }) =>
    is_sheet ? { fields_at: await ask() } : { grids: [...mends.grids, await ask()] },
  );
  pending -= 1;
  update();
}

function change(table, grid) {
  [grids, chosen] = [grids.with(table, grid), null];
  keep(() => grid);
}

function place(corner) {
  corners.push(corner);
  if (corners.length < CORNERS.length) return update();
  const [first, second, third, fourth] = corners.splice(0);
  grids = [null];
  change(0, [
    [first, second],
    [fourth, third],
  ]);
}

function removeChosen() {
  if ($("#remove-line").disabled) return;
  change(chosen.table, withoutLine(grids[chosen.table], chosen.kind, chosen.n));
}

tools.lines = {
  grab(target, from) {
    if (!grips.has(target)) return null;
    const { line, end } = grips.get(target);
    const { table, kind, n } = line;
    const before = grids;
    isDragging = true;
    return {
      move([x, y]) {
        const step = [x - from[0], y - from[1]];
        grids = before.with(table, withLineMoved(before[table], kind, n, step, end));
        draw();
      },
      release(hasMoved) {
        isDragging = false;
        if (hasMoved) return change(table, grids[table]);
        [grids, chosen] = [before, line];
        update();
      },
    };
  },
  click(point) {
    if (state.page.is_sheet && !grids.length) return place(point);
    if (!["row", "column"].includes(adding) || !grids.length) return;
    const distances = grids.map((grid) => distanceTo(grid, point));
    const table = distances.indexOf(Math.min(...distances));
    change(table, withLine(grids[table], adding, point));
  },
  drag(box) {
    const { id, is_sheet } = state.page;
    if (is_sheet || (adding !== "table" && grids.length)) return;
    adding = null;
    keep(() => api("GET", `pages/${id}/boxes/${box.join("-")}/grid`));
  },
};

$("#adding").onclick = ({ target }) => {
  [adding, chosen] = [target.value === adding ? null : target.value, null];
  update();
};
$("#remove-line").onclick = removeChosen;
$("#keep-lines").onclick = () => mend((page) => ({ grids: [...page.mends.grids, ...page.grids] }));
$("#reset-lines").onclick = () =>
  mend(({ is_sheet }) => (is_sheet ? { fields_at: null } : { grids: [] }));
addEventListener("keydown", ({ key, target }) => {
  const isRemoval = ["Delete", "Backspace"].includes(key) && !target.matches("input");
  if (isRemoval && state.tool === "lines") removeChosen();
});
