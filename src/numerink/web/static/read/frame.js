// Which parts of the Read view show, the progress bar, the choice of page and the folder's news.

import { $, counted, html } from "../dom.js";
import { notify } from "../notices.js";
import { openPage } from "./cursor.js";
import { state, subscribe } from "./store.js";

const NAMES_SHOWN = 3;

const pages = $("#pages");
const told = new Set();
let shown = null;
let isPointedAt = false;

function activityOf({ kind, done, total }) {
  if (kind === "teaching") return "Learning this handwriting…";
  return total ? `Read ${done.toLocaleString()} of ${counted(total, "page")}` : "Reading…";
}

function showActivity(activity, isOffline) {
  const waiting = "numerink does not answer. Start it again, and this page goes on by itself.";
  $("#activity").hidden = !activity && !isOffline;
  $("#activity").classList.toggle("problem", isOffline);
  $("#activity span").textContent = isOffline ? waiting : activity && activityOf(activity);
  $("#activity progress").hidden = isOffline;
  if (activity?.total) $("#activity progress").value = activity.done / activity.total;
  else $("#activity progress").removeAttribute("value");
}

function titleOf({ name, doubtful, error, is_counted, copy_of }) {
  if (!is_counted) return `${name} · ${copy_of ? "a copy, " : ""}left out`;
  if (error) return `${name} · not read`;
  return doubtful ? `${name} · ${doubtful} to check` : name;
}

/** Says something of the pages that pass a test, once for each. */
function tell(folder, what, test, kind) {
  const names = folder.pages.filter(test).map(({ name }) => name);
  const fresh = names.filter((name) => !told.has(what + name));
  if (!fresh.length) return;
  for (const name of fresh) told.add(what + name);
  const more = fresh.length > NAMES_SHOWN ? ` and ${fresh.length - NAMES_SHOWN} more` : "";
  notify(`${what}: ${fresh.slice(0, NAMES_SHOWN).join("; ")}${more}.`, kind);
}

function showNews(folder) {
  const problems = [...folder.notices, ...(folder.problem ? [`${folder.problem}.`] : [])];
  for (const problem of problems.filter((one) => !told.has(one))) {
    told.add(problem);
    notify(problem, "problem");
  }
  if (folder.activity?.kind === "reading") return;
  tell(folder, "Left out as a copy of another page", (page) => page.copy_of && !page.is_counted);
  tell(folder, "Changed since you corrected it", (page) => page.carried);
  tell(folder, "Could not be read", (page) => page.error && page.is_counted, "problem");
}

function showFolder(folder) {
  $("#welcome").hidden = Boolean(folder.pages.length || folder.activity);
  $("#workspace").hidden = !folder.pages.length;
  $("#folder").textContent = folder.folder;
  $("#teach").disabled = !folder.pages.length || Boolean(folder.activity);
  $("#download").disabled = !folder.pages.length || folder.activity?.kind === "reading";
  // In place, so that a list which is open stays so.
  pages.length = Math.min(pages.length, folder.pages.length);
  folder.pages.forEach((page, index) => {
    const option = pages.options[index] ?? pages.appendChild(html("option"));
    if (option.textContent !== titleOf(page)) option.textContent = titleOf(page);
    option.value = page.id;
  });
  showNews(folder);
}

subscribe(({ folder, wanted, mode, isOffline }) => {
  showActivity(folder?.activity, isOffline);
  if (folder !== shown) showFolder(folder);
  shown = folder;
  if (pages.value !== wanted) pages.value = wanted;
  $("#workspace").dataset.mode = mode;
  $("#previous").disabled = pages.selectedIndex <= 0;
  $("#next").disabled = pages.selectedIndex === pages.length - 1;
});

pages.onpointerdown = pages.onkeydown = ({ type }) => {
  isPointedAt = type === "pointerdown";
};
pages.onchange = () => {
  const id = pages.value;
  // Typing is then meant for the cell. Arrow keys must be able to go on through the list.
  if (isPointedAt) pages.blur();
  openPage(id);
};
$("#previous").onclick = () => openPage(state.folder.pages[pages.selectedIndex - 1].id);
$("#next").onclick = () => openPage(state.folder.pages[pages.selectedIndex + 1].id);
