// Which parts of the Read view show, the progress bar and the choice of page.

import { $, counted, html } from "../dom.js";
import { notify } from "../notices.js";
import { openPage, state, subscribe } from "./store.js";

const pages = $("#pages");
let shown = null;
let isPointedAt = false;

function showActivity(activity) {
  $("#activity").hidden = !activity;
  if (!activity) return;
  const { kind, done, total } = activity;
  const reading = total ? `Read ${done.toLocaleString()} of ${counted(total, "page")}` : "Reading…";
  $("#activity span").textContent = kind === "teaching" ? "Learning this handwriting…" : reading;
  if (total) $("#activity progress").value = done / total;
  else $("#activity progress").removeAttribute("value");
}

function titleOf({ name, doubtful, error }) {
  if (error) return `${name} · not read`;
  return doubtful ? `${name} · ${doubtful} to check` : name;
}

function showFolder(folder) {
  $("#welcome").hidden = Boolean(folder.pages.length || folder.activity);
  $("#desk").hidden = !folder.pages.length;
  $("#folder").textContent = folder.folder;
  $("#teach").disabled = !folder.pages.length || Boolean(folder.activity);
  $("#download").disabled = !folder.pages.length || folder.activity?.kind === "reading";
  showActivity(folder.activity);
  // In place, so that a list which is open stays so.
  pages.length = Math.min(pages.length, folder.pages.length);
  folder.pages.forEach((page, index) => {
    const option = pages.options[index] ?? pages.appendChild(html("option"));
    if (option.textContent !== titleOf(page)) option.textContent = titleOf(page);
    option.value = page.id;
  });

  if (folder.problem && folder.problem !== shown?.problem) notify(`${folder.problem}.`, "problem");
  const failed = folder.pages.filter((page) => page.error).length;
  if (failed && !folder.activity && (!shown || shown.activity)) {
    notify(`${counted(failed, "page")} could not be read; the list of pages says which.`, "problem");
  }
}

subscribe(({ folder, page, fields, undoable }) => {
  if (folder !== shown) showFolder(folder);
  shown = folder;
  if (page) pages.value = page.id;
  pages.disabled = Boolean(fields);
  $("#previous").disabled = pages.disabled || pages.selectedIndex <= 0;
  $("#next").disabled = pages.disabled || pages.selectedIndex === pages.length - 1;
  $("#undo").disabled = !undoable.length;
});

pages.onpointerdown = pages.onkeydown = ({ type }) => {
  isPointedAt = type === "pointerdown";
};
pages.onchange = () => {
  // Typing is then meant for the cell. Arrow keys must be able to go on through the list.
  if (isPointedAt) pages.blur();
  openPage(pages.value);
};
$("#previous").onclick = () => openPage(state.folder.pages[pages.selectedIndex - 1].id);
$("#next").onclick = () => openPage(state.folder.pages[pages.selectedIndex + 1].id);
