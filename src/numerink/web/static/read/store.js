// The Read view's state, and every change to it.
//
// A correction moves on to the next cell at once, so that no keystroke is lost. Requests take
// turns, so that no answer is older than a correction that was sent before it.

import { api } from "../api.js";
import { isEdited } from "../dom.js";
import { complain } from "../notices.js";
import { boxName, isSame, pathOf, textOf } from "./records.js";

const POLL_MILLISECONDS = 600;

export const state = {
  folder: null,
  page: null,
  queue: [],
  doubtful: 0,
  cell: null,
  unsaved: [],
  undoable: [],
  /** The fields of the form that is being drawn, if one is. */
  fields: null,
};

const listeners = [];
let lastTurn = Promise.resolve();
let wantedPage = null;
let awaitedFile = null;
let poll;

export const subscribe = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(state, changes);
  for (const listener of listeners) listener(state);
}

function inTurn(work) {
  lastTurn = lastTurn.then(work).catch(complain);
}

export const refresh = () => inTurn(fetchAll);

async function fetchAll() {
  clearTimeout(poll);
  const folder = await api("GET", "state");
  const { total, cells } = await api("GET", "queue");
  const queue = cells.filter((cell) => !state.unsaved.some((other) => isSame(cell, other)));
  const hasFinished = state.folder?.activity && !folder.activity;
  if (folder.activity) poll = setTimeout(refresh, POLL_MILLISECONDS);
  update({ folder, queue, doubtful: total - cells.length + queue.length });

  const arrived = folder.pages.find((page) => page.name.replace(/, page 1$/, "") === awaitedFile);
  if (arrived) awaitedFile = null;
  if (state.fields || isEdited(document.activeElement)) return;
  if (arrived) openPage(arrived.id);
  else if (!wantedPage && queue.length) select(queue[0]);
  else if (!wantedPage && folder.pages.length) openPage(folder.pages[0].id);
  else if (hasFinished && wantedPage) await fetchPage();
}

async function fetchPage() {
  const id = wantedPage;
  show(await api("GET", `pages/${id}`).catch((error) => ({ id, records: [], error: error.message })));
}

function show(page) {
  if (page.id !== wantedPage) return;
  const { cell } = state;
  const record = cell && page.records.find((other) => boxName(other) === boxName(cell.record));
  update({ page, cell: record ? { ...cell, record } : cell });
}

function turnTo(id) {
  if (id === wantedPage) return;
  wantedPage = id;
  inTurn(() => id === wantedPage && fetchPage());
}

export function select(cell) {
  if (cell) turnTo(cell.page);
  update({ cell: cell ?? null });
}

export function openPage(id) {
  turnTo(id);
  select(state.queue.find((cell) => cell.page === id));
}

/** Opens the file's first page as soon as it has been read. */
export function awaitFile(name) {
  awaitedFile = name;
  refresh();
}

/** The doubtful cell that is `step` places on, going round. */
export function neighbour(step) {
  const { queue, cell } = state;
  const place = queue.findIndex((other) => isSame(cell, other));
  if (place >= 0) return queue.at((place + step) % queue.length);
  return queue.find((other) => other.page === wantedPage) ?? queue[0];
}

/** Null removes the cell. Undefined takes its correction back. */
export function correct(cell, text) {
  const { record } = cell;
  const before = record.check && (record.check === "removed" ? null : textOf(record));
  send(cell, text, () => state.undoable.push({ cell, before }));
}

export function undo() {
  inTurn(() => {
    const last = state.undoable.pop();
    if (!last) return;
    send(last.cell, last.before, () => {});
    select(last.cell);
  });
}

function send(cell, text, whenSaved) {
  const queue = state.queue.filter((other) => !isSame(cell, other));
  const doubtful = state.doubtful - state.queue.length + queue.length;
  update({ queue, doubtful, unsaved: [...state.unsaved, cell] });
  inTurn(async () => {
    try {
      const path = pathOf(cell);
      const page = await (text === undefined ? api("DELETE", path) : api("PUT", path, { text }));
      whenSaved();
      show(page);
    } catch (error) {
      select(cell);
      complain(new Error(`${text ? `“${text}”` : "That"} was not saved: ${error.message}`));
    }
    update({ unsaved: state.unsaved.slice(1) });
    if (!state.unsaved.length) await fetchAll();
  });
}

/** Offers a dragged box, with the reader's guess, to be accepted like any other cell. */
export function propose(box) {
  const page = state.page.id;
  inTurn(async () => {
    const record = await api("GET", `${pathOf({ page, record: { box } })}/guess`);
    select({ page, record, isNew: true });
  });
}
