// The card in which one cell at a time is checked, with its crop enlarged.

import { $, counted, html, isEdited, percent } from "../dom.js";
import { isSame, lookOf, pathOf, placeOf, textOf } from "./records.js";
import { correct, following, goBack, settle, skip, state, subscribe } from "./store.js";

const CHECKS = {
  accepted: "You accepted this.",
  corrected: "You corrected this.",
  added: "You added this.",
  removed: "You removed this.",
};

const answer = $("#answer");
let shown = null;
let nextCrop = null;

const cropPath = (cell) => `api/${pathOf(cell)}/picture`;

export function focusAnswer() {
  answer.focus({ preventScroll: true });
  answer.select();
}

function why({ record, isNew }) {
  if (isNew) return "Accept to add it.";
  if (record.check && record.status === "review") return `This ${record.reason}. Accept to keep it.`;
  if (record.check) return CHECKS[record.check];
  const doubt = record.status === "review" ? `This ${record.reason ?? "is not clear"}. ` : "";
  return `${doubt}Confidence\u00a0${percent(record.confidence)}.`;
}

function showCell(cell, pages) {
  const isAnother = !isSame(cell, shown);
  if (isAnother) {
    // A new element, so that the last crop never stands beside this cell's reading.
    $("#crop").replaceChildren(html("img", { src: cropPath(cell), alt: "The cell, enlarged" }));
    const next = following();
    if (next) (nextCrop ??= new Image()).src = cropPath(next);
  }
  if (isAnother || (!isEdited(answer) && answer.value !== textOf(cell.record))) {
    answer.value = answer.defaultValue = textOf(cell.record);
    if (!document.activeElement.closest("#tables, #pages, dialog")) focusAnswer();
  }
  const { name } = pages.find((page) => page.id === cell.page);
  $("#cell").dataset.look = lookOf(cell.record);
  $("#why").textContent = why(cell);
  $("#where").textContent = [name, placeOf(cell.record)].filter(Boolean).join(" · ");
  $("#remove span").textContent = cell.isNew ? "Cancel" : cell.record.check ? "Take back" : "Remove";
}

function rest({ doubtful, folder }) {
  if (doubtful) return "The doubtful cells are elsewhere.";
  if (folder.activity?.kind === "reading") return "More may come as the pages are read.";
  return "Download the results, or choose any cell to change it.";
}

subscribe(({ folder, cell, doubtful, unsaved, undoable }) => {
  if (!folder) return;
  $("#left").textContent = doubtful ? `${counted(doubtful, "cell")} to check` : "Nothing left to check";
  $("#saved").textContent = unsaved.length ? "Saving…" : undoable.length ? "Saved" : "";
  $("#cell").hidden = !cell;
  $("#rest").hidden = Boolean(cell);
  $("#rest span").textContent = rest(state);
  $("#resume").hidden = !doubtful;
  if (cell) showCell(cell, folder.pages);
  shown = cell;
});

function remove() {
  if (state.cell.isNew) skip();
  else if (!state.cell.record.check) settle(null);
  else if (state.cell.record.check === "added") settle(undefined);
  else correct(state.cell, undefined);
  focusAnswer();
}

$("#cell").onsubmit = (event) => {
  event.preventDefault();
  settle(answer.value);
  focusAnswer();
};
$("#skip").onclick = $("#resume").onclick = () => {
  skip();
  focusAnswer();
};
$("#remove").onclick = remove;

answer.onkeydown = (event) => {
  if (event.key === "ArrowDown") skip();
  else if (event.key === "ArrowUp") goBack();
  else if (event.altKey && ["Delete", "Backspace"].includes(event.key)) remove();
  else if (event.key === "Escape" && state.cell.isNew) skip();
  else if (event.key === "Escape") {
    answer.value = answer.defaultValue;
    focusAnswer();
  } else if (event.key !== "Enter" || !event.repeat) return; // A held key must not accept unseen.
  event.preventDefault();
};
