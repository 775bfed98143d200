// The dialog in which she builds a field. Each key takes effect after the answers to those before
// it, so a quick typist gets what a slow one would.
import * as desk from "./catalogue-desk.js";
import { whilePreparing } from "./catalogue-outbox.js";
import { element } from "./notices.js";
import { pause, send } from "./requests.js";

const WAIT_FOR_TYPING = 90;
const KINDS = { x: "Topic ($x)", z: "Place ($z)", y: "Period ($y)", v: "Form ($v)" };
const dialog = document.getElementById("subdivide");
const input = document.getElementById("subdivision");
const list = document.getElementById("subdivision-offers");

let draft; // its `row`, the `field` that it replaces, its `chain`, and the `work` still to be done
let shown = { offers: [] };
let active = -1;
let presses = 0; // of the down arrow since a part was added, whether or not the offers had come

/** `found` resolves to the record's row, which may still be on its way to the server. */
export function open(found, label, { isFurther = false } = {}) {
  const mine = (draft = { chain: [], site: document.getElementById("desk").dataset.site });
  mine.work = Promise.resolve(found).then((row) => {
    if (!row) throw new Error(`“${label}” could not be accepted.`);
    mine.row = row;
    if (!isFurther) Object.assign(mine, { field: row.dataset.field, chain: JSON.parse(row.dataset.chain) });
  });
  dialog.querySelector("h2 bdi").textContent = label;
  input.value = "";
  presses = 0;
  draw({ field: "…", parts: [], offers: [] }, "");
  if (!dialog.open) dialog.showModal();
  input.focus();
  then(() => {});
}

/** Does a task after those before it, and then shows the field as it stands. */
function then(task) {
  const mine = draft;
  const work = (mine.work = mine.work.then(() => task(mine)));
  work.then(() => mine.work === work && refresh(mine)).catch((error) => mine === draft && fail(error));
}

async function refresh(mine) {
  const [text, chain] = [input.value.trim(), mine.chain];
  const answer = await ask(mine, text);
  if (mine === draft && chain === mine.chain && text === input.value.trim()) draw(answer, text);
}

function ask({ site, row, chain }, q) {
  const query = new URLSearchParams({ heading_id: row.dataset.heading, chain: JSON.stringify(chain), q });
  return send("GET", `${site}/subdivisions.json?${query}`);
}

function fail(error) {
  Object.assign(dialog.querySelector(".error"), { textContent: error.message, hidden: false });
  if (draft.row) draft.work = Promise.resolve();
}

function draw(answer, text) {
  shown = { ...answer, text, chain: draft.chain };
  dialog.querySelector(".error").hidden = true;
  dialog.querySelector(".marc-field").textContent = answer.field;
  const focused = document.activeElement.closest(".parts *")?.id;
  dialog.querySelector(".parts").replaceChildren(...answer.parts.map(partRow));
  if (focused) (document.getElementById(focused) ?? input).focus();
  list.replaceChildren(...answer.offers.map(offerRow));
  list.hidden = !answer.offers.length;
  input.ariaExpanded = String(!list.hidden);
  mark();
}

function partRow({ code, text, established, settled }, at) {
  const change = (edit) => then((mine) => (mine.chain = mine.chain.flatMap((part, place) => (place === at ? edit : [part]))));
  const options = Object.entries(KINDS).map(([value, name]) => new Option(name, value, false, settled && value === code));
  const kind = element("select", { id: `part-${at}`, ariaLabel: `What “${text}” is` }, ...(settled ? [] : [new Option("Say what it is…", "")]), ...options);
  kind.onchange = () => kind.value && change([[kind.value, text, true]]);
  const [tone, state] = !settled ? ["warn", "To check"] : established ? ["good", "Established"] : ["", "Not in LCSH or FAST"];
  const remove = element("button", { id: `remove-${at}`, className: "verdict", ariaLabel: `Remove ${text}`, onclick: () => change([]) }, "✕");
  return element("li", {}, element("span", { dir: "auto" }, text, " ", element("span", { className: `tag ${tone}` }, state)), kind, remove);
}

function offerRow({ text, kind, reason }, at) {
  const detail = [kind[0].toUpperCase() + kind.slice(1), reason].filter(Boolean).join(" · ");
  const onclick = () => add(at);
  return element("li", { id: `offer-${at}`, role: "option", onclick }, element("span", { dir: "auto" }, text), element("small", {}, detail));
}

/** With something typed the first offer is marked, and with nothing typed none is. */
const chosen = () => presses - (input.value.trim() ? 0 : 1);

function mark() {
  active = Math.min(chosen(), list.children.length - 1);
  [...list.children].forEach((each, at) => (each.ariaSelected = String(at === active)));
  if (active < 0) return input.removeAttribute("aria-activedescendant");
  input.setAttribute("aria-activedescendant", `offer-${active}`);
  list.children[active].scrollIntoView({ block: "nearest" });
}

function add(at) {
  const [text, seen] = [input.value.trim(), shown];
  input.value = "";
  presses = 0;
  input.focus();
  then(async (mine) => {
    const isCurrent = seen.text === text && seen.chain === mine.chain && seen.offers.length;
    const { offers } = isCurrent ? seen : await ask(mine, text);
    mine.chain = offers[Math.min(at, offers.length - 1)]?.chain ?? mine.chain;
  });
}

/** Resolves once the change is in the outbox, from when the desk's keys may go on. */
function save({ andAnother }) {
  if (input.value.trim()) add(chosen());
  const mine = draft;
  const label = dialog.querySelector("h2 bdi").textContent;
  let saved, problem;
  const queued = mine.work.then(
    () => void (saved = desk.saveField(mine.row, mine.field, mine.chain)),
    (error) => (problem = `Not saved: the subdivisions of “${label}”. ${error.message}`),
  );
  mine.row?.toggleAttribute("data-pending", true);
  whilePreparing(queued.then(() => problem && Promise.reject(new Error(problem))));
  if (andAnother) return open(queued.then(() => saved), label, { isFurther: true });
  dialog.close();
  // The row that had the focus may have been renewed meanwhile.
  if (mine.row && !desk.rows().some((row) => row.contains(document.activeElement))) desk.moveTo(desk.inRecord(mine.row));
  dialog.dispatchEvent(new CustomEvent("choosing", { bubbles: true, detail: queued }));
}

function pressed(event) {
  const isEmpty = !input.value.trim();
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    const last = list.children.length ? list.children.length - (isEmpty ? 0 : 1) : Infinity;
    presses = Math.max(0, Math.min(presses + (event.key === "ArrowDown" ? 1 : -1), last));
    mark();
  } else if (event.key === "Enter" && !event.isComposing) {
    if (event.shiftKey || chosen() < 0) save({ andAnother: event.shiftKey });
    else add(chosen());
  } else if (event.key === "Backspace" && !input.value && !event.repeat) {
    then((mine) => (mine.chain = mine.chain.slice(0, -1)));
  } else return;
  event.preventDefault();
}

if (dialog) {
  input.addEventListener("keydown", pressed);
  input.addEventListener("input", async () => {
    const text = input.value;
    presses = 0;
    await pause(WAIT_FOR_TYPING);
    if (text === input.value && dialog.open) then(() => {});
  });
  dialog.querySelector(".actions").addEventListener("click", ({ target: { value } }) => {
    if (value === "cancel") dialog.close();
    else if (value) save({ andAnother: value === "another" });
  });
}
