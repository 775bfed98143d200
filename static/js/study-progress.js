// Keeps the organiser's view of who has got how far up to date, and copies private links.
import { refresh } from "./forms.js";
import { notify } from "./notices.js";

const EVERY = 3000;

async function follow() {
  // A server that is restarting gives no answer; the next look will.
  if (!document.hidden) await refresh(".study-live").catch(() => {});
  setTimeout(follow, EVERY);
}

document.addEventListener("click", async ({ target }) => {
  const field = target.closest(".study-link")?.querySelector("input");
  field?.select();
  // Browsers offer the clipboard only over HTTPS or on this machine; elsewhere the link is selected.
  if (!field || !target.matches("button") || !navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  notify("The link was copied.");
});

setTimeout(follow, EVERY);
