// The picture, turned upright, and the pointer on it. What a click or a drag does is a tool's affair.

import { $, followPointer, svg } from "../dom.js";
import { state, subscribe, update } from "./store.js";

const SHORTEST_DRAG = 6; // Pixels of the screen.

const canvas = $("#viewport svg");
const photo = svg("g");
const band = svg("rect", { class: "current" });
const turned = canvas.appendChild(svg("g", {}, photo));
let size = null;
let start = null;
let held = null;

/**
 * By name, each may have `click(point)`, `drag(box)` and `grab(target, point)`.
 * A grab that takes hold of something returns its `move(point)` and `release(hasMoved)`.
 */
export const tools = {};

/** Gives a group to draw in, in the picture's pixels. */
export const newLayer = (name) => turned.appendChild(svg("g", { id: name }));

export const sides = ([left, top, right, bottom]) => ({
  x: left,
  y: top,
  width: right - left,
  height: bottom - top,
});

/** How many of the picture's pixels make one of the screen's. */
export function pixel() {
  const { a, b } = turned.getScreenCTM();
  return 1 / (Math.hypot(a, b) || 1);
}

function showPicture(href, [width, height], rotation, part) {
  const { x, y, ...kept } = sides(part ?? [0, 0, width, height]);
  const quarters = Math.round(rotation / 90) % 4;
  const [across, down] = quarters % 2 ? [kept.height, kept.width] : [kept.width, kept.height];
  const centring = `translate(${-x - kept.width / 2} ${-y - kept.height / 2})`;
  canvas.setAttribute("viewBox", `${-across / 2} ${-down / 2} ${across} ${down}`);
  turned.setAttribute("transform", `rotate(${-90 * quarters}) ${centring}`);
  size = [width, height];
  if (href !== photo.firstChild?.getAttribute("href")) {
    photo.replaceChildren(svg("image", { href, width, height }), svg("path", { class: "cut-off" }));
    // Its page may be being read anew. The next poll asks again.
    photo.firstChild.onerror = ({ target }) => target.removeAttribute("href");
  }
  const path = (box) => `M${box[0]} ${box[1]}H${box[2]}V${box[3]}H${box[0]}z`;
  photo.lastChild.setAttribute("d", part ? path([0, 0, width, height]) + path(part) : "");
}

subscribe(({ page, form, tool }) => {
  $("#workspace").dataset.tool = tool;
  $("#viewport").hidden = !form?.picture && !page?.size;
  if (form?.picture) showPicture(form.picture, form.size, 0);
  else if (page?.size) {
    const part = tool === "crop" ? null : page.mends.crop;
    showPicture(`api/pages/${page.id}/picture`, page.size, page.rotation, part);
  }
});

export function centreOn(element) {
  if (!element) return;
  const [mark, view] = [element, $("#viewport")].map((one) => one.getBoundingClientRect());
  $("#viewport").scrollBy(
    mark.x + mark.width / 2 - (view.x + view.width / 2),
    mark.y + mark.height / 2 - (view.y + view.height / 2),
  );
}

/** In pixels of the picture, and inside it. */
function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(turned.getScreenCTM().inverse());
  return [x, y].map((value, axis) => Math.round(Math.max(0, Math.min(value, size[axis]))));
}

function boxTo(event) {
  const [[x0, y0], [x1, y1]] = [start, event].map(pointOf);
  return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
}

followPointer(canvas, {
  press(event) {
    start = event;
    held = tools[state.tool].grab?.(event.target, pointOf(event));
  },
  move(event) {
    if (held) return held.move(pointOf(event));
    for (const [name, value] of Object.entries(sides(boxTo(event)))) band.setAttribute(name, value);
    turned.append(band);
  },
  release(event) {
    band.remove();
    const isCancelled = event.type === "pointercancel";
    const moved = [event.x - start.x, event.y - start.y].map(Math.abs);
    const [isDrag, isClick] = [
      Math.min(...moved) >= SHORTEST_DRAG,
      Math.max(...moved) < SHORTEST_DRAG,
    ];
    if (held) held.release(!isCancelled && !isClick);
    else if (!isCancelled && isDrag) tools[state.tool].drag?.(boxTo(event));
    else if (!isCancelled && isClick) tools[state.tool].click?.(pointOf(event));
  },
});

$("#zoom").onclick = ({ target }) => {
  target.ariaPressed = String(target.ariaPressed !== "true");
  centreOn($("#viewport .current"));
  update();
};
new ResizeObserver(() => update()).observe($("#viewport"));
