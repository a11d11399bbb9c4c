// The page's picture, turned upright, with its boxes. A click chooses one and a drag makes one.

import { $, followPointer, svg } from "../dom.js";
import { addField } from "./form.js";
import { lookOf } from "./records.js";
import { focusAnswer } from "./review.js";
import { propose, select, state, subscribe } from "./store.js";

const SHORTEST_DRAG = 8; // Pixels of the screen, each way.

const canvas = $("#viewport svg");
const [photo, boxes, marks] = [svg("g"), svg("g"), svg("g")];
const band = svg("rect", { class: "current" });
const turned = canvas.appendChild(svg("g", {}, photo, boxes, marks));
let shown = null;
let marked = null;
let start = null;

const sides = ([left, top, right, bottom]) => ({
  x: left,
  y: top,
  width: right - left,
  height: bottom - top,
});
const isPressed = (button) => button.ariaPressed === "true";

/** `margin` is a share of the box's shorter side. */
function rectangle([left, top, right, bottom], look, margin = 0) {
  const side = Math.min(right - left, bottom - top);
  const by = margin * side;
  const box = [left - by, top - by, right + by, bottom + by];
  return svg("rect", { ...sides(box), rx: side / 8, class: look });
}

// A table's cells are drawn smaller, or they would cover its rules and each other.
const outline = (record) => rectangle(record.box, lookOf(record), record.table ? -0.17 : 0.1);

function showPicture({ id, size: [width, height], records }) {
  const quarters = Math.round((records[0].rotation ?? 0) / 90) % 4;
  const [across, down] = quarters % 2 ? [height, width] : [width, height];
  canvas.setAttribute("viewBox", `${-across / 2} ${-down / 2} ${across} ${down}`);
  turned.setAttribute("transform", `rotate(${-90 * quarters}) translate(${-width / 2} ${-height / 2})`);
  if (id === shown?.id && shown.size) return;
  photo.replaceChildren(svg("image", { href: `api/pages/${id}/picture`, width, height }));
}

function centreOnMark() {
  if (!marks.firstChild) return;
  const [mark, view] = [marks.firstChild, $("#viewport")].map((one) => one.getBoundingClientRect());
  $("#viewport").scrollBy(
    mark.x + mark.width / 2 - (view.x + view.width / 2),
    mark.y + mark.height / 2 - (view.y + view.height / 2),
  );
}

subscribe(({ page, cell, fields }) => {
  if (!page) return;
  $("#viewport").hidden = $("#paper .key").hidden = Boolean(page.error);
  $("#failure").hidden = !page.error;
  $("#failure").textContent = `${page.error}.`;
  $("#arm").disabled = $("#draw-form").disabled = Boolean(page.error || fields);
  if (page !== shown && !page.error) {
    showPicture(page);
    boxes.replaceChildren(...page.records.filter((record) => record.box).map(outline));
  }
  shown = page;
  $("#paper").classList.toggle("forming", Boolean(fields));
  const box = cell?.page === page.id ? cell.record.box : null;
  const wanted = fields?.map((field) => field.box) ?? (box ? [box] : []);
  if (String(wanted) === marked) return;
  marked = String(wanted);
  marks.replaceChildren(...wanted.map((one) => rectangle(one, "current")));
  if (!fields) centreOnMark();
});

/** In pixels of the picture, and inside it. */
function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(turned.getScreenCTM().inverse());
  return [x, y].map((value, axis) => Math.round(Math.max(0, Math.min(value, shown.size[axis]))));
}

function boxTo(event) {
  const [[x0, y0], [x1, y1]] = [start, event].map(pointOf);
  return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
}

/** The boxes of a tilted table overlap, so the one with the nearest middle is meant. */
function recordAt([x, y]) {
  const distance = ({ box }) => Math.hypot(box[0] + box[2] - 2 * x, box[1] + box[3] - 2 * y);
  const holds = ({ box }) => box && box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3];
  return shown.records.filter(holds).sort((one, other) => distance(one) - distance(other))[0];
}

followPointer(canvas, {
  press(event) {
    start = event;
  },
  move(event) {
    for (const [name, value] of Object.entries(sides(boxTo(event)))) band.setAttribute(name, value);
    turned.append(band);
  },
  release(event) {
    band.remove();
    if (event.type === "pointercancel") return;
    const moved = [event.x - start.x, event.y - start.y].map(Math.abs);
    if (Math.min(...moved) >= SHORTEST_DRAG) {
      $("#arm").ariaPressed = "false";
      (state.fields ? addField : propose)(boxTo(event));
    } else if (!state.fields) {
      const record = recordAt(pointOf(event));
      if (record) select({ page: shown.id, record });
      focusAnswer();
    }
  },
});

// A finger scrolls the page, unless "Add a number" has been pressed.
for (const button of [$("#arm"), $("#zoom")]) {
  button.onclick = () => {
    button.ariaPressed = String(!isPressed(button));
    centreOnMark();
    if (button.id === "zoom") focusAnswer();
  };
}
