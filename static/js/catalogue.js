// What the Catalogue's pages do besides the review desk.
import "./catalogue-keys.js";
import { element } from "./notices.js";
import { getDocument, isLeaving, pause } from "./requests.js";

const ASK_AGAIN_AFTER = 600;

/** A reload must not wipe what she is typing. */
async function awaitSuggestions() {
  while (document.querySelector("[data-working]")) {
    await pause(ASK_AGAIN_AFTER);
    const fresh = await getDocument(location.href).catch(() => null);
    const isBusy = isLeaving() || document.activeElement.matches("#add");
    const working = fresh?.querySelector("[data-working]");
    if (working) document.querySelector("[data-working]")?.replaceChildren(...working.children);
    else if (fresh && !isBusy) return location.reload();
  }
}

/** Fetches the file first, so that a refusal appears in the form and not on a page of its own. */
async function download(form) {
  const problem = form.querySelector(".error");
  problem.hidden = true;
  form.ariaBusy = "true";
  try {
    const address = `${form.action}?${new URLSearchParams(new FormData(form))}`;
    const answer = await fetch(address, { headers: { "X-Requested-With": "fetch" } });
    if (!answer.ok) throw new Error((await answer.json()).message);
    const name = decodeURIComponent(answer.headers.get("Content-Disposition").split("''")[1]);
    element("a", { href: URL.createObjectURL(await answer.blob()), download: name }).click();
  } catch (error) {
    Object.assign(problem, { textContent: error.message, hidden: false });
  }
  form.ariaBusy = null;
}

document.querySelector("[data-download]")?.addEventListener("submit", (event) => {
  event.preventDefault();
  download(event.target);
});
awaitSuggestions();
