// The topics that a participant has chosen, with their percentages.
import { notify } from "./notices.js";

const MOST_PICKS = 3;
const clouds = document.getElementById("clouds");
const list = document.getElementById("picks");
const noneFits = document.getElementById("none-fits");

const boxOf = (letter) => clouds.querySelector(`input[value="${letter}"]`);
const percentFields = () => [...list.querySelectorAll("[type=number]")];
const isPercentage = (field) => field.valueAsNumber >= 1 && field.valueAsNumber <= 100;
export const total = () => percentFields().reduce((sum, field) => sum + (field.valueAsNumber || 0), 0);
export const unfilled = () => percentFields().find((field) => !isPercentage(field));

/** As the server takes them: null for no answer yet, and empty for "none fits". */
export function readPicks() {
  const given = percentFields().map((field) => [field.name, isPercentage(field) ? field.valueAsNumber : null]);
  return given.length || noneFits.checked ? Object.fromEntries(given) : null;
}

export function showPicks(picks) {
  list.replaceChildren(...Object.entries(picks ?? {}).map(([letter, percent]) => row(letter, percent)));
  for (const box of clouds.querySelectorAll("input")) box.checked = box.value in (picks ?? {});
  noneFits.checked = picks !== null && !list.children.length;
}

function row(letter, percent) {
  const made = document.getElementById("pick").content.firstElementChild.cloneNode(true);
  const [slider, field] = made.querySelectorAll("input");
  const remove = made.querySelector("button");
  const words = boxOf(letter).closest(".take-cloud").dataset.words;
  made.querySelector(".take-letter").textContent = letter;
  made.querySelector(".take-gist").textContent = words.split(", ", 3).join(", ");
  Object.assign(field, { name: letter, value: percent ?? "", ariaLabel: `Percentage for topic ${letter}` });
  Object.assign(slider, { value: percent ?? 0, ariaLabel: `Slider for topic ${letter}` });
  remove.ariaLabel = `Remove topic ${letter}`;
  slider.addEventListener("input", () => {
    // The slider stops at what the other topics have left.
    field.value = "";
    field.value = slider.value = Math.max(Math.min(slider.value, 100 - total()), 0);
  });
  field.addEventListener("input", () => (slider.value = field.valueAsNumber || 0));
  remove.addEventListener("click", () => {
    noneFits.focus();
    boxOf(letter).click();
  });
  return made;
}

clouds.addEventListener("input", ({ target: box }) => {
  const picks = readPicks() ?? {};
  if (!box.checked) delete picks[box.value];
  else if (list.children.length < MOST_PICKS) picks[box.value] = null;
  else notify("You can choose up to three topics. Remove one first.");
  showPicks(Object.keys(picks).length ? picks : null);
});

clouds.addEventListener("keydown", (event) => {
  if (!/^[a-z]$/i.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  const box = boxOf(event.key.toUpperCase());
  box?.focus();
  box?.click();
});

noneFits.addEventListener("input", () => showPicks(noneFits.checked ? {} : null));
