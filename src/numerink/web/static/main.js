// Shows the view that the address names.

import { $ } from "./dom.js";
import "./draw/view.js";
import "./read/view.js";
import "./train/view.js";

function showView() {
  const view = ["#draw", "#train"].includes(location.hash) ? location.hash.slice(1) : "read";
  for (const part of document.querySelectorAll("[data-view]")) {
    part.hidden = part.dataset.view !== view;
  }
  for (const link of $("nav").children) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  $(`#${view}`).dispatchEvent(new Event("shown"));
}

addEventListener("hashchange", showView);
showView();
