// A topic's page: its slider reorders the words in place, and a typed name saves itself.
import { refresh } from "./forms.js";
import { notify } from "./notices.js";
import { send } from "./requests.js";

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
  return field && field.value !== field.defaultValue ? field : null;
}

/** Holds an event back until the name is saved, and then does it `again`. */
async function saveFirst(event, again) {
  const field = unsavedName();
  if (!field || event.target === field.form) return;
  event.preventDefault();
  const typed = field.value;
  try {
    await send("POST", field.form.getAttribute("action"), new URLSearchParams(new FormData(field.form)));
  } catch (error) {
    return notify(`The name was not saved. ${error.message}`);
  }
  field.defaultValue = typed;
  again();
}

document.addEventListener("submit", (event) => saveFirst(event, () => event.target.requestSubmit(event.submitter)), true);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) saveFirst(event, () => location.assign(link.getAttribute("href")));
});
// Back, reloading and closing the tab cannot be held back.
addEventListener("pagehide", () => {
  const field = unsavedName();
  if (field) navigator.sendBeacon(field.form.getAttribute("action"), new URLSearchParams(new FormData(field.form)));
});
