// The Read view. Each part draws itself from the store; the frame comes first, to unhide the rest.

import { $, isEdited } from "../dom.js";
import "./frame.js";
import "./paper.js";
import "./boxes.js";
import "./lines.js";
import "./mending.js";
import "./tables.js";
import "./gallery.js";
import "./form.js";
import "./files.js";
import "./teaching.js";
import { undo } from "./cursor.js";
import { focusAnswer } from "./review.js";
import { refresh, state, update } from "./store.js";

$("#undo").onclick = undo;
for (const dialog of document.querySelectorAll("dialog")) dialog.onclose = focusAnswer;
$("#read").addEventListener("shown", () => {
  refresh();
  focusAnswer();
});

addEventListener("keydown", (event) => {
  if ($("#read").hidden || $("dialog[open]") || state.form) return;
  if (event.key === "Escape" && state.tool !== "cells") update({ tool: "cells" });
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  if (!isUndo || (event.target.matches("input") && isEdited(event.target))) return;
  event.preventDefault();
  undo();
});
