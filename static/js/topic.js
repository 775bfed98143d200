// A topic's page: its slider reorders the words in place, and a typed name saves itself.
import { isUnsaved } from "./drafts.js";
import { bodyOf, refresh, save } from "./forms.js";

let reordering = Promise.resolve();

function reorderWords(slider) {
  const address = new URL(location.href);
  address.searchParams.set(slider.name, slider.value);
  history.replaceState(null, "", address);
  // In turn, so that a slow answer never lands on top of a later one.
  reordering = reordering.then(() => refresh("#word-table")).catch(() => slider.form.submit());
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "distinctive") reorderWords(target);
});

function unsavedName() {
  const field = document.querySelector("[data-saves]");
  return field && isUnsaved(field) ? field : null;
}

/** Holds an event back until the name is saved, and then does it `again`. */
async function saveFirst(event, again) {
  const field = unsavedName();
  if (!field || event.target === field.form) return;
  event.preventDefault();
  if (await save(field.form)) again();
}

document.addEventListener("submit", (event) => saveFirst(event, () => event.target.requestSubmit(event.submitter)), true);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) saveFirst(event, () => location.assign(link.getAttribute("href")));
});
// Back, reloading and closing the tab cannot be held back.
addEventListener("pagehide", () => {
  const field = unsavedName();
  if (field && !field.ariaInvalid) navigator.sendBeacon(field.form.getAttribute("action"), bodyOf(field.form));
});
