// The Form button: which form is in use, and the ways to make, change or drop one.

import { api, request } from "../api.js";
import { $, counted, html } from "../dom.js";
import { complain } from "../notices.js";
import { edit } from "./fields.js";
import { act } from "./saving.js";
import { state, subscribe } from "./store.js";

const dialog = $("#form-dialog");
let current = null;

const pictureOf = (query) => `api/form/picture?${query}&at=${Date.now()}`;

async function draft() {
  let drafted;
  await act("Drafting the form…", async () => {
    drafted = await api("POST", `form/draft?start=${state.wanted}`);
  });
  if (drafted) edit({ ...drafted, source: "draft", picture: pictureOf("is_draft=true") });
}

/** The width of the table with the most cells on the page that is shown. */
function columnCount() {
  const tables = Map.groupBy(
    state.page?.records.filter(({ table }) => table) ?? [],
    ({ table }) => table,
  );
  const [largest] = [...tables.values()].sort((one, other) => other.length - one.length);
  return Math.max(0, ...(largest ?? []).map(({ column }) => column));
}

const choose = (name) =>
  act("Saving…", () => request("PUT", `form/file?${new URLSearchParams({ name })}`));

const ACTIONS = {
  draft,
  columns() {
    const fields = Array.from({ length: columnCount() }, (_, n) => ({ name: `column${n + 1}` }));
    edit({ fields, cells: [], source: null });
  },
  change() {
    const picture = current.size && pictureOf("is_draft=false");
    edit({ ...current, cells: [], source: picture ? "current" : null, picture });
  },
  stop: () => choose(""),
};

async function open() {
  current = await api("GET", "form");
  const { name, fields, files } = current;
  const others = files.filter((file) => file !== name);
  $("#form-in-use").textContent = name
    ? `The pages are read by the form ${name}, which has ${counted(fields.length, "field")}.`
    : "No form is in use. With one, each sheet gives one row, and its rules find slips.";
  for (const value of ["change", "stop"]) $(`#form-dialog [value=${value}]`).hidden = !name;
  $("#form-dialog [value=draft]").disabled = !state.page?.size;
  $("#form-dialog [value=columns]").disabled = !columnCount() || state.page.is_sheet;
  const button = (file) => html("button", { value: "file", name: file }, `Use ${file}`);
  $("#form-files").replaceChildren(...others.map(button));
  dialog.showModal();
}

subscribe(({ folder, form }) => {
  $("#form").textContent = folder?.form ? "Form in use" : "Form";
  $("#form").classList.toggle("in-use", Boolean(folder?.form));
  $("#form").disabled = !folder || Boolean(form);
});

$("#form").onclick = () => open().catch(complain);
dialog.onsubmit = ({ submitter: { value, name } }) => {
  dialog.close(); // Now, or it would take the focus back later.
  if (value === "file") choose(name);
  else ACTIONS[value]?.();
};
