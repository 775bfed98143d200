// Sends every posted form in the background, so that an error leaves what was typed in place.
import { fieldsOf, read, rebase, remember, restore, shown, write } from "./drafts.js";
import { ask, element, notify, notifyOnNextPage, notifyWhile } from "./notices.js";
import { getDocument, send } from "./requests.js";

const SLOW_AFTER = 4000;
const SLOW = "The server has not answered yet, so this is not known to be saved. What you entered is kept.";

/** Renews the elements that `selector` finds, which need ids. What is unsaved stays, as do the focus and the caret. */
export async function refresh(selector, address = location.href) {
  const fresh = await getDocument(address);
  const focused = document.activeElement;
  for (const old of document.querySelectorAll(selector)) {
    const renewed = fresh.getElementById(old.id);
    if (renewed) old.replaceWith(renewed);
    else old.remove();
  }
  restore();
  const twin = document.getElementById(focused.id);
  if (twin && twin !== focused) withCaret(focused, twin).focus({ preventScroll: true });
  document.dispatchEvent(new Event("refreshed"));
}

/** A number's caret cannot be read or set, so a box that still holds the right text takes the place of its `twin`. */
function withCaret(box, twin) {
  if (!twin.matches("input:read-write, textarea") || twin.value !== box.value) return twin;
  const baseline = shown(twin);
  for (const name of box.getAttributeNames()) if (!twin.hasAttribute(name)) box.removeAttribute(name);
  for (const { name, value } of twin.attributes) if (box.getAttribute(name) !== value) box.setAttribute(name, value);
  box.defaultValue = twin.defaultValue;
  twin.replaceWith(box);
  rebase([[box, baseline]]);
  return box;
}

/** Calls `start` once for each element that `selector` finds, now or after any refresh. */
export function whenShown(selector, start) {
  const started = new WeakSet();
  function look() {
    for (const found of document.querySelectorAll(selector)) {
      if (!started.has(found)) start(found);
      started.add(found);
    }
  }
  document.addEventListener("refreshed", look);
  look();
}

function clearError(form) {
  for (const field of form.elements) field.removeAttribute("aria-invalid");
  for (const old of [document.getElementById("form-error"), ...form.querySelectorAll(".theirs")]) old?.remove();
}

/** Shows what someone else has saved in the fields called `name`. Having seen it, she may save over it. */
function showTheirs(form, name, stored) {
  const fields = fieldsOf(form).filter((field) => field.name === name);
  const lines = stored.split("\n");
  const theirs = fields.map((field) => [field, field.type === "checkbox" ? (lines.find((line) => line === field.value) ?? null) : stored]);
  rebase(theirs);
  const choices = form.querySelectorAll(`[name="${name}"] option, [name="${name}"][type=radio]`);
  const chosen = [...choices].find((choice) => choice.value === stored);
  const text = (chosen?.labels?.[0] ?? chosen)?.textContent.trim() ?? stored;
  function useTheirs() {
    for (const [field, value] of theirs) write(field, value);
    remember();
    note.remove();
    if (!form.querySelector(".theirs")) clearError(form);
    fields[0].focus();
  }
  const note = element("div", { className: "note warn theirs" },
    element("p", { dir: "auto" }, text ? `It is now: ${text}` : "It is now empty."),
    element("button", { type: "button", className: "small", onclick: useTheirs }, "Keep that instead of mine"));
  const place = fields[0]?.closest("fieldset, .field");
  if (place) place.append(note);
  else form.append(note);
}

function showError(form, error) {
  for (const [name, stored] of Object.entries(error.stored ?? {})) showTheirs(form, name, stored);
  const message = element("p", { id: "form-error", className: "error", role: "alert" }, error.message);
  const field = [...form.elements].find((each) => [each.name, each.id].includes(error.field) && each.type !== "hidden");
  if (!field) {
    form.append(message);
    return message.scrollIntoView({ block: "nearest" });
  }
  field.closest("details")?.setAttribute("open", "");
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-errormessage", message.id);
  (field.closest("label") ?? field).after(message);
  field.focus();
}

/** A form's fields, each with what it showed before she changed it. */
export function bodyOf(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  const fields = fieldsOf(form);
  for (const name of new Set(fields.map((field) => field.name))) {
    const values = fields.filter((field) => field.name === name).map(shown);
    body.set(`shown_${name}`, values.filter((value) => value !== null).join("\n"));
  }
  return body;
}

function post(form, submitter) {
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  if (form.enctype !== "multipart/form-data") return notifyWhile(send("POST", address, bodyOf(form, submitter)), SLOW, SLOW_AFTER);
  const bar = form.querySelector("progress");
  const warn = (event) => event.preventDefault();
  bar.hidden = false;
  addEventListener("beforeunload", warn); // leaving would cut the upload short
  return send("POST", address, new FormData(form, submitter), (done) => (bar.value = done)).finally(() => {
    bar.hidden = true;
    removeEventListener("beforeunload", warn);
  });
}

/** Gives the server's answer, or null after showing why not. What she types meanwhile stays a draft. */
export async function save(form, submitter) {
  clearError(form);
  const sent = fieldsOf(form).map((field) => [field, read(field)]);
  try {
    const answer = await post(form, submitter);
    rebase(sent);
    return answer;
  } catch (error) {
    showError(form, error);
    return null;
  }
}

function go(address) {
  const target = new URL(address, location.href);
  const samePage = target.pathname + target.search === location.pathname + location.search;
  if (target.href !== location.href) location.assign(target);
  if (samePage) location.reload();
}

async function submit(form, submitter) {
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !(await ask(question, submitter?.textContent.trim() || "Yes"))) return;
  form.ariaBusy = "true";
  const answer = await save(form, submitter);
  if (answer && !form.dataset.refresh) {
    notifyOnNextPage(answer.notice);
    return go(answer.location);
  }
  if (answer) {
    const stale = () => `${answer.notice || "That was done."} Reload the page to see it.`;
    notify(await refresh(form.dataset.refresh).then(() => answer.notice, stale));
  }
  form.ariaBusy = null;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post" || "native" in form.dataset) return;
  event.preventDefault();
  if (form.ariaBusy !== "true") submit(form, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-filters]") && target.type !== "search") target.form.requestSubmit();
  if (!target.matches("[data-tick-all]")) return;
  for (const box of target.closest("table").querySelectorAll(".tick input")) box.checked = target.checked;
});

// A button that copies the field beside it.
document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const field = target.parentElement.querySelector("input");
  field.select();
  // Browsers offer the clipboard only over HTTPS and on this machine.
  if (!navigator.clipboard) return notify("It is selected: copy it with your keyboard.");
  await navigator.clipboard.writeText(field.value);
  notify("Copied.");
});

// The back button can bring a page back just as it was left: busy.
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});
