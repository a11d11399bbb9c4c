// A form's fields: their boxes on its picture, their names and their rules.

import { request } from "../api.js";
import { $, html, svg } from "../dom.js";
import { complain } from "../notices.js";
import { newLayer, pixel, sides, tools } from "./paper.js";
import { holds } from "./records.js";
import { copyRules, rulesOf, ruleInputs } from "./rules.js";
import { refresh, state, subscribe, update, whenSent } from "./store.js";

const HANDLE_RADIUS = 5; // Pixels of the screen.

const list = $("#fields ol");
const layer = newLayer("field-boxes");
const handles = new WeakMap();
let fields = [];
let chosen = null;

const described = () =>
  fields.map((field) => ({ name: field.name.value, box: field.box, ...rulesOf(field, fields) }));

function handleOf(field, corner) {
  const [cx, cy] = field.box.slice(2 * corner);
  const handle = svg("circle", { cx, cy, r: HANDLE_RADIUS * pixel() });
  handles.set(handle, { field, corner });
  return handle;
}

function draw() {
  const boxes = fields
    .filter((field) => field.box)
    .flatMap(({ box, name }) => {
      const { x, y, width, height } = sides(box);
      const look = name === chosen?.name ? "current" : "checked";
      const size = Math.min(0.4 * height, (1.6 * width) / (name.value.length + 1));
      const place = {
        x: x + size / 3,
        y: y + height / 2,
        "font-size": size,
        "stroke-width": size / 3,
      };
      return [svg("rect", { ...sides(box), class: look }), svg("text", place, name.value)];
    });
  const dots = chosen?.box && fields.includes(chosen) ? [0, 1] : [];
  layer.replaceChildren(...boxes, ...dots.map((corner) => handleOf(chosen, corner)));
  $("#save-form").disabled = !fields.length;
}

function add(rules) {
  const name = html("input", {
    required: "",
    "aria-label": "Name",
    placeholder: "Name, such as roll",
  });
  const remove = html("button", { type: "button", "aria-label": "Remove this field" }, "×");
  const up = html(
    "button",
    { type: "button", class: "up", "aria-label": "Move this field up" },
    "↑",
  );
  const copy = html("button", { type: "button" }, "Give the fields below these rules");
  const field = { box: rules.box, name, parts: new Set() };
  const { brief, more } = Object.assign(
    field,
    ruleInputs(field, rules, () => fields),
  );
  name.value = rules.name;
  more.append(copy);
  field.item = list.appendChild(html("li", {}, html("div", {}, name, ...brief, up, remove), more));
  copy.onclick = () =>
    fields.slice(fields.indexOf(field) + 1).forEach((to) => copyRules(field, to));
  remove.onclick = () => {
    fields = fields.filter((other) => other !== field);
    field.item.remove();
    draw();
  };
  up.onclick = () => {
    const place = fields.indexOf(field);
    fields[place - 1].item.before(field.item);
    fields.splice(place - 1, 2, field, fields[place - 1]);
    (place > 1 ? up : name).focus();
  };
  field.item.addEventListener("focusin", () => {
    chosen = field;
    draw();
  });
  name.onfocus = () => name.select();
  fields.push(field);
  return field;
}

/** `form` has the `fields` to start from, `cells` to click, and a `picture` unless it names columns. */
export function edit(form) {
  fields = [];
  list.replaceChildren();
  form.fields.forEach(add);
  form.fields.forEach(({ sum }, n) => {
    fields[n].parts = new Set(fields.filter((other) => sum?.includes(other.name.value)));
    fields[n].showSum();
  });
  update({ form, tool: "fields", mode: "single", cell: null });
  draw();
  fields[0]?.name.focus();
}

const leave = () => update({ form: null, tool: "cells" });

async function save() {
  await whenSent();
  await request("PUT", "form", { picture: state.form.source, fields: described() });
  leave();
  refresh();
}

function addAt(box) {
  if (state.form.picture) add({ name: "", box }).name.focus();
}

tools.fields = {
  grab(target) {
    if (!handles.has(target)) return null;
    const { field, corner } = handles.get(target);
    const [x0, y0] = field.box.slice(2 - 2 * corner);
    return {
      move([x, y]) {
        field.box = [Math.min(x0, x), Math.min(y0, y), Math.max(x0, x), Math.max(y0, y)];
        draw();
      },
      release() {},
    };
  },
  click(point) {
    const field = fields.find(({ box }) => box && holds(box, point));
    const cell = state.form.cells.find((box) => holds(box, point));
    if (field) field.name.focus();
    else if (cell) addAt(cell);
  },
  drag: addAt,
};

// A form that is being made outlasts a reload.
let unfinished = JSON.parse(sessionStorage.getItem("form"));

function keep() {
  const form = state.form && { ...state.form, fields: described(), folder: state.folder.folder };
  if (state.folder) sessionStorage.setItem("form", JSON.stringify(form));
}

addEventListener("pagehide", keep);

subscribe(({ form, folder }) => {
  if (folder && unfinished) {
    const kept = unfinished;
    unfinished = null;
    if (kept.folder === folder.folder) return queueMicrotask(() => edit(kept));
  }
  if (form) draw();
  $("#fields").hidden = !form;
  $("#clear-fields").hidden = $("#fields .boxes-only").hidden = !form?.picture;
  $("#workspace").classList.toggle("on-form", Boolean(form?.picture));
});

list.oninput = draw;
// Enter ends a name, and not the form.
list.onkeydown = (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  event.target.closest("li").nextSibling?.querySelector("input").focus();
};
$("#clear-fields").onclick = () => edit({ ...state.form, fields: [] });
$("#leave-form").onclick = leave;
$("#fields form").onsubmit = (event) => {
  event.preventDefault();
  $("#save-form").disabled = true;
  save().catch(complain).finally(draw);
};
