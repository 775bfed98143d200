// Any question that is made of named fields. It is answered once the required ones are filled.
import { take } from "./study-take.js";

const question = document.querySelector(".take-question");
const fields = [...question.querySelectorAll("[name]")];
const isRadio = (field) => field.type === "radio";
const unanswered = (draft) => fields.find((field) => field.required && !draft?.[field.name]);

function read() {
  const given = fields.filter((field) => (isRadio(field) ? field.checked : field.value));
  return given.length ? Object.fromEntries(given.map((field) => [field.name, field.value])) : null;
}

function show(draft) {
  for (const field of fields) {
    if (isRadio(field)) field.checked = draft?.[field.name] === field.value;
    else field.value = draft?.[field.name] ?? "";
  }
}

question.addEventListener("keydown", (event) => {
  if (!isRadio(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
  const group = fields.filter((field) => field.name === event.target.name);
  const wanted = group.find((field) => field.ariaKeyShortcuts === event.key.toUpperCase());
  wanted?.focus();
  wanted?.click();
});

take({
  read,
  show,
  judge: (draft) => (unanswered(draft) ? { problem: question.dataset.unfinished } : { picks: draft }),
  point: () => unanswered(read()).focus(),
});
