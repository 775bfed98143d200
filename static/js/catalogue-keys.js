// The review desk's keys and buttons. `catalogue/keys.html` lists them for the user.
import * as desk from "./catalogue-desk.js";
import * as outbox from "./catalogue-outbox.js";
import * as subdivide from "./catalogue-subdivide.js";
import { notify } from "./notices.js";

const KEYS_OFF = "catalogue keys off";
const KEYS = {
  j: "below", arrowdown: "below", k: "above", arrowup: "above",
  "shift arrowup": "up", "shift arrowdown": "down", m: "main",
  a: "accept", r: "reject", c: "clear", p: "place", s: "subdivide", f: "further",
  "/": "search", u: "undo", n: "next", b: "back", "?": "help",
};

let justAccepted = null; // A moves down, but a P or an S that follows it is for what she accepted
let held = null; // the keys that she has pressed while a choice was on its way

function step(row, places) {
  desk.moveTo(desk.rows()[desk.rows().indexOf(row) + places]);
}

function decideAndStep(row, verdict) {
  // A name that is only offered is in no list, and so there is nothing to reject.
  if (verdict === "accepted" || !row.closest("#named")) desk.decide(row, verdict);
  if (row.closest("#record")) return;
  desk.moveTo(row.nextElementSibling);
  if (verdict === "accepted") justAccepted = row;
}

function toggle(row, verdict) {
  desk.decide(row, row.dataset.state === verdict ? "cleared" : verdict);
}

function openSubdivisions(row, isFurther) {
  const isAccepted = ["accepted", "bulk"].includes(row.dataset.state);
  const found = isAccepted ? outbox.inTurn(() => desk.inRecord(row)) : desk.decide(row, "accepted");
  subdivide.open(found, desk.labelOf(row), { isFurther: isFurther && isAccepted });
}

const LOOKING = {
  below: (row) => step(row, 1),
  above: (row) => step(row, -1),
  show: desk.moveTo,
  next: desk.next,
  back: desk.back,
  help: () => document.getElementById("keys").showModal(),
};
const ON_A_HEADING = {
  accept: (row) => decideAndStep(row, "accepted"),
  reject: (row) => decideAndStep(row, "rejected"),
  clear: (row) => desk.decide(row, "cleared"),
  toggle: (row, { verdict = "accepted" }) => toggle(row, verdict),
  up: (row) => desk.reorder(row, -1),
  down: (row) => desk.reorder(row, 1),
  main: (row) => desk.reorder(row, -1000),
  place: (row) => (desk.hasNames() ? desk.addPlace(row) : holdKeys(desk.namesLoaded.then(() => desk.addPlace(row)))),
  subdivide: (row) => openSubdivisions(row, false),
  further: (row) => openSubdivisions(row, true),
  side: (clash, { decision }) => desk.takeSide(clash, decision),
};
const CHANGING = { search: () => document.getElementById("add").focus(), undo: desk.undo };
const FOLLOW_AN_ACCEPTANCE = ["place", "subdivide", "further"];

function act(name, row, details = {}) {
  // Between two sites, a key would fall on one that she has not yet seen.
  if (desk.isLeaving()) return;
  if (!FOLLOW_AN_ACCEPTANCE.includes(name)) justAccepted = null;
  if (name in LOOKING) LOOKING[name](row);
  else if (desk.mayEdit() && name in CHANGING) CHANGING[name]();
  else if (desk.mayEdit() && row) ON_A_HEADING[name](row, details);
}

function obey(name, key) {
  let row = name === "toggle" ? desk.suggestions()[(Number(key) + 9) % 10] : desk.currentRow();
  if (FOLLOW_AN_ACCEPTANCE.includes(name) && justAccepted?.isConnected) row = justAccepted;
  if (name === "toggle" && !desk.isLeaving()) desk.moveTo(row);
  act(name, row);
}

/** Keys wait until `choosing` is done. If it gives false they were meant for a heading that never came. */
async function holdKeys(choosing) {
  const mine = (held = held ?? []);
  const turn = (mine.turn = Symbol());
  const isMade = (await choosing) !== false;
  if (mine.turn !== turn) return;
  held = null;
  if (!isMade && mine.length) notify("Nothing was added, so the keys that you pressed next were ignored.");
  for (const event of isMade ? mine : []) handle(event);
}

function handle(event) {
  if (held) return held.push(event);
  const { key, shiftKey } = event;
  const typing = document.activeElement;
  if (typing.matches("input")) return typeLate(typing, event);
  const name = /^\d$/.test(key) ? "toggle" : KEYS[(shiftKey && key.startsWith("Arrow") ? "shift " : "") + key.toLowerCase()];
  if (name) obey(name, key);
  return name;
}

/** A held S or / has opened a box, for which the keys after it were meant. */
function typeLate(input, { key, shiftKey }) {
  if (key.length > 1) return input.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
  input.value += key;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function pressed(event) {
  const { key, target } = event;
  if (!event.isTrusted || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape" && target.id === "add") return desk.leaveSearch();
  if (localStorage.getItem(KEYS_OFF) || /^(Tab|Shift|F\d+)$/.test(key)) return;
  if (!held && target.closest("input, select, textarea, dialog")) return;
  const isRepeatedChange = event.repeat && !["below", "above"].includes(KEYS[key.toLowerCase()]);
  if (!isRepeatedChange && !handle(event)) return;
  event.preventDefault();
  event.stopPropagation();
}

if (document.getElementById("desk")) {
  addEventListener("keydown", pressed, { capture: true });
  document.addEventListener("choosing", ({ detail }) => holdKeys(detail));
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-act]");
    if (button) act(button.dataset.act, button.closest("li, .clash"), button.dataset);
  });
  document.addEventListener("submit", (event) => {
    if (event.target.id !== "add-heading") return;
    event.preventDefault();
    holdKeys(desk.add(event.target));
  });
  // What is half typed at the desk belongs to one moment of one site, so it is asked about, not kept.
  addEventListener("beforeunload", (event) => {
    if (document.getElementById("add")?.value.trim() || document.getElementById("subdivide")?.open) event.preventDefault();
  });
  const useKeys = document.getElementById("use-keys");
  useKeys.checked = !localStorage.getItem(KEYS_OFF);
  useKeys.addEventListener("change", () => localStorage.setItem(KEYS_OFF, useKeys.checked ? "" : "yes"));
  desk.begin();
}
