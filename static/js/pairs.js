// The pair editor and the word lists: keys, selection, passages and previews.
import { refresh } from "./forms.js";
import { element } from "./notices.js";
import { getDocument } from "./requests.js";

const PAUSE = 250;
const STEPS = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1 };
const started = new WeakSet();

const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE));
const rowOf = (control) => control.closest("[data-rows] > tbody > tr, [data-rows] > li");
const isTextBox = (control) => control.matches("input:not([type=checkbox]), textarea, select");

/** Goes to the same control of the next row that has any. */
function step(row, from, direction) {
  const next = (each) => (direction > 0 ? each.nextElementSibling : each.previousElementSibling);
  let target = next(row);
  while (target && !target.querySelector("[data-key]")) target = next(target);
  activate(target?.querySelector(`[data-key="${from.dataset.key}"]`) ?? target?.querySelector("[data-key]"), false);
}

function activate(control, press) {
  if (!control) return;
  control.focus();
  if (isTextBox(control)) control.select();
  else if (press) control.click();
}

// Letters act only while the focus is in the editor, and never while something is being typed.
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = rowOf(target);
  const isLetter = /^[a-z]$/.test(key) && (row || !isTextBox(target));
  const scope = key === "u" ? target.closest("[data-shortcuts]") : row;
  const control = isLetter && scope?.querySelector(`[data-key="${key}"]`);
  if (row && key in STEPS) step(row, target, STEPS[key]);
  else if (control && !event.repeat) activate(control, true);
  else return;
  event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches(".weight")) target.form.requestSubmit();
  if (!target.dataset.ticks) return;
  for (const box of document.querySelectorAll(`[form="${target.dataset.ticks}"]`)) box.checked = target.checked;
});

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.passages) return;
  const row = rowOf(target);
  const opening = target.ariaExpanded !== "true";
  target.ariaExpanded = opening;
  if (!opening) return row.nextElementSibling.remove();
  const cell = element("td", { colSpan: row.cells.length }, "Looking…");
  row.after(element("tr", {}, cell));
  const found = await getDocument(target.dataset.passages).then((page) => page.querySelector(".passages"), (error) => error.message);
  cell.replaceChildren(found ?? "No passage was found.");
});

function showPreviews(form) {
  let latest = 0;
  async function preview(event) {
    const mine = ++latest;
    if (event) await pause();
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

function isInUse(part) {
  const altered = (box) => (["checkbox", "radio"].includes(box.type) ? box.checked !== box.defaultChecked : box.value !== box.defaultValue);
  return part.querySelector("[aria-busy=true], [aria-expanded=true], .error") || [...part.querySelectorAll("input, textarea")].some(altered);
}

/** Shows the new counts once they are ready, but never over something half done. */
async function awaitCounts(note) {
  const { preparing, renews } = note.dataset;
  while (note.isConnected) {
    await pause();
    note.hidden ||= Boolean((await getDocument(preparing).catch(() => null))?.querySelector("[data-active=false]"));
    if (note.hidden && note.isConnected && !isInUse(document.querySelector(renews))) return refresh(renews);
  }
}

function enliven() {
  for (const found of document.querySelectorAll("[data-preview], [data-preparing]")) {
    if (!started.has(found)) (found.dataset.preview ? showPreviews : awaitCounts)(found);
    started.add(found);
  }
}

document.addEventListener("refreshed", enliven);
enliven();
