// The Read view. Each part draws itself from the store; the frame comes first, to unhide the rest.

import { $, isEdited } from "../dom.js";
import { refresh, state, undo } from "./store.js";
import "./frame.js";
import "./form.js";
import "./paper.js";
import { focusAnswer } from "./review.js";
import "./tables.js";
import "./files.js";
import "./teaching.js";

$("#undo").onclick = undo;
for (const dialog of document.querySelectorAll("dialog")) dialog.onclose = focusAnswer;
$("#read").addEventListener("shown", () => {
  refresh();
  focusAnswer();
});

addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  const isElsewhere = $("#read").hidden || $("dialog[open]") || state.fields;
  if (!isUndo || isElsewhere || isEdited(event.target)) return;
  event.preventDefault();
  undo();
});
addEventListener("beforeunload", (event) => state.unsaved.length && event.preventDefault());
