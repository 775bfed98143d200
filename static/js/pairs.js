// The pair editor and the word lists: keys, selection, passages and previews.
import { refresh, whenShown } from "./forms.js";
import { element } from "./notices.js";
import { getDocument, pause } from "./requests.js";

const PAUSE = 250;
const STEPS = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1 };

const ROWS = "[data-rows] > tbody > tr:has([data-key])";
const isTextBox = (control) => control.matches("input:not([type=checkbox]), textarea, select");
const passagesBelow = (row) => (row.nextElementSibling?.className === "shown-passages" ? row.nextElementSibling : null);

/** Goes to the same control of the next row, which may be in the next table. */
function step(from, direction) {
  const rows = [...document.querySelectorAll(ROWS)];
  const row = rows[rows.indexOf(from.closest(ROWS)) + direction];
  const like = (key) => row?.querySelector(`[data-key="${key}"]`);
  const target = like(from.dataset.key) ?? like("w") ?? like("a") ?? row?.querySelector("[data-key]");
  focus(row ? target : direction < 0 && document.querySelector("[data-above-rows]"));
}

function focus(control) {
  if (!control) return;
  control.focus();
  if (isTextBox(control)) control.select();
}

/** Waits for changes still on their way, or it would undo the one before. */
async function undo() {
  while (document.querySelector("form[aria-busy=true]")) await pause(PAUSE);
  document.querySelector('[data-key="u"]')?.click();
}

// Letters act only while the focus is in the editor, and never while a word is being typed.
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = target.closest(ROWS);
  const isCommand = /^[a-z]$/.test(key) && !event.repeat && (row || !isTextBox(target));
  const control = isCommand && row?.querySelector(`[data-key="${key}"]`);
  if (row ? key in STEPS : key === "ArrowDown" && "aboveRows" in target.dataset) step(target, STEPS[key]);
  else if (isCommand && key === "u" && target.closest("[data-shortcuts]")) undo();
  else if (key === "Escape" && target.form?.matches(".weight")) abandon(target);
  else if (control) {
    focus(control);
    if (!isTextBox(control)) control.click();
  } else return;
  event.preventDefault();
});

function abandon(box) {
  box.form.reset();
  box.form.querySelector(".error")?.remove();
  for (const name of ["aria-invalid", "data-typed"]) box.removeAttribute(name);
  box.select();
}

document.addEventListener("input", ({ target }) => target.toggleAttribute("data-typed", true));

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches(".weight") && isAltered(target)) target.form.requestSubmit();
  if (!target.dataset.ticks) return;
  for (const box of document.querySelectorAll(`[form="${target.dataset.ticks}"]`)) {
    box.checked = box.toggleAttribute("data-typed", target.checked);
  }
});

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.passages) return;
  const row = target.closest("tr");
  target.ariaExpanded = !passagesBelow(row);
  if (passagesBelow(row)) return passagesBelow(row).remove();
  const cell = element("td", { colSpan: row.cells.length }, "Looking…");
  row.after(element("tr", { className: "shown-passages" }, cell));
  const found = await getDocument(target.dataset.passages).then((page) => page.querySelector(".passages"), (error) => error.message);
  cell.replaceChildren(found ?? "No passage was found.");
});

function showPreviews(form) {
  let latest = 0;
  async function preview(event) {
    const mine = ++latest;
    if (event) await pause(PAUSE);
    if (mine !== latest) return;
    const query = new URLSearchParams(new FormData(form));
    query.delete("csrf");
    const content = await getDocument(`${form.dataset.preview}?${query}`).then(
      (page) => [...page.body.children],
      (error) => [element("p", { className: "error" }, error.message)],
    );
    if (mine === latest) document.getElementById("preview").replaceChildren(...content);
  }
  form.addEventListener("input", preview);
  preview();
}

function isAltered(box) {
  return ["checkbox", "radio"].includes(box.type) ? box.checked !== box.defaultChecked : box.value !== box.defaultValue;
}

function isInUse(part) {
  return part.querySelector("[aria-busy=true], [aria-expanded=true], .error") || [...part.querySelectorAll("input, textarea")].some(isAltered);
}

/** Shows the new counts once they are ready, but never over something half done. */
async function awaitCounts(note) {
  const { preparing, renews } = note.dataset;
  while (note.isConnected) {
    await pause(PAUSE);
    const job = note.hidden ? null : await getDocument(preparing).catch(() => null);
    if (job) note.querySelector("[data-live]")?.replaceWith(job.querySelector("[data-live]"));
    if (job?.querySelector("[data-active=false]")) note.hidden = true;
    if (note.hidden && note.isConnected && !isInUse(document.querySelector(renews))) return refresh(renews);
  }
}

document.addEventListener("refreshed", () => {
  const { activeElement } = document;
  if (activeElement.dataset.key === "w" && !isAltered(activeElement)) activeElement.select();
  for (const button of document.querySelectorAll("[data-passages]")) button.ariaExpanded = Boolean(passagesBelow(button.closest("tr")));
});
whenShown("[data-preview]", showPreviews);
whenShown("[data-preparing]", awaitCounts);
