// The page's readings as tables that can be typed in.

import { $, html, isEdited } from "../dom.js";
import { boxName, lookOf, placeOf, textOf } from "./records.js";
import { correct, select, subscribe } from "./store.js";

const container = $("#tables");
let shown = null;
let layout = null;
let inputs = [];

const cellOf = (input) => ({ page: shown.id, record: shown.records[inputs.indexOf(input)] });

/** Runs of records that are in the same table, or outside any. */
function blocksOf(records) {
  const blocks = [];
  records.forEach((record, index) => {
    if (!record.box || (!record.table && record.status === "blank")) return;
    if (blocks.at(-1)?.table !== record.table) blocks.push({ table: record.table, entries: [] });
    blocks.at(-1).entries.push({ record, input: inputs[index] });
  });
  return blocks;
}

function gridOf({ table, entries }) {
  const grid = html("div", { class: table ? "grid" : "grid loose" });
  const places = new Map();
  const firstRow = entries[0].record.row ?? 1;
  for (const [column, name] of new Map(entries.map(({ record }) => [record.column, record.field]))) {
    if (name) grid.appendChild(html("b", {}, name)).style.gridArea = `1 / ${column}`;
  }
  for (const { record, input } of entries) {
    const row = `${(record.row ?? 1) - firstRow + 2} / span ${record.row_span ?? 1}`;
    const column = `${record.column ?? 1} / span ${record.column_span ?? 1}`;
    if (!places.has(row + column)) {
      const place = grid.appendChild(html("div"));
      Object.assign(place.style, { gridRow: row, gridColumn: column });
      places.set(row + column, place);
    }
    places.get(row + column).append(input);
  }
  return grid;
}

function fieldsOf({ entries }) {
  const labels = entries.map(({ record, input }) => html("label", {}, record.field, input));
  return html("div", { class: "named" }, ...labels);
}

function build({ records, error }) {
  inputs = records.map((record) =>
    html("input", { "aria-label": placeOf(record), maxlength: 200, spellcheck: false, size: 1 }),
  );
  const isSheet = ({ entries }) => entries.every(({ record }) => record.field && record.row === 1);
  const blocks = blocksOf(records).map((block) => (isSheet(block) ? fieldsOf : gridOf)(block));
  const nothing = error ? "Nothing was read." : "No writing was found.";
  container.replaceChildren(...(blocks.length ? blocks : [html("p", { class: "quiet" }, nothing)]));
}

function fill(input, record) {
  const hasWords = record.status === "other" && record.reason !== "dash";
  const text = hasWords ? "" : textOf(record);
  const isFocused = input === document.activeElement;
  if (input.value !== text && !(isFocused && isEdited(input))) input.value = input.defaultValue = text;
  input.placeholder = hasWords ? "words" : record.status === "review" ? "?" : "";
  input.className = lookOf(record);
  input.style.minWidth = `${Math.min(text.length, 24) + 3}ch`;
}

function reveal(input) {
  const [inner, outer] = [input, container].map((element) => element.getBoundingClientRect());
  const beyond = (start, end) =>
    Math.min(inner[start] - outer[start], 0) + Math.max(inner[end] - outer[end], 0);
  container.scrollBy(1.2 * beyond("left", "right"), 1.2 * beyond("top", "bottom"));
}

subscribe(({ page, cell }) => {
  if (!page) return;
  if (page !== shown) {
    const places = page.records.map((r) => [r.box, r.row, r.column, !r.table && r.status === "blank"]);
    const newLayout = JSON.stringify([page.id, places]);
    if (newLayout !== layout) build(page);
    [shown, layout] = [page, newLayout];
    page.records.forEach((record, index) => fill(inputs[index], record));
  }
  const name = cell?.page === page.id && boxName(cell.record);
  const current = inputs[page.records.findIndex((record) => boxName(record) === name)];
  if (current?.ariaCurrent) return;
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!current?.isConnected) return;
  current.ariaCurrent = "true";
  reveal(current);
});

function commit(input) {
  input.defaultValue = input.value;
  correct(cellOf(input), input.value);
}

function moveDown(input, step) {
  const list = input.closest(".named, .grid");
  const column = [...list.querySelectorAll("input")].filter(
    (other) => list.matches(".named") || cellOf(other).record.column === cellOf(input).record.column,
  );
  column[column.indexOf(input) + step]?.focus();
}

container.addEventListener("focusin", ({ target }) => {
  if (!inputs.includes(target)) return;
  select(cellOf(target));
  target.select();
});
container.addEventListener("focusout", ({ target }) => {
  if (inputs.includes(target) && isEdited(target)) commit(target);
});
container.addEventListener("keydown", (event) => {
  const { target: input, key } = event;
  if (!inputs.includes(input)) return;
  const isDoubtful = cellOf(input).record.status === "review";
  if (key === "Escape") input.value = input.defaultValue;
  if (key === "Enter" && !event.repeat && (isDoubtful || isEdited(input))) commit(input);
  const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[key];
  if (!step) return;
  event.preventDefault();
  moveDown(input, step);
});
