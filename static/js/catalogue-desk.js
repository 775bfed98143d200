// The review desk. A decision shows at once and is saved behind her, in the order she made them.
import { ask, notify } from "./notices.js";
import { getDocument, send } from "./requests.js";

const $ = (id) => document.getElementById(id);
let saving = Promise.resolve(true);
let unsaved = 0;

export const suggestions = () => [...document.querySelectorAll(".suggestions > li")];
export const isLeaving = () => $("desk").ariaBusy === "true";

/** Puts the focus on a heading and, if it is a suggestion, shows its evidence. */
export function moveTo(row) {
  if (!row) return;
  if (row.querySelector(".evidence")) {
    for (const each of suggestions()) {
      each.querySelector(".name").ariaExpanded = String(each === row);
      each.querySelector(".evidence").hidden = each !== row;
    }
  }
  row.querySelector(".name").focus();
}

export function currentRow() {
  const shown = document.querySelector(".suggestions [aria-expanded=true]");
  return document.activeElement.closest("#record li") ?? shown?.closest("li");
}

function mark(headingId, state) {
  const row = suggestions().find((each) => each.dataset.heading === headingId);
  if (!row) return;
  row.dataset.state = state;
  for (const button of row.querySelectorAll("[data-verdict]")) {
    button.ariaPressed = String(button.dataset.verdict === state);
  }
}

function markAsSaved() {
  for (const { dataset } of suggestions()) {
    mark(dataset.heading, $(`decided-${dataset.heading}`)?.closest("li").dataset.state ?? "cleared");
  }
}

/** After a failure, what was queued behind it is dropped: she must not move on unaware. */
function inTurn(task) {
  unsaved += 1;
  $("unsaved").hidden = true;
  saving = saving.then(async (allWell) => {
    try {
      if (allWell) await task();
    } catch (error) {
      allWell = false;
      Object.assign($("unsaved"), { textContent: `Not saved. ${error.message}`, hidden: false });
    }
    if (--unsaved) return allWell;
    markAsSaved();
    $("desk").ariaBusy = null;
    return true;
  });
}

function showRecord(fresh) {
  const focused = document.activeElement.closest("#record li");
  $("record").replaceWith(fresh);
  if (focused) moveTo($(`decided-${focused.dataset.heading}`)?.closest("li") ?? currentRow());
}

function save(action, values) {
  const address = `${$("desk").dataset.site}/${action}`;
  inTurn(async () => {
    const answer = await send("POST", address, new URLSearchParams(values));
    showRecord(new DOMParser().parseFromString(answer, "text/html").getElementById("record"));
  });
}

export function decide(row, verdict) {
  const { heading, run = "", confidence = "" } = row.dataset;
  mark(heading, verdict);
  save("decide", { heading_id: heading, verdict, run, confidence });
}

export function add(form) {
  save("decide", new FormData(form));
  for (const field of form.elements) field.value = "";
  leaveSearch();
}

export function leaveSearch() {
  $("site-title").focus({ preventScroll: true });
  moveTo(currentRow());
}

export function reorder(row, places) {
  if (!["accepted", "bulk"].includes(row.dataset.state)) return notify("Accept this heading first.");
  save("move", { heading_id: row.dataset.heading, places });
}

/** Brings a site onto the desk without loading the page, so that no key is lost between sites. */
async function open(address) {
  const fresh = await getDocument(address);
  const desk = fresh.getElementById("desk");
  if (!desk || desk.querySelector("[data-working]")) return location.assign(address);
  if (desk.dataset.site === $("desk").dataset.site) {
    $("progress").replaceWith(fresh.getElementById("progress"));
    return showRecord(fresh.getElementById("record"));
  }
  if (location.pathname !== desk.dataset.site) history.pushState({ fromDesk: true }, "", desk.dataset.site);
  document.title = fresh.title;
  desk.ariaBusy = "true";
  $("desk").replaceWith(desk);
  scrollTo(0, 0);
  begin();
}

function leave(task) {
  $("desk").ariaBusy = "true";
  inTurn(task);
}

export function next() {
  leave(async () => {
    const answer = await send("POST", `${$("desk").dataset.site}/next`);
    await open(answer.location);
    notify(answer.notice);
  });
}

export function undo() {
  leave(async () => {
    const { step, batch, stepTold } = $("record").dataset;
    if (!step) return notify("There is nothing to undo.");
    if (batch !== undefined && !(await ask(`Take back ${stepTold}?`, "Undo"))) return;
    const answer = await send("POST", $("desk").dataset.undo, new URLSearchParams({ step }));
    await open(answer.location);
    notify(answer.notice);
  });
}

export function back() {
  if (history.state?.fromDesk) history.back();
  else notify("This is where you began.");
}

export function begin() {
  markAsSaved();
  $("site-title").focus({ preventScroll: true });
  moveTo(suggestions()[0]);
}

if ($("desk")) {
  addEventListener("popstate", () => leave(() => open(location.pathname)));
  addEventListener("beforeunload", (event) => unsaved && !isLeaving() && event.preventDefault());
}
