// The Teach button, and what came of it.

import { api } from "../api.js";
import { $, counted, percent } from "../dom.js";
import { complain, notify } from "../notices.js";
import { refresh, state, subscribe, update, whenSent } from "./store.js";

const dialog = $("#teach-dialog");
let isAwaited = false;

function report({ held_out, accuracy_before, accuracy_after, is_better }) {
  const scores = `${percent(accuracy_before)} right before and ${percent(accuracy_after)} after`;
  const outcome = is_better
    ? "The taught reader now reads what is unchecked."
    : "That is no better, so the reader stays as it was; more checked cells may help.";
  notify(`On ${counted(held_out, "cell")} set aside: ${scores}. ${outcome}`);
}

async function start() {
  await whenSent();
  const folder = await api("POST", "teach");
  isAwaited = true;
  update({ folder });
  refresh();
}

subscribe(({ folder }) => {
  if (folder?.activity?.kind === "teaching") isAwaited = true;
  else if (isAwaited && folder.lesson) {
    isAwaited = false;
    report(folder.lesson);
  }
});

$("#teach").onclick = () => {
  const { examples, fewest_examples: fewest, is_taught: isTaught } = state.folder;
  const advice =
    examples < fewest
      ? `Check ${fewest - examples} more first; accepting a right one counts too.`
      : `It takes about a minute${isTaught ? ", and replaces the last teaching" : ""}.`;
  $("#examples").textContent = `It has ${counted(examples, "cell")} to learn from. ${advice}`;
  $("#start-teaching").disabled = examples < fewest;
  dialog.showModal();
};
dialog.onsubmit = ({ submitter }) => {
  if (submitter.value) start().catch(complain);
};
