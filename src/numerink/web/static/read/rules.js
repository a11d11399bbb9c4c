// The inputs for one field's rules.

import { html } from "../dom.js";

const number = (label) =>
  html("input", { type: "number", step: "any", "aria-label": label, placeholder: label });
const text = (placeholder) => html("input", { placeholder, spellcheck: false });
const tick = (checked = false) => Object.assign(html("input", { type: "checkbox" }), { checked });
const labelled = (label, input) =>
  html("label", {}, ...(input.type === "checkbox" ? [input, label] : [label, input]));
const numberIn = (input) => (input.value === "" ? null : Number(input.value));

/** Gives the `inputs`, the `brief` ones for the field's own row, and `more` that fold away. */
export function ruleInputs(field, rules, allFields) {
  const inputs = {
    least: number("from"),
    most: number("to"),
    step: number(""),
    pattern: text("\\d{4} for four digits"),
    one_of: text("0412 0413 0415"),
    required: tick(rules.required),
    unique: tick(rules.unique),
    total: tick(rules.total),
  };
  inputs.step.removeAttribute("aria-label");
  for (const name of ["least", "most", "step", "pattern"]) inputs[name].value = rules[name] ?? "";
  inputs.one_of.value = rules.one_of?.join(" ") ?? "";

  const [summary, parts] = [html("summary"), html("fieldset")];
  const more = html(
    "details",
    {},
    summary,
    labelled("Must be filled in", inputs.required),
    labelled("Differs on every sheet or row", inputs.unique),
    ...(field.box ? [] : [labelled("The last row is this column's total", inputs.total)]),
    labelled("In steps of", inputs.step),
    labelled("Fits the pattern", inputs.pattern),
    labelled("Is one of", inputs.one_of),
    parts,
  );

  function showSum() {
    const count = allFields().filter((other) => field.parts.has(other)).length;
    summary.textContent = count ? `More rules · the sum of ${count} fields` : "More rules";
  }

  function partOf(other) {
    const box = tick(field.parts.has(other));
    box.onchange = () => {
      field.parts[box.checked ? "add" : "delete"](other);
      showSum();
    };
    return labelled(other.name.value, box);
  }

  function showParts() {
    const all = html("button", { type: "button" }, "All above");
    all.onclick = () => {
      field.parts = new Set(allFields().slice(0, allFields().indexOf(field)));
      showParts();
    };
    const others = allFields().filter((other) => other !== field);
    parts.replaceChildren(html("legend", {}, "Is the sum of"), ...others.map(partOf), all);
    showSum();
  }

  more.ontoggle = showParts;
  showSum();
  return { inputs, brief: [inputs.least, inputs.most], more, showSum };
}

export function rulesOf({ inputs, parts }, fields) {
  return {
    least: numberIn(inputs.least),
    most: numberIn(inputs.most),
    step: numberIn(inputs.step),
    pattern: inputs.pattern.value || null,
    one_of: inputs.one_of.value.split(/[,;]?\s+|;/).filter(Boolean),
    required: inputs.required.checked,
    unique: inputs.unique.checked,
    total: inputs.total.checked,
    sum: fields.filter((field) => parts.has(field)).map((field) => field.name.value),
  };
}

/** A total keeps its own rules, as it has another range than its parts. */
export function copyRules(from, to) {
  if (to.parts.size) return;
  for (const [name, { value, checked }] of Object.entries(from.inputs)) {
    Object.assign(to.inputs[name], { value, checked });
  }
}
