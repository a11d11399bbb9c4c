// A form's fields: their boxes on its picture, their names and their rules.

import { request } from "../api.js";
import { $, html, svg } from "../dom.js";
import { complain } from "../notices.js";
import { newLayer, sides, tools } from "./paper.js";
import { holds } from "./records.js";
import { copyRules, rulesOf, ruleInputs } from "./rules.js";
import { refresh, state, subscribe, update, whenSent } from "./store.js";

const list = $("#fields ol");
const layer = newLayer("field-boxes");
let fields = [];

function draw() {
  const boxes = fields
    .filter((field) => field.box)
    .flatMap(({ box, name, item }) => {
      const { x, y, width, height } = sides(box);
      const look = item.contains(document.activeElement) ? "current" : "checked";
      const size = Math.min(0.4 * height, (1.6 * width) / (name.value.length + 1));
      const place = {
        x: x + size / 3,
        y: y + height / 2,
        "font-size": size,
        "stroke-width": size / 3,
      };
      return [svg("rect", { ...sides(box), class: look }), svg("text", place, name.value)];
    });
  layer.replaceChildren(...boxes);
  $("#save-form").disabled = !fields.length;
}

function add(described) {
  const name = html("input", {
    required: "",
    "aria-label": "Name",
    placeholder: "Name, such as roll",
  });
  const remove = html("button", { type: "button", "aria-label": "Remove this field" }, "×");
  const copy = html("button", { type: "button" }, "Give the fields below these rules");
  const field = { box: described.box, name, parts: new Set() };
  const { brief, more } = Object.assign(
    field,
    ruleInputs(field, described, () => fields),
  );
  name.value = described.name;
  more.append(copy);
  field.item = list.appendChild(html("li", {}, html("div", {}, name, ...brief, remove), more));
  copy.onclick = () =>
    fields.slice(fields.indexOf(field) + 1).forEach((to) => copyRules(field, to));
  remove.onclick = () => {
    fields = fields.filter((other) => other !== field);
    field.item.remove();
    draw();
  };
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
  const described = fields.map((field) => ({
    name: field.name.value,
    box: field.box,
    ...rulesOf(field, fields),
  }));
  await whenSent();
  await request("PUT", "form", { picture: state.form.source, fields: described });
  leave();
  refresh();
}

function addAt(box) {
  if (state.form.picture) add({ name: "", box }).name.focus();
}

tools.fields = {
  click(point) {
    const field = fields.find(({ box }) => box && holds(box, point));
    const cell = state.form.cells.find((box) => holds(box, point));
    if (field) field.name.focus();
    else if (cell) addAt(cell);
  },
  drag: addAt,
};

subscribe(({ form }) => {
  $("#fields").hidden = !form;
  $("#clear-fields").hidden = $("#fields .boxes-only").hidden = !form?.picture;
  $("#workspace").classList.toggle("on-form", Boolean(form?.picture));
});

list.oninput = draw;
list.addEventListener("focusin", draw);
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
