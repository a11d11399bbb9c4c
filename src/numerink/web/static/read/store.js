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
const skipped = new Set();
const visited = [];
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

/** Resolves once every correction made so far has been answered. */
export const whenSent = () => lastTurn;

async function fetchAll() {
  clearTimeout(poll);
  const folder = await api("GET", "state");
  const { total, cells } = await api("GET", "queue");
  // A page may have been read between the two answers. The next poll brings it.
  const known = new Set(folder.pages.map((page) => page.id));
  const isUnsaved = (cell) => state.unsaved.some((other) => isSame(cell, other));
  const queue = cells.filter((cell) => known.has(cell.page) && !isUnsaved(cell));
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

/** The least sure cell that has not been skipped. From a sure cell, one of its page comes first. */
export function following() {
  const { queue, cell } = state;
  const others = queue.filter((other) => !isSame(cell, other));
  const fresh = others.filter((other) => !skipped.has(pathOf(other)));
  const isQueued = others.length < queue.length;
  return (!isQueued && fresh.find((other) => other.page === wantedPage)) || fresh[0] || others[0];
}

/** Once only skipped cells are left, a new round begins. */
function takeFollowing() {
  const next = following();
  if (next && skipped.has(pathOf(next))) skipped.clear();
  return next;
}

/** Goes on to the following cell, and leaves this one for the next round. */
export function skip() {
  const { cell } = state;
  const next = takeFollowing();
  if (cell && !cell.isNew) {
    skipped.add(pathOf(cell));
    if (next) visited.push(cell);
  }
  select(next ?? state.queue[0]);
}

/** Corrects the cell that is shown, and goes on to the following one. */
export function settle(text) {
  const { cell } = state;
  const next = takeFollowing();
  correct(cell, text);
  // As it now stands, so that Enter on coming back cannot restore the old reading.
  const check = text === null ? "removed" : "corrected";
  const record = { ...cell.record, text: text ?? "", status: "ok", check };
  if (text !== undefined) visited.push({ page: cell.page, record });
  select(next);
}

export function goBack() {
  const cell = visited.pop();
  if (!cell) return;
  skipped.delete(pathOf(cell));
  wantedPage = null; // So that it is fetched, as the cell may have changed since.
  select(cell);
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
      update({ page: state.page && { ...state.page } }); // The table shows again what is saved.
      select(cell);
      complain(new Error(`${text ? `“${text}”` : "That"} was not saved: ${error.message}`));
    }
    update({ unsaved: state.unsaved.slice(1) });
    if (state.unsaved.length) return;
    await fetchAll();
    if (!state.cell) select(state.queue[0]); // What was typed may have broken a rule.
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
