// Messages, gathered in one bar until it is closed. The latest is first, and none is there twice.

import { $, html } from "./dom.js";

const list = $("#notices ul");

export function notify(message, kind = "news") {
  [...list.children].find((item) => item.textContent === message)?.remove();
  list.prepend(html("li", { class: kind }, message));
  list.scrollTop = 0;
  $("#notices").hidden = false;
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
