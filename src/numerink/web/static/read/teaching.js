// The Teach button, which reader is in use, and how it scored.

import { api } from "../api.js";
import { $, counted } from "../dom.js";
import { complain, notify } from "../notices.js";
import { refresh, state, subscribe, update, whenSent } from "./store.js";

const dialog = $("#teach-dialog");
const NO_BETTER = "That is no better, so the reader stays as it was; more checked cells may help.";
let isAwaited = false;

async function ask(method, path) {
  await whenSent();
  update({ folder: await api(method, path) });
  refresh();
}

function readerOf({ is_taught, kept_lesson, lesson }) {
  const reader = is_taught
    ? `The taught reader is in use. ${kept_lesson?.summary ?? ""}`
    : "No taught reader is in use.";
  return lesson && !lesson.is_better
    ? `${reader} Last time: ${lesson.summary} ${NO_BETTER}`
    : reader;
}

subscribe(({ folder }) => {
  if (!folder) return;
  $("#teach").textContent = folder.is_taught ? "Taught" : "Teach";
  $("#teach").classList.toggle("in-use", folder.is_taught);
  if (folder.activity?.kind === "teaching") isAwaited = true;
  else if (isAwaited) {
    isAwaited = false;
    const { lesson, problem } = folder;
    const outcome = lesson?.is_better
      ? "The taught reader now reads what is unchecked."
      : NO_BETTER;
    if (lesson && !problem) notify(`${lesson.summary} ${outcome}`);
  }
});

$("#teach").onclick = async () => {
  await whenSent();
  const { examples, fewest_examples: fewest, is_taught, has_taught } = state.folder;
  const advice =
    examples < fewest
      ? `Check ${fewest - examples} more first; accepting a right one counts too.`
      : `It takes about a minute${has_taught ? ", and a better result replaces the last" : ""}.`;
  $("#reader").textContent = readerOf(state.folder);
  $("#examples").textContent = `It has ${counted(examples, "cell")} to learn from. ${advice}`;
  $("#start-teaching").disabled = examples < fewest;
  $("#switch-reader").hidden = !has_taught;
  $("#switch-reader").textContent = is_taught ? "Stop using it" : "Use the taught one";
  dialog.showModal();
};
dialog.onsubmit = ({ submitter: { value } }) => {
  if (value === "teach") ask("POST", "teach").catch(complain);
  if (value === "switch") ask("PUT", `reader?is_taught=${!state.folder.is_taught}`).catch(complain);
};
