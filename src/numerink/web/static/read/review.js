// The card in which one cell at a time is checked, with its crop enlarged.

import { $, counted, html, isEdited, percent } from "../dom.js";
import { following, goBack, select, settle, skip } from "./cursor.js";
import { cropOf, isSame, lookOf, placeOf, textOf } from "./records.js";
import { correct, dropDraft, keepTyping } from "./saving.js";
import { state, subscribe, update } from "./store.js";

const TEXTS_SHOWN = 3;
const CHECKS = {
  accepted: "You accepted this.",
  corrected: "You corrected this.",
  added: "You added this.",
  removed: "You removed this.",
};

const answer = $("#answer");
const nextCrop = new Image();
let shown = null;

export function focusAnswer() {
  answer.focus({ preventScroll: true });
  answer.select();
}

const isElsewhere = () => document.activeElement.closest("#tables, #pages, dialog");

function offer({ replaces = [], table }) {
  if (replaces.length > TEXTS_SHOWN) return `Accept to replace ${replaces.length} numbers by it.`;
  if (replaces.length) return `Accept to put it in place of ${replaces.join(" and ")}.`;
  return table ? "Accept to put it in its cell." : "Accept to add it.";
}

function why({ record, isNew }) {
  if (isNew) return offer(record);
  if (record.check && record.status === "review")
    return `This ${record.reason}. Accept to keep it.`;
  if (record.check) return CHECKS[record.check];
  if (record.words && record.status !== "review")
    return record.suggested ? "" : `This says “${record.words}”.`;
  const doubt = record.status === "review" ? `This ${record.reason}. ` : "";
  return `${doubt}Confidence\u00a0${percent(record.confidence)}.`;
}

function removal({ record: { check }, isNew }) {
  if (isNew) return "Cancel";
  if (!check) return "Remove";
  return check === "removed" ? "Bring back" : "Take back";
}

function showCell(cell, pages) {
  const isAnother = !isSame(cell, shown);
  const crop = $("#crop img");
  if (isAnother || (crop.complete && !crop.naturalWidth)) {
    // A new element, so that the last crop never stands beside this cell's reading.
    $("#crop").replaceChildren(html("img", { src: cropOf(cell), alt: "The cell, enlarged" }));
    const next = following();
    if (next) nextCrop.src = cropOf(next);
  }
  // Only a person's answer changes the text in view. A new reading must not come under their Enter.
  const isAnswered = cell.isNew || cell.record.check || shown?.record.check;
  if (isAnother || (isAnswered && !isEdited(answer) && answer.value !== textOf(cell.record))) {
    answer.value = answer.defaultValue = textOf(cell.record);
    if (!isElsewhere()) focusAnswer();
  }
  const name = pages.find((page) => page.id === cell.page)?.name;
  $("#cell").dataset.look = lookOf(cell.record);
  $("#why").textContent = why(cell);
  $("#suggestion").hidden = !cell.record.suggested;
  $("#suggestion").textContent = `Take “${cell.record.words}”`;
  $("#where").textContent = [name, placeOf(cell.record)].filter(Boolean).join(" · ");
  $("#remove span").textContent = removal(cell);
}

function rest({ doubtful, folder, unsaved }) {
  if (doubtful || unsaved.length) return "";
  if (folder.activity?.kind === "reading") return "More may come as the pages are read.";
  return "Download the results, or choose any cell to change it.";
}

function left({ doubtful, folder, unsaved, busy }) {
  if (doubtful) return `${counted(doubtful, "cell")} to check`;
  const isOpen = unsaved.length || busy || folder.activity?.kind === "reading";
  const failed = folder.pages.filter((page) => page.error && page.is_counted).length;
  if (isOpen) return "Nothing to check yet";
  return failed ? `${counted(failed, "page")} not read` : "Nothing left to check";
}

function saved({ unsaved, busy, isOffline, outcome }) {
  if (unsaved.length || busy) return isOffline ? "Not saved yet" : (busy ?? "Saving…");
  return { saved: "Saved", refused: "Not saved" }[outcome] ?? "";
}

subscribe(({ folder, cell, doubtful, mode, tool }) => {
  if (!folder) return;
  const hadFocus = document.activeElement === answer || document.activeElement === document.body;
  const wasWaiting = $("#rest").hidden || $("#resume").hidden;
  $("#left").textContent = left(state);
  $("#saved").textContent = saved(state);
  $("#saved").classList.toggle("problem", saved(state).startsWith("Not"));
  $("#undo").disabled = !folder.can_undo && !state.unsaved.length;
  $("#cell").hidden = !cell || mode !== "single";
  $("#rest").hidden = Boolean(cell) || mode !== "single";
  $("#rest span").textContent = rest(state);
  $("#resume").hidden = !doubtful;
  if (cell) showCell(cell, folder.pages);
  else if (hadFocus && wasWaiting && tool === "cells") $("#resume").focus({ preventScroll: true });
  shown = cell;
});

function remove() {
  const { cell } = state;
  dropDraft(answer);
  if (cell.isNew) select(null);
  else if (!cell.record.check) settle(null);
  else {
    correct(cell, undefined);
    if (cell.record.check === "added") select(null);
  }
}

keepTyping(answer, () => state.cell);

$("#cell").onsubmit = (event) => {
  event.preventDefault();
  settle(answer.value);
  focusAnswer();
};
$("#skip").onclick = $("#resume").onclick = () => {
  update({ tool: "cells" });
  skip();
  focusAnswer();
};
$("#remove").onclick = remove;
$("#suggestion").onclick = () => {
  answer.value = state.cell.record.words;
  answer.dispatchEvent(new Event("input"));
  answer.focus();
};
// The answer keeps the focus, and so a phone its keyboard.
$("#cell .buttons").onmousedown = (event) => event.preventDefault();

answer.onkeydown = (event) => {
  if (event.key === "ArrowDown") skip();
  else if (event.key === "ArrowUp") goBack();
  else if (event.altKey && ["Delete", "Backspace"].includes(event.key)) remove();
  else if (event.key === "Escape" && state.cell.isNew) remove();
  else if (event.key === "Escape") {
    dropDraft(answer);
    focusAnswer();
  } else if (event.key !== "Enter" || !event.repeat) return; // A held key must not accept unseen.
  event.preventDefault();
};
