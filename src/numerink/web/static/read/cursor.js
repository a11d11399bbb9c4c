// Which page and which cell are shown. Once a cell has been shown, only the person moves on.

import { api } from "../api.js";
import { complain, notify } from "../notices.js";
import { boxName, isSame, pathOf, typedAs } from "./records.js";
import { act, correct, keepDraft } from "./saving.js";
import { refresh, state, subscribe, update } from "./store.js";

const visited = [];
let hasBegun = false;
let awaitedFile = null;
let lastName = null;

function show(wanted, cell) {
  keepDraft();
  const isAnother = wanted !== state.wanted;
  update({ wanted, cell: cell ?? null, ...(isAnother && !state.form && { tool: "cells" }) });
  if (isAnother) refresh();
}

export function select(cell) {
  hasBegun ||= Boolean(cell);
  show(cell?.page ?? state.wanted, cell);
}

export function openPage(id) {
  hasBegun = true;
  const first = state.queue.find((cell) => cell.page === id);
  show(id, first);
}

/** Opens the file's first page when it has been read, unless a cell is being checked then. */
export function awaitFile(name) {
  awaitedFile = name;
  refresh();
}

/** The doubtful cell after this one: down its column, across its page, and on to the next page. */
export function following() {
  const { queue, cell, folder, wanted } = state;
  const places = new Map(folder.pages.map((page, place) => [page.id, place]));
  const [here, rank] = [places.get(wanted) ?? 0, cell?.record.rank ?? -1];
  const pagesAhead = (other) => (places.get(other.page) - here + places.size) % places.size;
  // Those that were skipped on this page come round again after all other pages.
  const distance = (other) => pagesAhead(other) || (other.record.rank > rank ? 0 : places.size);
  const others = queue.filter((other) => !isSame(cell, other));
  return others.sort((one, other) => distance(one) - distance(other))[0];
}

export function skip() {
  const { cell } = state;
  const next = following();
  keepDraft();
  if (cell && !cell.isNew && next) visited.push(state.cell);
  select(next ?? state.queue[0]);
}

/** Corrects the cell that is shown. From a doubtful one it goes on, and any other stays in view. */
export function settle(text) {
  const { cell } = state;
  if (cell.isAwaited && !text) return;
  const next = following();
  if (!keepDraft() || text === null) correct(state.cell, text);
  if (cell.isNew) select(null);
  else if (cell.isQueued || cell.record.status === "review") {
    visited.push({ page: cell.page, record: typedAs(cell.record, text), isQueued: true });
    select(next);
  }
}

export const goBack = () => visited.length && select(visited.pop());

/** Offers a dragged box, with the reader's guess, to be accepted like any other cell. */
export async function propose(box) {
  const page = state.page.id;
  const cell = { page, record: { box, text: "" }, isNew: true, isAwaited: true };
  select(cell); // At once, so that typing need not wait for the guess.
  const record = await api("GET", `${pathOf(cell)}/guess`).catch(complain);
  if (state.cell === cell) update({ cell: record && { page, record, isNew: true } });
}

export async function undo() {
  let undone;
  await act("Undoing…", async () => {
    undone = await api("POST", "undo");
    state.wanted = undone.page ?? state.wanted;
    if (!undone.page) notify("That undid a change to a page that is no longer here.");
  });
  const record = state.page?.records.find((one) => boxName(one) === undone?.box?.join("-"));
  if (record && undone.page && undone.box) select({ page: undone.page, record });
  dispatchEvent(new Event("undone"));
}

function follow() {
  const { folder, queue, cell, page, wanted, tool } = state;
  lastName = page?.name ?? lastName;
  const arrived = folder.pages.find(({ name }) => name.replace(/, page 1$/, "") === awaitedFile);
  if (arrived) awaitedFile = null;
  if (cell || (tool !== "cells" && wanted)) return;
  if (arrived) openPage(arrived.id);
  else if (!hasBegun && queue.length) select(queue[0]);
  else if (!wanted && folder.pages.length) {
    // A file that has been changed comes back under its name, as a new page.
    show((folder.pages.find(({ name }) => name === lastName) ?? folder.pages[0]).id);
  }
}

subscribe(({ folder }) => folder && queueMicrotask(follow));
