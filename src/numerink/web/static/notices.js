// Messages. They stay until they are closed, and the same one is not shown twice.

import { $, html } from "./dom.js";

export function notify(message, kind = "news") {
  const shown = [...$("#notices").children];
  shown.find((notice) => notice.firstChild.textContent === message)?.remove();
  const close = html("button", { "aria-label": "Close" }, "×");
  const notice = html("div", { class: kind }, html("p", {}, message), close);
  close.onclick = () => notice.remove();
  $("#notices").prepend(notice);
}

export const complain = (error) => notify(`${error.message}.`, "problem");
