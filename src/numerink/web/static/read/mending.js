// What can be done to a page as a whole, and what there is to say about it.

import { api, request } from "../api.js";
import { $, counted, html } from "../dom.js";
import { notify } from "../notices.js";
import { tools } from "./paper.js";
import { act, keepDraft, mend } from "./saving.js";
import { state, subscribe, update } from "./store.js";

const toolButtons = document.querySelectorAll("#tools [data-tool]");
let said = null;

function count(isCounted) {
  const path = `pages/${state.page.id}/counted?is_counted=${isCounted}`;
  act("Saving…", () => request("PUT", path));
}

function settle(carries) {
  const path = `pages/${state.page.id}/earlier?carries=${carries}`;
  act("Looking for the writing…", async () => {
    const { carried, total } = await api("POST", path);
    const rest =
      carried < total ? " The writing of the others was not found; check those cells again." : "";
    if (carries) notify(`${carried} of ${counted(total, "correction")} carried over.${rest}`);
  });
}

/** Gives a sentence, and buttons as pairs of a label and what it does. */
function newsOf({ copy_of, is_counted, error, size, is_sheet }, hasEarlier) {
  if (copy_of && !is_counted) {
    return [
      `This is a copy of ${copy_of}, so it is left out.`,
      ["Count it too", () => count(true)],
    ];
  }
  if (!is_counted) {
    return [
      "This page is left out of the results. Its file is as it was.",
      ["Bring it back", () => count(true)],
    ];
  }
  if (error && size && is_sheet) {
    return [`${error}.`, ["Place the fields by hand", () => update({ tool: "lines" })]];
  }
  if (error) return [`${error}.`];
  if (hasEarlier) {
    return [
      "This file has changed since you corrected it.",
      ["Carry the corrections over", () => settle(true)],
      ["Start afresh", () => settle(false)],
    ];
  }
  return copy_of
    ? [`This is a copy of ${copy_of}. Both are counted, and they share their corrections.`]
    : [];
}

function showNews(page, folder) {
  const [sentence, ...choices] = newsOf(
    page,
    folder.pages.find(({ id }) => id === page.id)?.has_earlier,
  );
  if (sentence === said) return;
  said = sentence;
  const buttons = choices.map(([label, onclick]) =>
    Object.assign(html("button", {}, label), { onclick }),
  );
  $("#news").hidden = !sentence;
  $("#news").replaceChildren(html("p", {}, sentence), ...buttons);
}

subscribe(({ page, folder, tool }) => {
  for (const button of toolButtons) button.ariaPressed = String(button.dataset.tool === tool);
  for (const help of $("#help").children)
    help.hidden = !help.dataset.tool.split(" ").includes(tool);
  for (const button of $("#tools").children) button.disabled = !page?.size || !page.is_counted;
  if (!page) return;
  $("#workspace").classList.toggle("left-out", !page.is_counted);
  $("#leave-out").disabled = !page.is_counted;
  $("#tools [data-tool=lines]").textContent = page.is_sheet ? "Fields" : "Lines";
  $("#uncrop").disabled = !page.mends.crop;
  showNews(page, folder);
});

function crop(box) {
  update({ tool: "cells" });
  mend(() => ({ crop: box }));
}

tools.crop = { drag: crop };

for (const button of toolButtons) {
  button.onclick = () => {
    keepDraft();
    update({
      tool: state.tool === button.dataset.tool ? "cells" : button.dataset.tool,
      cell: null,
    });
  };
}
for (const [id, quarters] of [
  ["#turn-left", 1],
  ["#turn-right", 3],
]) {
  // Lines that were drawn for one way up do not hold for another.
  const turned = (rotation) => (90 * (Math.round(rotation / 90) + quarters)) % 360;
  $(id).onclick = () =>
    mend(({ rotation }) => ({ turn: turned(rotation), grids: [], fields_at: null }));
}
$("#uncrop").onclick = () => crop(null);
$("#leave-out").onclick = () => {
  update({ tool: "cells" });
  count(false);
};
