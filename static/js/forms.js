// Sends every posted form in the background, so that an error leaves what was typed in place.
import { ask, element, notify, notifyOnNextPage } from "./notices.js";
import { getDocument, send } from "./requests.js";

/** Copies what has been typed in `old`, but not in the form that was `sent`, to the fields of `fresh`. */
function keepTyping(old, fresh, sent) {
  for (const field of old.querySelectorAll("input[id]:is(:not([type]), [type=text]), textarea[id]")) {
    const twin = fresh.getElementById(field.id);
    if (twin && sent && field.form !== sent && field.value !== field.defaultValue) twin.value = field.value;
  }
}

/** Renews the elements that `selector` finds, which need ids, and keeps the focus by its id. */
export async function refresh(selector, address = location.href, sent = null) {
  const fresh = await getDocument(address);
  const focused = document.activeElement.id;
  for (const old of document.querySelectorAll(selector)) {
    const renewed = fresh.getElementById(old.id);
    keepTyping(old, fresh, sent);
    if (renewed) old.replaceWith(renewed);
    else old.remove();
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("refreshed"));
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
  document.getElementById("form-error")?.remove();
}

function showError(form, error) {
  const message = element("p", { id: "form-error", className: "error", role: "alert" }, error.message);
  const field = [...form.elements].find((each) => [each.name, each.id].includes(error.field) && each.type !== "hidden");
  if (!field) return form.append(message);
  field.closest("details")?.setAttribute("open", "");
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-errormessage", message.id);
  (field.closest("label") ?? field).after(message);
  field.focus();
}

function post(form, submitter) {
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  const data = new FormData(form, submitter);
  if (form.enctype !== "multipart/form-data") return send("POST", address, new URLSearchParams(data));
  const bar = form.querySelector("progress");
  bar.hidden = false;
  return send("POST", address, data, (done) => (bar.value = done)).finally(() => (bar.hidden = true));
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
  clearError(form);
  form.ariaBusy = "true";
  try {
    const answer = await post(form, submitter);
    if (form.dataset.refresh) {
      await refresh(form.dataset.refresh, location.href, form);
      notify(answer.notice);
      form.ariaBusy = null;
    } else {
      notifyOnNextPage(answer.notice);
      go(answer.location);
    }
  } catch (error) {
    showError(form, error);
    form.ariaBusy = null;
  }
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
