// Many crops beside their readings. Only as many as fit are shown, so none is accepted unseen.

import { api } from "../api.js";
import { $, counted, html } from "../dom.js";
import { select } from "./cursor.js";
import { cropOf, pathOf, placeOf, textOf, typedAs } from "./records.js";
import { correct, dropDraft, keepDraft, keepTyping, save } from "./saving.js";
import { inTurn, state, subscribe, update } from "./store.js";

const [TILE_WIDTH, TILE_HEIGHT, GAP] = [150, 116, 10]; // The least, in pixels.
const [FEWEST_COLUMNS, MOST_TILES] = [3, 40];

const lot = $("#lot");
const skipped = new Set();
let tiles = [];
let filledFor = null;

function tileOf(cell) {
  const { record } = cell;
  const name = state.folder.pages.find((page) => page.id === cell.page)?.name;
  const place = `${name} · ${placeOf(record)}`;
  const crop = html("img", {
    src: cropOf(cell),
    alt: "",
    title: `${place}. Click to see its page.`,
  });
  const attributes = { value: textOf(record), placeholder: "empty", maxlength: 200 };
  const input = html("input", { ...attributes, "aria-label": place, spellcheck: false });
  const reason = record.reason === "is not clear" ? "" : (record.reason ?? "");
  const element = html("div", {}, crop, input, html("small", { title: reason }, reason));
  const tile = { cell, crop, input, element };
  keepTyping(input, () => tile.cell);
  input.onfocus = () => input.select();
  input.onkeydown = (event) => pressed(event, tile);
  crop.onclick = () => {
    update({ mode: "single" });
    select(tile.cell);
  };
  return tile;
}

function pressed(event, { cell, input }) {
  if (event.key === "Escape") dropDraft(input);
  else if (event.altKey && ["Delete", "Backspace"].includes(event.key)) {
    input.value = input.defaultValue = "";
    correct(cell, null);
  } else if (event.key === "Enter") {
    keepDraft();
    $("#accept-all").focus();
  } else return;
  event.preventDefault();
}

/** The queue without the clear parts of a sum whose page has other doubts, which may settle them. */
function pressing(queue) {
  const unsettled = new Set(queue.filter(({ record }) => !record.can_wait).map(({ page }) => page));
  return queue.filter(({ page, record }) => !(record.can_wait && unsettled.has(page)));
}

async function cellsFor(mode, count) {
  const sure = () => api("GET", `sure?limit=${count + skipped.size}`);
  const cells = mode === "sure" ? (await sure()).cells : pressing(state.queue);
  const fresh = cells.filter((cell) => !skipped.has(pathOf(cell)));
  if (!fresh.length) skipped.clear();
  return (fresh.length ? fresh : cells).slice(0, count);
}

function show(cells) {
  tiles = cells.map(tileOf);
  lot.replaceChildren(...tiles.map((tile) => tile.element));
  $("#accept-all").disabled = $("#skip-all").disabled = !tiles.length;
  $("#accept-all span").textContent = `Accept ${counted(tiles.length, "cell")}`;
}

function fill() {
  show([]);
  inTurn(async () => {
    if (state.mode === "single") return;
    const fitting = (length, each) => Math.max(1, Math.floor((length + GAP) / (each + GAP)));
    const columns = Math.max(FEWEST_COLUMNS, fitting(lot.clientWidth, TILE_WIDTH));
    const rows = Math.min(fitting(lot.clientHeight, TILE_HEIGHT), Math.ceil(MOST_TILES / columns));
    const count = columns * rows;
    lot.style.grid = `repeat(${rows}, minmax(0, 1fr)) / repeat(${columns}, minmax(0, 1fr))`;
    show(await cellsFor(state.mode, count));
    if (!tiles.length) lot.append(html("p", { class: "quiet" }, "There are no more of these."));
    if (!$("dialog[open]")) $("#accept-all").focus();
    filledFor = { mode: state.mode, version: state.folder.version };
  });
}

subscribe(({ mode, folder, unsaved }) => {
  $("#gallery").hidden = mode === "single";
  for (const button of $("#modes").children) button.ariaPressed = String(button.value === mode);
  for (const { cell, text } of unsaved) {
    const tile = tiles.find((one) => pathOf(one.cell) === pathOf(cell));
    if (!tile) continue;
    tile.cell = { page: cell.page, record: typedAs(cell.record, text) };
    tile.element.className = "checked";
  }
  const isWaiting =
    filledFor?.mode === mode && !tiles.length && filledFor.version !== folder.version;
  if (!isWaiting) return;
  filledFor = null;
  fill();
});

$("#modes").onclick = ({ target }) => {
  if (!target.value) return;
  keepDraft();
  skipped.clear();
  update({ mode: target.value, tool: "cells", cell: null });
  if (target.value === "single") $("#resume").click();
  fill();
};
$("#accept-all").onkeydown = (event) => !event.repeat;
$("#accept-all").onclick = () => {
  if (!tiles.every(({ crop }) => crop.complete)) return;
  const open = tiles.filter(({ element, crop }) => !element.className && crop.naturalWidth);
  save(open.map(({ cell, input }) => ({ cell, text: input.value })));
  fill();
};
$("#skip-all").onclick = () => {
  for (const { cell } of tiles) skipped.add(pathOf(cell));
  fill();
};
addEventListener("undone", fill);
