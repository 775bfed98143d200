// Keeps the organiser's view up to date. Only what has changed is replaced, so that a link that
// she is copying stays selected.
import { getDocument } from "./requests.js";

const EVERY = 3000;
const rows = document.getElementById("participants");
const served = new Map();

const partsOf = (page) => page.querySelectorAll("[data-live-part], #participants > tr");

function renew(page) {
  const focused = document.activeElement.id;
  for (const row of [...rows.children]) if (!page.getElementById(row.id)) row.remove();
  for (const part of partsOf(page)) {
    if (served.get(part.id) === part.outerHTML) continue;
    served.set(part.id, part.outerHTML);
    const old = document.getElementById(part.id);
    if (old) old.replaceWith(part);
    else rows.append(part);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

async function follow() {
  // A server that is restarting gives no answer; the next look will.
  const page = document.hidden ? null : await getDocument(location.href).catch(() => null);
  // A question that is being asked belongs to a button that must stay where it is.
  if (page?.getElementById(rows.id) && !document.querySelector("dialog[open]")) renew(page);
  setTimeout(follow, EVERY);
}

for (const part of partsOf(document)) served.set(part.id, part.outerHTML);
setTimeout(follow, EVERY);
