// Messages, gathered in one bar until it is closed. The latest is first, and none is there twice.

import { $, html } from "./dom.js";

const list = $("#notices ul");

function add(subject, kind, content) {
  [...list.children].find((item) => item.dataset.subject === subject)?.remove();
  list.prepend(html("li", { class: kind, "data-subject": subject }, content));
  list.scrollTop = 0;
  $("#notices").hidden = false;
}

export const notify = (message, kind = "news") => add(message, kind, message);

/** One line that unfolds to its `notes`. It takes the place of the last on the same subject. */
export function report(subject, summary, notes) {
  const lines = notes.map((note) => html("p", {}, note));
  add(subject, "news", html("details", {}, html("summary", {}, summary), ...lines));
}

export const complain = ({ message }) =>
  notify(
    `${message.replace(/^(?!numerink)\p{Ll}+ /u, (word) => word[0].toUpperCase() + word.slice(1))}.`,
    "problem",
  );

$("#notices button").onclick = () => {
  list.replaceChildren();
  $("#notices").hidden = true;
};
