// Every change on its way to the server. The page shows it at once, and says when it is saved.

import { api, request } from "../api.js";
import { complain } from "../notices.js";
import { isSame, textOf } from "./records.js";
import { fetchAll, inTurn, patiently, renewed, state, update, withUnsaved } from "./store.js";

/** What has been typed into one input, and not yet sent. */
let draft = null;

function bodyOf({ cell, text }) {
  const { page, record, isNew } = cell;
  const seen = isNew ? null : textOf(record);
  return { page, box: record.box, text: text ?? null, seen, takes_back: text === undefined };
}

/** Saves texts for cells, as one step. Null removes a cell, and undefined takes its text back. */
export function save(changes) {
  if (!changes.length) return;
  if (changes.some(({ cell }) => isSame(cell, draft?.cell))) draft = null;
  const queue = state.queue.filter((cell) => !changes.some((change) => isSame(cell, change.cell)));
  const page = state.page && withUnsaved(state.page, changes);
  update({
    queue,
    page,
    cell: page && renewed(state.cell, page),
    doubtful: state.doubtful - state.queue.length + queue.length,
    unsaved: [...state.unsaved, ...changes],
  });
  inTurn(async () => {
    const refusal = await patiently(() => request("POST", "changes", changes.map(bodyOf))).then(
      () => null,
      (error) => error,
    );
    const unsaved = state.unsaved.slice(changes.length);
    if (refusal) {
      const [{ cell, text }] = changes;
      const what = changes.length === 1 && text ? `“${text}”` : "That";
      complain(new Error(`${what} was not saved: ${refusal.message}`));
      if (!draft && state.mode === "single") Object.assign(state, { cell, wanted: cell.page });
    }
    // The count of doubtful cells is right by the time that the page says "Saved".
    Object.assign(state, { unsaved, outcome: refusal ? "refused" : "saved" });
    if (refusal || !unsaved.length) await fetchAll(true);
  });
}

export const correct = (cell, text) => save([{ cell, text }]);

/** Removes the writing in some of a page's cells or, if all of it is removed, brings it back. */
export function dismiss(page, records) {
  const written = records.filter(isWritten);
  const left = written.filter((record) => record.check !== "removed");
  const changes = (left.length ? left : written).map((record) => ({
    cell: { page, record },
    text: left.length ? null : undefined,
  }));
  save(changes);
}

export const isWritten = (record) => record.status !== "blank" || record.check === "removed";

/** Makes a slow request, after which the page is read anew. `busy` says what it does. */
export function act(busy, ask) {
  keepDraft();
  update({ busy, cell: null });
  return inTurn(async () => {
    update({ busy });
    try {
      await patiently(ask);
      state.outcome = "saved";
    } catch (error) {
      state.outcome = "refused";
      complain(error);
    }
    await fetchAll(true);
    update({ busy: null });
  });
}

/** Changes how the page that is shown is read. `change` is given the page as it then stands. */
export function mend(change) {
  const path = `pages/${state.page.id}`;
  return act("Reading the page again…", async () => {
    const page = await api("GET", path);
    await request("PUT", `${path}/mends`, { ...page.mends, ...(await change(page)) });
  });
}

/** Saves what is typed into an input as soon as the person turns to anything else. */
export function keepTyping(input, cellOf) {
  input.addEventListener("input", () => {
    const isEdited = input.value !== input.defaultValue;
    draft = isEdited ? { input, cell: draft?.input === input ? draft.cell : cellOf() } : null;
  });
  // A first click chooses the whole text, so that typing replaces it.
  input.addEventListener("mousedown", (event) => {
    if (input === document.activeElement) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
  // Not on a switch to another window, where the rest of the number may be looked up.
  input.addEventListener("blur", () => document.hasFocus() && keepDraft());
}

/** Tells whether there was anything to save. */
export function keepDraft() {
  if (!draft) return false;
  const { cell, input } = draft;
  correct(cell, (input.defaultValue = input.value));
  return true;
}

export function dropDraft(input) {
  input.value = input.defaultValue;
  draft = null;
}

addEventListener("beforeunload", (event) => state.unsaved.length && event.preventDefault());
addEventListener("pagehide", () => {
  if (!draft) return;
  const change = bodyOf({ cell: draft.cell, text: draft.input.value });
  request("POST", "changes", [change], { keepalive: true });
});
