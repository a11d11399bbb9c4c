// What can be done to a page as a whole, and what there is to say about it.

import { request } from "../api.js";
import { $, counted, html } from "../dom.js";
import { tools } from "./paper.js";
import { act, keepDraft, mend } from "./saving.js";
import { state, subscribe, update } from "./store.js";

const toolButtons = document.querySelectorAll("#tools [data-tool]");
let said = null;

function count(isCounted) {
  const path = `pages/${state.page.id}/counted?is_counted=${isCounted}`;
  act("Saving…", () => request("PUT", path));
}

function carryingOf([kept, total]) {
  const rest = kept < total ? " The writing looks different now, so check the page again." : "";
  const carried = `${kept} of your ${counted(total, "change")} carried over`;
  return `This file has changed since you corrected it: ${carried}.${rest}`;
}

/** Gives a sentence, and buttons as pairs of a label and what it does. */
function newsOf({ id, copy_of, is_counted, carried, error, size, is_sheet }, folder) {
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
  if (carried) {
    return [
      carryingOf(carried),
      ["OK", () => act("Saving…", () => request("DELETE", `pages/${id}/carried`))],
    ];
  }
  if (error && size && (is_sheet || folder.form)) {
    const label = is_sheet ? "Place the fields by hand" : "Mend its lines";
    return [`${error}.`, [label, () => update({ tool: "lines" })]];
  }
  if (error) return [`${error}.`];
  return copy_of
    ? [`This is a copy of ${copy_of}. Both are counted, and they share their corrections.`]
    : [];
}

function showNews(page, folder) {
  const [sentence, ...choices] = newsOf(page, folder);
  if (said === page.id + sentence) return;
  said = page.id + sentence;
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
  // A sheet that has its fields lies the way that they do.
  if (page.is_sheet && !page.error) $("#turn-left").disabled = $("#turn-right").disabled = true;
  $("#uncrop").disabled = !page.mends.crop;
  showNews(page, folder);
});

const turned = (rotation, quarters = 0) => (90 * (Math.round(rotation / 90) + quarters)) % 360;

function crop(box) {
  update({ tool: "cells" });
  // It stays the way up that it is shown, which a small part alone may not tell.
  mend(({ rotation, is_sheet }) => ({
    crop: box,
    ...(box && !is_sheet && { turn: turned(rotation) }),
  }));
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
$("#turn-left").onclick = () => mend(({ rotation }) => ({ turn: turned(rotation, 1) }));
$("#turn-right").onclick = () => mend(({ rotation }) => ({ turn: turned(rotation, 3) }));
$("#uncrop").onclick = () => crop(null);
$("#leave-out").onclick = () => {
  update({ tool: "cells" });
  count(false);
};
