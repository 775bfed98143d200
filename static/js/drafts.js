// Keeps what has been entered in any posted form until the server has it: through Back, a reload,
// another form's button and a part of the page being renewed. Each tab has drafts of its own.
import { element } from "./notices.js";

const USER = document.querySelector("meta[name=user]")?.content;
const PAGE = `drafts ${USER} ${location.pathname} ${document.querySelector("[data-draft]")?.dataset.draft ?? ""}`;
const LEFT = `unsaved ${USER}`;
const NEVER_KEPT = "[type=hidden], [type=password], [type=file], [readonly], [data-no-draft]";
const WRITTEN = "textarea, input:not([type], [role=combobox], [data-saves]), [type=text]";

const baselines = new WeakMap();
const drafts = JSON.parse(sessionStorage.getItem(PAGE) ?? "{}");
let isStored = true;

const radios = ({ form, name }) => [...form.elements].filter((each) => each.type === "radio" && each.name === name);

/** A group of radio buttons counts as one field, for which its first button stands. */
export function fieldsOf(form) {
  const isField = (each) => each.name && each.matches("input, textarea, select") && !each.matches(NEVER_KEPT);
  return [...form.elements].filter((each) => isField(each) && (each.type !== "radio" || radios(each)[0] === each));
}

const everyField = () => (USER ? [...document.querySelectorAll("form[method=post], form[data-options]")].flatMap(fieldsOf) : []);

/** Options, as of a download, are kept too. There is nothing to save, so nothing is said of them. */
const isToSave = (field) => !field.form.matches("[data-options]");

/** A box that is not ticked holds null. */
export function read(field) {
  if (field.type === "radio") return radios(field).find((each) => each.checked)?.value ?? null;
  return field.type === "checkbox" && !field.checked ? null : field.value;
}

export function write(field, value) {
  if (field.type === "radio") for (const each of radios(field)) each.checked = each.value === value;
  else if (field.type === "checkbox") field.checked = value !== null;
  else field.value = value;
}

function asServed(field) {
  if (field.type === "radio") return radios(field).find((each) => each.defaultChecked)?.value ?? null;
  if (field.type === "checkbox") return field.defaultChecked ? field.value : null;
  if (field.options) return ([...field.options].find((each) => each.defaultSelected) ?? field.options[0])?.value ?? "";
  return field.type === "textarea" ? field.defaultValue : field.defaultValue.replaceAll("\n", "");
}

/** What she last saw as the saved value. The server compares it with what it holds: see `edits.py`. */
export const shown = (field) => (baselines.has(field) ? baselines.get(field) : asServed(field));
export const isUnsaved = (field) => read(field) !== shown(field);

/** `values` holds [field, value] pairs that she now knows the server to have. */
export function rebase(values) {
  for (const [field, value] of values) baselines.set(field, value);
  remember();
}

/** The ids of boxes go by their row, which can change. */
function keyOf(field) {
  const inForm = `${field.form.getAttribute("action")} ${field.name}`;
  return field.type === "checkbox" ? `${inForm} ${field.value}` : (field.type !== "radio" && field.id) || inForm;
}

const labelOf = (field) => field.labels[0]?.textContent.trim() ?? field.ariaLabel;

/** Drafts of fields that are not on the page stay: they may be on the next page of a list. */
export function remember() {
  const fields = everyField();
  for (const field of fields) {
    if (!isUnsaved(field)) delete drafts[keyOf(field)];
    else drafts[keyOf(field)] = { shown: shown(field), typed: read(field), label: field.type === "textarea" && labelOf(field) };
  }
  if (!Object.keys(drafts).length) document.querySelector(".draft-note:has(button)")?.remove();
  const written = fields.find((field) => isToSave(field) && field.matches(WRITTEN) && isUnsaved(field));
  try {
    store(PAGE, Object.keys(drafts).length && drafts);
    store(LEFT, written && { page: PAGE, address: location.href, label: labelOf(written) });
    isStored = true;
  } catch {
    isStored = false; // a very long text does not fit
  }
}

function store(key, value) {
  if (value) sessionStorage.setItem(key, JSON.stringify(value));
  else sessionStorage.removeItem(key);
}

/** Fills in the fields that have a draft and do not hold it yet, and gives those. */
export function restore() {
  const restored = [];
  for (const field of everyField()) {
    const draft = drafts[keyOf(field)];
    if (!draft || baselines.has(field) || draft.typed === asServed(field)) continue;
    baselines.set(field, draft.shown);
    write(field, draft.typed);
    restored.push(field);
  }
  remember();
  return restored;
}

function announce(...parts) {
  document.querySelector("main").prepend(element("div", { className: "note warn actions draft-note", role: "status" }, ...parts));
}

function discard() {
  for (const field of everyField()) {
    baselines.delete(field);
    write(field, asServed(field));
  }
  for (const key of Object.keys(drafts)) delete drafts[key];
  remember();
  location.reload();
}

function resume() {
  const left = JSON.parse(sessionStorage.getItem(LEFT));
  if (left && left.page !== PAGE) {
    announce(element("span", {}, `What you typed in “${left.label}” is not saved.`), element("a", { href: left.address }, "Go back to it"));
  }
  const restored = restore();
  for (const field of restored) {
    for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    field.classList.add("restored");
  }
  const button = () => element("button", { className: "small", onclick: discard }, "Discard it");
  if (restored.some(isToSave)) announce(element("span", {}, "What you entered here earlier has been put back. It is not saved yet."), button());

  // A form can go while she is away, as when a colleague opens the study whose wording she was typing.
  const present = new Set(everyField().map(keyOf));
  for (const [key, { label, typed }] of Object.entries(drafts)) {
    if (!label || !typed || present.has(key)) continue;
    const text = element("textarea", { readOnly: true, value: typed, ariaLabel: label, dir: "auto" });
    announce(element("span", {}, `You had typed this in “${label}”, which can no longer be changed here. It was not saved.`), button(), text);
  }
}

// On the window, so as to come after a box that ticks all the others.
for (const type of ["input", "change"]) addEventListener(type, ({ target }) => target.closest("main") && remember());
addEventListener("reset", () => setTimeout(remember));
addEventListener("beforeunload", (event) => isStored || event.preventDefault());
resume();
