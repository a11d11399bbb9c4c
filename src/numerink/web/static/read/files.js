// Files in, and results out.

import { api, request } from "../api.js";
import { $, counted, html } from "../dom.js";
import { complain, report } from "../notices.js";
import { awaitFile } from "./cursor.js";
import { keepDraft } from "./saving.js";
import { refresh, state, subscribe, update, whenSent } from "./store.js";

const dialog = $("#download-dialog");

async function send(file) {
  const { largest_upload: largest } = state.folder;
  if (file.size > largest) {
    throw new Error(`${file.name}: the file is larger than ${largest / 1e6} MB; split it`);
  }
  // Browsers offer a dropped folder as a file that cannot be read.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(
        `${file.name}: this cannot be opened; if it is a folder, drop the files in it`,
      );
    });
  return api("POST", `files?${new URLSearchParams({ name: file.name })}`, file);
}

async function upload(files) {
  location.hash = "#read";
  let isFirst = true;
  for (const file of files) {
    const saved = await send(file).catch(complain);
    if (!saved) continue;
    if (isFirst) awaitFile(saved.name);
    else if (!state.folder.activity) refresh(); // Or else it is being polled.
    isFirst = false;
  }
  refresh();
}

async function download(ending) {
  const options = new URLSearchParams(new FormData(dialog.firstElementChild));
  await whenSent();
  if (state.outcome === "refused") {
    update({ outcome: null });
    throw new Error(
      "nothing was downloaded, as the last change was not saved; download again to do without it",
    );
  }
  const response = await request("GET", `results.${ending}?${options}`);
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: `${state.folder.folder}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  const notes = JSON.parse(response.headers.get("Numerink-Notices"));
  if (notes.length) report("download", `Downloaded, with ${counted(notes.length, "note")}.`, notes);
}

$("#add").onclick = $("#choose").onclick = () => $("#files").click();
$("#files").onchange = ({ target }) => {
  upload([...target.files]);
  target.value = "";
};

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") upload([...event.dataTransfer.files]);
  });
}

function contents({ folder, doubtful }) {
  const kept = folder.pages.filter((page) => page.is_counted);
  const [leftOut, failed] = [
    folder.pages.length - kept.length,
    kept.filter((page) => page.error).length,
  ];
  return [
    `${counted(kept.length, "page")}, with your corrections.`,
    doubtful && `${counted(doubtful, "cell")} still to check will be marked.`,
    failed && `${counted(failed, "page")} could not be read, and will be marked.`,
    leftOut && `Left out: ${counted(leftOut, "page")}.`,
  ];
}

subscribe(({ folder }) => {
  if (folder) $("#unchecked").textContent = contents(state).filter(Boolean).join(" ");
});

$("#download").onclick = () => {
  keepDraft();
  // An earlier refusal has been seen. Only one of what is still on its way stops the download.
  if (state.outcome === "refused") update({ outcome: null });
  dialog.showModal();
};
dialog.onsubmit = ({ submitter }) => {
  if (submitter.value) download(submitter.value).catch(complain);
};
