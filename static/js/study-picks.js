// The topics that a participant has chosen, with their percentages. While she says that none fits,
// her draft keeps them, so that she can have them back.
import { notify } from "./notices.js";
import "./study-clouds.js";
import { take } from "./study-take.js";

const MOST_PICKS = 3;
const clouds = document.getElementById("clouds");
const list = document.getElementById("picks");
const noneFits = document.getElementById("none-fits");

const boxOf = (letter) => clouds.querySelector(`input[value="${letter}"]`);
const percentFields = () => [...list.querySelectorAll("[type=number]")];
const isPercentage = (value) => value >= 1 && value <= 100;
const sum = (values) => +values.reduce((total, value) => total + (value || 0), 0).toFixed(6);
const chosen = () => Object.fromEntries(percentFields().map((field) => [field.name, field.value ? field.valueAsNumber : null]));

function read() {
  if (noneFits.checked) return { ...chosen(), none: 1 };
  return list.children.length ? chosen() : null;
}

function show(draft) {
  const { none, ...picks } = draft ?? {};
  list.replaceChildren(...Object.entries(picks).map(([letter, percent]) => row(letter, percent)));
  list.hidden = noneFits.checked = !!draft && (!!none || !list.children.length);
  for (const box of clouds.querySelectorAll("input")) box.checked = !list.hidden && box.value in picks;
}

function judge(draft) {
  if (!draft) return { problem: "Choose a topic, or say that none fits." };
  if (draft.none) return { picks: {}, remark: list.children.length ? "Untick “None” to have your topics back." : "" };
  const total = sum(Object.values(draft));
  if (total > 100) return { problem: `Together that is ${total}%: make it 100% or less.`, isWrong: true };
  const unfilled = Object.keys(draft).find((letter) => !isPercentage(draft[letter]));
  if (unfilled) return { problem: `Give topic ${unfilled} a percentage from 1 to 100.` };
  return { picks: draft, remark: `Together: ${total}%` };
}

function point() {
  const fields = percentFields();
  (fields.find((field) => !isPercentage(field.valueAsNumber)) ?? fields[0] ?? boxOf("A")).focus();
}

const describe = (picks) => Object.entries(picks).map(([letter, percent]) => `${letter} ${percent}%`).join(", ") || "none fits";

function row(letter, percent) {
  const made = document.getElementById("pick").content.firstElementChild.cloneNode(true);
  const [slider, field] = made.querySelectorAll("input");
  const remove = made.querySelector("button");
  const words = boxOf(letter).closest(".take-cloud").dataset.words;
  made.querySelector(".take-letter").textContent = letter;
  made.querySelector(".take-gist").textContent = words.split(", ", 4).join(", ");
  Object.assign(field, { name: letter, value: percent ?? "", ariaLabel: `Percentage for topic ${letter}` });
  Object.assign(slider, { value: percent ?? 0, ariaLabel: `Slider for topic ${letter}` });
  remove.ariaLabel = `Remove topic ${letter}`;
  slider.addEventListener("input", () => {
    // The slider stops at what the other topics have left.
    field.value = "";
    field.value = slider.value = Math.max(Math.min(slider.value, 100 - sum(Object.values(chosen()))), 0);
  });
  field.addEventListener("input", () => (slider.value = field.valueAsNumber || 0));
  remove.addEventListener("click", () => {
    document.getElementById("next").focus();
    boxOf(letter).click();
  });
  return made;
}

clouds.addEventListener("input", ({ target: box }) => {
  const picks = chosen();
  if (!box.checked) delete picks[box.value];
  else if (box.value in picks || list.children.length < MOST_PICKS) picks[box.value] ??= null;
  else notify("You can choose up to three topics. Remove one first.");
  show(Object.keys(picks).length ? picks : null);
});

clouds.addEventListener("keydown", (event) => {
  if (!/^[a-z]$/i.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  const box = boxOf(event.key.toUpperCase());
  box?.focus();
  box?.click();
});

noneFits.addEventListener("input", () => show(read()));

take({ read, show, judge, point, describe });
