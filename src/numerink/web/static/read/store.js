// The Read view's state, and keeping it the same as the server's.
//
// Requests take turns, so that no answer is older than a change that was sent before it.

import { api, NoAnswer, NotYet } from "../api.js";
import { complain } from "../notices.js";
import { boxName, isSame, typedAs } from "./records.js";

const [BUSY_MILLISECONDS, IDLE_MILLISECONDS] = [600, 2000];

export const state = {
  folder: null,
  /** The id of the page to show, and the page that is shown until that one has come. */
  wanted: null,
  page: null,
  queue: [],
  doubtful: 0,
  cell: null,
  /** Cells with their texts, on the way to the server. */
  unsaved: [],
  /** How the last change ended: "saved" or "refused". */
  outcome: null,
  /** What the server is doing for this page, if it takes a while. */
  busy: null,
  isOffline: false,
  /** How cells are checked: "single", or many "doubtful" or "sure" ones at once. */
  mode: "single",
  /** What a drag on the picture does. */
  tool: "cells",
  /** The form that is being made, if one is. */
  form: null,
};

const listeners = [];
let lastTurn = Promise.resolve();
let fetched = {};
let poll;

export const subscribe = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(state, changes);
  for (const listener of listeners) listener(state);
}

export const inTurn = (work) => (lastTurn = lastTurn.then(work).catch(complain));

/** Resolves once every change made so far has been answered. */
export const whenSent = () => lastTurn;

export const refresh = () => inTurn(fetchAll);

/** Makes a request until the server can answer, so that a restart loses nothing. */
export async function patiently(ask) {
  for (;;) {
    try {
      const answer = await ask();
      state.isOffline = false;
      return answer;
    } catch (error) {
      update({ isOffline: error instanceof NoAnswer });
      if (!state.isOffline && !(error instanceof NotYet)) throw error;
      await new Promise((resolve) => setTimeout(resolve, BUSY_MILLISECONDS));
    }
  }
}

/** Fetches the cells only if they may have changed, or if `isForced`. */
export async function fetchAll(isForced = false) {
  clearTimeout(poll);
  try {
    const folder = await api("GET", "state");
    const wanted = folder.pages.some((page) => page.id === state.wanted) ? state.wanted : null;
    const isCurrent = fetched.version === folder.version && fetched.wanted === state.wanted;
    const cells = isCurrent && !isForced ? {} : await fetchCells(folder, wanted);
    update({ folder, ...cells, isOffline: false });
  } catch (error) {
    // Any other failure means that a page has just gone, which the next poll shows.
    update({ isOffline: error instanceof NoAnswer });
  }
  const isBusy = state.isOffline || state.folder?.activity;
  poll = setTimeout(refresh, isBusy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
}

async function fetchCells(folder, wanted) {
  const asked = state.wanted;
  const [{ total, cells }, page] = await Promise.all([
    api("GET", `queue?start=${wanted ?? ""}`),
    wanted && api("GET", `pages/${wanted}`),
  ]);
  fetched = { version: folder.version, wanted: asked };
  // A page may have been read between the answers. The next poll brings it.
  const known = new Set(folder.pages.map(({ id }) => id));
  const isUnsaved = (cell) => state.unsaved.some((change) => isSame(cell, change.cell));
  const queue = cells
    .filter((cell) => known.has(cell.page) && !isUnsaved(cell))
    .map((cell) => ({ ...cell, isQueued: true }));
  const changes = { queue, doubtful: total - cells.length + queue.length };
  if (asked !== state.wanted) return changes;
  if (!page) return { ...changes, page: null, cell: null, wanted: folder.activity ? asked : null };
  const shown = withUnsaved(page, state.unsaved);
  return { ...changes, page: shown, cell: renewed(state.cell, shown) };
}

export function withUnsaved(page, unsaved) {
  const own = unsaved.filter(({ cell, text }) => cell.page === page.id && text !== undefined);
  const texts = new Map(own.map(({ cell, text }) => [boxName(cell.record), text]));
  const records = page.records.map((record) =>
    texts.has(boxName(record)) ? typedAs(record, texts.get(boxName(record))) : record,
  );
  return { ...page, records };
}

/** Gives a cell as it is on a page now, or null if the page no longer has it. */
export function renewed(cell, page) {
  if (!cell || cell.isNew || cell.page !== page.id) return cell;
  const record = page.records.find((other) => boxName(other) === boxName(cell.record));
  return record ? { ...cell, record } : null;
}

addEventListener("focus", refresh);
