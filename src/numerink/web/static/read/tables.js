// The page's readings as tables that can be typed in.

import { $, html, isEdited } from "../dom.js";
import { select } from "./cursor.js";
import { boxName, hasWords, lookOf, placeOf, textOf } from "./records.js";
import { correct, dismiss, dropDraft, isWritten, keepDraft, keepTyping } from "./saving.js";
import { subscribe } from "./store.js";

const container = $("#tables");
let shown = null;
let layout = null;
let inputs = [];
let dismissals = [];

const cellOf = (input) => ({ page: shown.id, record: shown.records[inputs.indexOf(input)] });

const isShown = (record) =>
  record.box && (record.table || record.check || record.status !== "blank");

/** A button that dismisses the cells that pass a test, or brings them back. */
function dismissal(what, test, isBrief) {
  const button = html("button", { class: "dismiss", tabindex: -1 });
  button.onclick = () => dismiss(shown.id, shown.records.filter(test));
  dismissals.push(() => {
    const written = shown.records.filter(test).filter(isWritten);
    const isGone = written.length && written.every((record) => record.check === "removed");
    button.title = button.ariaLabel = `${isGone ? "Bring back" : "Dismiss"} ${what}`;
    button.textContent = isBrief ? (isGone ? "↺" : "×") : button.title;
    button.disabled = !written.length;
  });
  return button;
}

/** Runs of records that are in the same table, or outside any. */
function blocksOf(records) {
  const blocks = [];
  records.forEach((record, index) => {
    if (!isShown(record)) return;
    if (blocks.at(-1)?.table !== record.table) blocks.push({ table: record.table, entries: [] });
    blocks.at(-1).entries.push({ record, input: inputs[index] });
  });
  return blocks;
}

function gridOf({ table, entries }) {
  const grid = html("div", { class: table ? "grid" : "grid loose" });
  const places = new Map();
  const firstRow = entries[0].record.row ?? 1;
  for (const [column, name] of new Map(
    entries.map(({ record }) => [record.column, record.field]),
  )) {
    if (!table) break;
    const isInColumn = (record) =>
      record.table === table && record.column === column && record.role !== "heading";
    const heading = html("b", {}, name ?? "", dismissal(`column ${column}`, isInColumn, true));
    grid.appendChild(heading).style.gridArea = `1 / ${column}`;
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
  if (!table) return grid;
  return html(
    "div",
    {},
    grid,
    dismissal(`table ${table}`, (record) => record.table === table),
  );
}

function fieldsOf({ entries }) {
  const labels = entries.map(({ record, input }) => html("label", {}, record.field, input));
  return html("div", { class: "named" }, ...labels);
}

function build({ records, error, is_sheet }) {
  // What was typed must outlive its input.
  if (container.contains(document.activeElement)) queueMicrotask(keepDraft);
  dismissals = [];
  inputs = records.map((record) =>
    html("input", { "aria-label": placeOf(record), maxlength: 200, spellcheck: false, size: 1 }),
  );
  for (const input of inputs) keepTyping(input, () => cellOf(input));
  const blocks = blocksOf(records).map(is_sheet ? fieldsOf : gridOf);
  const nothing = error ? "Nothing was read." : "No writing was found.";
  container.replaceChildren(...(blocks.length ? blocks : [html("p", { class: "quiet" }, nothing)]));
}

function fill(input, record) {
  const text = hasWords(record) ? "" : textOf(record);
  const isFocused = input === document.activeElement;
  if (input.value !== text && !(isFocused && isEdited(input)))
    input.value = input.defaultValue = text;
  input.placeholder =
    record.words ?? (hasWords(record) ? "words" : record.status === "review" ? "empty" : "");
  input.title = record.words ?? "";
  input.toggleAttribute("data-suggested", Boolean(record.suggested));
  input.className = lookOf(record);
  input.style.minWidth = `${Math.min(text.length || 0.8 * (record.words?.length ?? 0), 24) + 3}ch`;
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
    const places = page.records.map((r) => [r.box, r.row, r.column, Boolean(isShown(r)), r.field]);
    const newLayout = JSON.stringify([page.id, places]);
    const isNew = newLayout !== layout;
    if (page.id !== shown?.id) container.scrollTo(0, 0);
    [shown, layout] = [page, newLayout];
    if (isNew) build(page);
    container.inert = !page.is_counted;
    for (const show of dismissals) show();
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

function moveDown(input, step) {
  const list = input.closest(".named, .grid");
  const column = [...list.querySelectorAll("input")].filter(
    (other) =>
      list.matches(".named") || cellOf(other).record.column === cellOf(input).record.column,
  );
  column[column.indexOf(input) + step]?.focus();
}

container.addEventListener("focusin", ({ target }) => {
  if (!inputs.includes(target)) return;
  select(cellOf(target));
  target.select();
});
container.addEventListener("keydown", (event) => {
  const { target: input, key } = event;
  if (!inputs.includes(input)) return;
  const { record } = cellOf(input);
  if (key === "Escape") dropDraft(input);
  if (key === "Enter" && !event.repeat && !keepDraft() && record.status === "review")
    correct(cellOf(input), textOf(record));
  const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[key];
  if (!step) return;
  event.preventDefault();
  moveDown(input, step);
});
