// The cells' outlines on the picture, and the tools that choose, add and dismiss them.

import { svg } from "../dom.js";
import { propose, select } from "./cursor.js";
import { centreOn, newLayer, sides, tools } from "./paper.js";
import { holds, lookOf, middleOf } from "./records.js";
import { focusAnswer } from "./review.js";
import { dismiss } from "./saving.js";
import { state, subscribe, update } from "./store.js";

const [boxes, mark] = [newLayer("boxes"), newLayer("mark")];
let shown = null;
let marked = null;

/** `margin` is a share of the outline's shorter side. */
function polygon(corners, look, margin = 0) {
  const sideTo = (n, step) => corners[(n + step) % 4].map((end, axis) => end - corners[n][axis]);
  const by = margin * Math.min(Math.hypot(...sideTo(0, 1)), Math.hypot(...sideTo(0, 3)));
  const outward = (side, axis) => (-by * side[axis]) / (Math.hypot(...side) || 1);
  const points = corners.map((corner, n) =>
    corner.map((value, axis) => value + outward(sideTo(n, 1), axis) + outward(sideTo(n, 3), axis)),
  );
  return svg("polygon", { points: points.join(" "), class: look });
}

// A table's cells are drawn smaller, or they would cover its rules and each other.
const outline = (record) => polygon(record.outline, lookOf(record), record.table ? -0.1 : 0.1);

const placed = () => state.page.records.filter((record) => record.box);

subscribe(({ page, cell }) => {
  if (page !== shown) boxes.replaceChildren(...(page ? placed().map(outline) : []));
  shown = page;
  const record = cell && cell.page === page?.id ? cell.record : null;
  if (String(record?.box) === marked) return;
  marked = String(record?.box);
  mark.replaceChildren();
  if (record?.outline) mark.append(polygon(record.outline, "current", record.table ? 0 : 0.15));
  else if (record) mark.append(svg("rect", { ...sides(record.box), class: "current" }));
  centreOn(mark.firstChild);
});

/** The boxes of a tilted table overlap, so the one with the nearest middle is meant. */
function recordAt([x, y]) {
  const distance = ({ box }) => Math.hypot(middleOf(box)[0] - x, middleOf(box)[1] - y);
  const holding = placed().filter(({ box }) => holds(box, [x, y]));
  return holding.sort((one, other) => distance(one) - distance(other))[0];
}

const hasCells = () => state.page.is_counted && !state.page.error;

// With a mouse these two are one. A finger scrolls the page, until "Add a number" is pressed.
tools.cells = tools.number = {
  click(point) {
    const record = hasCells() && recordAt(point);
    if (record) select({ page: state.page.id, record });
    focusAnswer();
  },
  drag(box) {
    update({ tool: "cells" });
    if (hasCells()) propose(box);
  },
};

tools.dismiss = {
  click: (point) => dismiss(state.page.id, [recordAt(point)].filter(Boolean)),
  drag(box) {
    const inside = placed().filter((record) => holds(box, middleOf(record.box)));
    dismiss(state.page.id, inside);
  },
};
