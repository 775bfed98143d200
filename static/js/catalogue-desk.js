// The review desk. A decision shows at once, as pending, and is saved behind her.
import * as outbox from "./catalogue-outbox.js";
import { ask, notify } from "./notices.js";
import { getDocument, send } from "./requests.js";

const RENEW_HOLD_EVERY = 5 * 60_000;
const $ = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const site = () => $("desk").dataset.site;

export const suggestions = () => all(".suggestions > li");
export const rows = () => all(".suggestions > li, #named li, #record li");
export const isLeaving = () => $("desk").ariaBusy === "true";
export const mayEdit = () => Boolean($("add-heading"));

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
  return document.activeElement.closest("#record li, #named li") ?? shown?.closest("li");
}

/** A heading that is not yet in the collection has only its URI or its label. */
function isSame(one, other) {
  const key = ["heading", "uri", "label"].find((name) => one.dataset[name] && other.dataset[name]);
  return key !== undefined && one.dataset[key] === other.dataset[key];
}

export const labelOf = (row) => row.dataset.label ?? row.querySelector(".name").firstChild.textContent.trim();

/** The row of the record that stands for this one: the same field if it is there, or its heading's last. */
export function inRecord(row) {
  const fields = all("#record li").filter((each) => isSame(each, row));
  return fields.find((each) => each.dataset.field === row.dataset.field) ?? fields.at(-1);
}

function mark(row, state, isPending) {
  row.dataset.state = state;
  row.toggleAttribute("data-pending", isPending);
  for (const button of row.querySelectorAll("[data-verdict]")) {
    button.ariaPressed = String(button.dataset.verdict === state);
  }
}

function markAsPending(row, state) {
  for (const each of rows()) if (isSame(each, row)) mark(each, state, true);
}

function markAsSaved() {
  for (const row of all("#record li")) mark(row, (row.dataset.saved ??= row.dataset.state), false);
  for (const row of all(".suggestions > li, #named li")) mark(row, inRecord(row)?.dataset.state ?? "cleared", false);
  offerPlace();
}

function offerPlace() {
  const { placeText } = $("named").dataset;
  for (const button of all("#record [data-act=place]")) {
    button.hidden = !placeText;
    button.querySelector("bdi").textContent = placeText ?? "";
  }
}

function showRecord(fresh) {
  const focused = document.activeElement.closest("#record li");
  const place = focused && all("#record li").filter((each) => isSame(each, focused)).indexOf(focused);
  const rejected = all("#record li").filter((row) => row.dataset.saved === "rejected");
  $("record").replaceWith(fresh);
  for (const row of all("#record li")) row.dataset.saved = row.dataset.state;
  offerPlace();
  if (focused) moveTo(all("#record li").filter((each) => isSame(each, focused))[place] ?? inRecord(focused) ?? currentRow());
  // The page was loaded without the suggestions that were rejected then.
  const isBack = (row) => !inRecord(row) && !suggestions().some((each) => isSame(each, row));
  if (rejected.some(isBack)) outbox.inTurn(() => open(site(), rejected.find(isBack)));
}

async function renewRecord(address) {
  const fresh = await getDocument(`${address}/headings`);
  if (address === site()) showRecord(fresh.getElementById("record"));
}

/** Resolves to the record's row for the heading once it is saved, and to nothing if it is not. */
function save(action, row, values, isRepeatable = true) {
  const { heading = "", uri = "", label = "", suggested = "", confidence = "" } = row.dataset;
  const naming = { heading_id: heading, uri, label, suggested, confidence };
  return outbox.post({ site: site(), action, label: labelOf(row), values: { ...naming, ...values }, isRepeatable });
}

export function decide(row, verdict) {
  const { state = "cleared", field, several } = row.dataset;
  if (verdict === "cleared" && several !== undefined) return saveField(row, field, null);
  markAsPending(row, verdict);
  return save("decide", row, { verdict, seen: state === "bulk" ? "accepted" : state });
}

export function saveField(row, field, chain) {
  row.toggleAttribute("data-pending", true);
  return save("field", row, { field: field ?? "", chain: chain ? JSON.stringify(chain) : "" });
}

export function addPlace(row) {
  const { place } = $("named").dataset;
  if (!place) return notify("No place is known for this site. Press S to type one.");
  markAsPending(row, "accepted");
  save("place", row, { place, field: row.dataset.field ?? "" });
}

