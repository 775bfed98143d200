// The review desk's keys and buttons. `catalogue/keys.html` lists them for the user.
import * as desk from "./catalogue-desk.js";

const KEYS_OFF = "catalogue keys off";
const KEYS = {
  j: "below", arrowdown: "below", k: "above", arrowup: "above",
  "shift arrowup": "up", "shift arrowdown": "down", m: "main",
  a: "accept", r: "reject", c: "clear", "/": "search", u: "undo", n: "next", b: "back", "?": "help",
};

function step(row, places) {
  const rows = [...document.querySelectorAll("#desk [data-heading]")];
  desk.moveTo(rows[rows.indexOf(row) + places]);
}

function decideAndStep(row, verdict) {
  desk.decide(row, verdict);
  if (row.closest(".suggestions")) desk.moveTo(row.nextElementSibling);
}

function toggle(row, verdict) {
  desk.decide(row, row.dataset.state === verdict ? "cleared" : verdict);
}

const LOOKING = {
  below: (row) => step(row, 1),
  above: (row) => step(row, -1),
  show: desk.moveTo,
  back: desk.back,
  help: () => document.getElementById("keys").showModal(),
};
const CHANGING = {
  accept: (row) => row && decideAndStep(row, "accepted"),
  reject: (row) => row && decideAndStep(row, "rejected"),
  clear: (row) => row && desk.decide(row, "cleared"),
  toggle: (row, verdict) => row && toggle(row, verdict),
  up: (row) => row && desk.reorder(row, -1),
  down: (row) => row && desk.reorder(row, 1),
  main: (row) => row && desk.reorder(row, -1000),
  search: () => document.getElementById("add").focus(),
  undo: desk.undo,
  next: desk.next,
};

function act(name, row, verdict) {
  const mayEdit = document.getElementById("add-heading");
  // Between two sites, a key would fall on one that she has not yet seen.
  if (!desk.isLeaving()) (LOOKING[name] ?? (mayEdit && CHANGING[name]))?.(row, verdict);
}

function pressed(event) {
  const { key, target } = event;
  if (key === "Escape" && target.id === "add") return desk.leaveSearch();
  if (event.ctrlKey || event.metaKey || event.altKey || localStorage.getItem(KEYS_OFF)) return;
  if (target.closest("input, select, textarea, dialog")) return;
  const shifted = event.shiftKey && key.startsWith("Arrow") ? "shift " : "";
  const name = /^\d$/.test(key) ? "toggle" : KEYS[shifted + key.toLowerCase()];
  if (!name) return;
  event.preventDefault();
  if (event.repeat && name in CHANGING) return;
  const row = name === "toggle" ? desk.suggestions()[(Number(key) + 9) % 10] : desk.currentRow();
  if (name === "toggle" && !desk.isLeaving()) desk.moveTo(row);
  act(name, row, "accepted");
}

if (document.getElementById("desk")) {
  document.addEventListener("keydown", pressed);
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-act]");
    if (button) act(button.dataset.act, button.closest("[data-heading]"), button.dataset.verdict);
  });
  document.addEventListener("submit", (event) => {
    if (event.target.id !== "add-heading") return;
    event.preventDefault();
    desk.add(event.target);
  });
  const useKeys = document.getElementById("use-keys");
  useKeys.checked = !localStorage.getItem(KEYS_OFF);
  useKeys.addEventListener("change", () => localStorage.setItem(KEYS_OFF, useKeys.checked ? "" : "yes"));
  desk.begin();
}
