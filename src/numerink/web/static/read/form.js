// Naming the boxes of a form, and saving it.

import { api } from "../api.js";
import { $, html } from "../dom.js";
import { complain, notify } from "../notices.js";
import { focusAnswer } from "./review.js";
import { state, subscribe, update } from "./store.js";

const list = $("#fields ol");

export function addField(box) {
  const input = html("input", { required: "", "aria-label": "Name", placeholder: "Name, such as roll" });
  const crop = html("img", { src: `api/pages/${state.page.id}/boxes/${box.join("-")}/picture`, alt: "" });
  const remove = html("button", { type: "button", "aria-label": "Remove this field" }, "×");
  const item = list.appendChild(html("li", {}, crop, input, remove));
  const field = { box, input };
  remove.onclick = () => {
    item.remove();
    update({ fields: state.fields.filter((other) => other !== field) });
  };
  // Enter ends a name, not the form.
  input.onkeydown = (event) => event.key !== "Enter";
  update({ fields: [...state.fields, field] });
  input.focus();
}

function leave() {
  list.replaceChildren();
  update({ fields: null });
  focusAnswer();
}

async function save() {
  const fields = state.fields.map(({ input, box }) => ({ name: input.value, box }));
  const { form, folder } = await api("POST", `pages/${state.page.id}/form`, fields);
  leave();
  notify(`The form is saved. Read by it with: numerink serve "${folder}" --form "${form}"`);
}

subscribe(({ fields }) => {
  $("#fields").hidden = !fields;
  $("#review").hidden = $("#sheet").hidden = Boolean(fields);
});

$("#draw-form").onclick = () => update({ fields: [] });
$("#leave-form").onclick = leave;
$("#fields form").onsubmit = (event) => {
  event.preventDefault();
  save().catch(complain);
};