export const takeSide = (clash, decision) => save("clash", clash, { decision }, false);

/** The focus goes to the new heading, so that the next key acts on it. */
export async function add(form) {
  const values = Object.fromEntries(new FormData(form));
  leaveSearch();
  const row = await outbox.post({ site: site(), action: "decide", label: values.label, values, isRepeatable: true });
  if (!document.activeElement.matches("input")) moveTo(row);
  return Boolean(row);
}

export function leaveSearch() {
  for (const field of $("add-heading").elements) field.value = "";
  $("site-title").focus({ preventScroll: true });
  moveTo(currentRow());
}

export function reorder(row, places) {
  if (!["accepted", "bulk"].includes(row.dataset.state)) return notify("Accept this heading first.");
  save("move", row, { places }, false);
}

/** Brings a site onto the desk without loading the page, so that no key is lost between sites. */
async function open(address, backAt = null) {
  const fresh = await getDocument(address);
  const desk = fresh.getElementById("desk");
  if (!desk || desk.querySelector("[data-working]")) return location.assign(address);
  if (desk.dataset.site === site()) {
    $("progress").replaceWith(fresh.getElementById("progress"));
    if (!backAt) return showRecord(fresh.getElementById("record"));
    document.querySelector(".suggestions").replaceWith(desk.querySelector(".suggestions"));
    return moveTo(suggestions().find((row) => isSame(row, backAt)) ?? suggestions()[0]);
  }
  if (location.pathname !== desk.dataset.site) history.pushState({ fromDesk: true }, "", desk.dataset.site);
  document.title = fresh.title;
  desk.ariaBusy = "true";
  $("desk").replaceWith(desk);
  scrollTo(0, 0);
  arrive();
}

/** After a failure she stays where she is: she must not move on unaware. */
function leave(task) {
  $("desk").ariaBusy = "true";
  outbox.inTurn(task, { unlessFailed: true });
}

export function next() {
  outbox.sendAgain({ onlyFailed: true });
  leave(async () => {
    if (!mayEdit()) return open(`${site()}/next`);
    const answer = await send("POST", `${site()}/next`);
    await open(answer.location);
    notify(answer.notice);
  });
}

export function undo() {
  leave(async () => {
    const { step, batch, stepTold } = $("record").dataset;
    if (!step) return notify("There is nothing to undo.");
    if (batch !== undefined && !(await outbox.whileAsking(ask(`Take back ${stepTold}?`, "Undo")))) return;
    const answer = await send("POST", $("desk").dataset.undo, new URLSearchParams({ step }));
    await open(answer.location);
    notify(answer.notice);
  });
}

export function back() {
  if (history.state?.fromDesk) history.back();
  else notify("This is where you began.");
}

/** It is only a courtesy to colleagues, so a failure is no matter. */
async function hold() {
  if (!mayEdit() || document.hidden) return;
  const address = site();
  const answer = await send("POST", `${address}/hold`).catch(() => ({ held: true }));
  if (!answer.held) outbox.inTurn(() => renewRecord(address));
}

async function loadNames() {
  const address = site();
  const fresh = await getDocument(`${address}/named`).catch(() => null);
  if (!fresh || address !== site()) return;
  $("named").replaceWith(fresh.getElementById("named"));
  for (const row of all("#named li")) mark(row, inRecord(row)?.dataset.state ?? "cleared", false);
  offerPlace();
}

export let namesLoaded;
export const hasNames = () => "loaded" in $("named").dataset;

function arrive() {
  markAsSaved();
  $("site-title").focus({ preventScroll: true });
  moveTo(suggestions()[0]);
  namesLoaded = loadNames();
  hold();
}

export function begin() {
  Object.assign(outbox.listeners, {
    onSaved(entry, answer) {
      if (entry.site !== site()) return;
      showRecord(new DOMParser().parseFromString(answer, "text/html").getElementById("record"));
      return all(`#record li[data-heading="${$("record").dataset.touched}"]`).at(-1);
    },
    onRefused: (entry) => renewRecord(entry.site),
    onIdle() {
      markAsSaved();
      $("desk").ariaBusy = null;
    },
  });
  arrive();
  outbox.sendAgain();
  setInterval(hold, RENEW_HOLD_EVERY);
  document.addEventListener("visibilitychange", hold);
  addEventListener("popstate", () => leave(() => open(location.pathname)));
}
