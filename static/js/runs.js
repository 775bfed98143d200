// The new run's form shows its preset's values, and a topic's slider reorders its words in place.
import { refresh } from "./forms.js";

function showPreset(radio) {
  for (const [name, value] of Object.entries(JSON.parse(radio.dataset.settings))) {
    const field = radio.form.querySelector(`.advanced [name="${name}"]`);
    if (field?.options) {
      field.options[0].text = `As the preset: ${field.querySelector(`[value="${value}"]`).text}`;
    } else if (field) field.placeholder = value;
  }
}

let reordering = Promise.resolve();

function reorderWords(slider) {
  const address = new URL(location.href);
  address.searchParams.set(slider.name, slider.value);
  history.replaceState(null, "", address);
  // In turn, so that a slow answer never lands on top of a later one.
  reordering = reordering.then(() => refresh("#word-table")).catch(() => slider.form.submit());
}

document.addEventListener("change", ({ target }) => {
  if (target.dataset.settings) showPreset(target);
  if (target.id === "distinctive") reorderWords(target);
});
document.querySelectorAll("[data-settings]:checked").forEach(showPreset);
