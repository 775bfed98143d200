// Decisions on their way to the server, in the order she made them. They are kept in the tab's
// storage until the server has answered, so that a reload sends them again.
import { element } from "./notices.js";
import { send } from "./requests.js";

const STALLED_AFTER = 2500;
const banner = () => document.getElementById("unsaved");
const storageKey = () => `unsaved ${document.getElementById("desk").dataset.outbox}`;

let turn = Promise.resolve();
let waiting = 0;
let problems = []; // since the line was last empty
let preparing = 0;
let stallTimer;

export const listeners = { onSaved: () => {}, onRefused: async () => {}, onIdle: () => {} };
export const stored = () => JSON.parse(sessionStorage.getItem(storageKey()) ?? "[]");
const store = (entries) => sessionStorage.setItem(storageKey(), JSON.stringify(entries));
const forget = ({ id }) => store(stored().filter((each) => each.id !== id));
const named = (entries) => [...new Set(entries.map((entry) => `“${entry.label}”`))].join(", ");

/** Resolves once all before it are done. A task with `unlessFailed` is dropped after a failure. */
export function inTurn(task, { unlessFailed = false } = {}) {
  if (!waiting++) problems = [];
  turn = turn.then(async () => {
    stallTimer = setTimeout(warnOfStall, STALLED_AFTER);
    let result;
    try {
      if (!(unlessFailed && problems.length)) result = await task();
    } catch (error) {
      problems.push(error.message);
    }
    clearTimeout(stallTimer);
    if (!--waiting) finish();
    return result;
  });
  return turn;
}

/** An entry has its `site`'s address, an `action`, the `values` to post and a `label` to be named by. */
export function post(entry) {
  const isSuperseded = (each) => each.failed && each.site === entry.site && each.label === entry.label;
  entry = { ...entry, id: entry.id ?? `${Date.now()} ${Math.random()}`, failed: false };
  const others = stored().filter((each) => each.id !== entry.id && !isSuperseded(each));
  store(entry.isRepeatable ? [...others, entry] : others);
  return inTurn(async () => {
    try {
      const answer = await send("POST", `${entry.site}/${entry.action}`, new URLSearchParams(entry.values));
      forget(entry);
      return listeners.onSaved(entry, answer);
    } catch (error) {
      // A refusal would only be repeated. Anything else may pass: no answer, a fault, a lapsed sign-in.
      const isRefused = [400, 404, 409, 422].includes(error.status);
      if (isRefused) {
        forget(entry);
        await listeners.onRefused(entry).catch(() => {});
      } else store(stored().map((each) => (each.id === entry.id ? { ...each, failed: true } : each)));
      throw new Error(`${isRefused ? "Not saved" : "Waiting to be saved"}: “${entry.label}”. ${error.message}`);
    }
  });
}

/** It is not the server's fault if she takes a while to answer. */
export function whileAsking(question) {
  clearTimeout(stallTimer);
  return question;
}

/** For a change that needs an answer from the server before it can be posted. */
export async function whilePreparing(prepared) {
  preparing += 1;
  await inTurn(() => prepared);
  preparing -= 1;
}

export function sendAgain({ onlyFailed = false } = {}) {
  for (const entry of stored()) if (entry.failed || !onlyFailed) post(entry);
}

function warnOfStall() {
  const entries = stored();
  const left = entries.length ? ` Not saved yet: ${named(entries)}. This tab keeps them until they are.` : "";
  show("warn", `The server is slow to answer.${left}`);
}

function finish() {
  const failed = stored();
  const said = problems.length || !failed.length ? problems : [`Waiting to be saved: ${named(failed)}.`];
  const discard = () => {
    store([]);
    banner().hidden = true;
  };
  const buttons = failed.length ? [button("Try again", () => sendAgain({ onlyFailed: true })), button("Discard it", discard)] : [];
  show("bad", [...new Set(said)].join(" "), ...buttons);
  listeners.onIdle();
}

const button = (text, onclick) => element("button", { onclick }, text);

function show(tone, message, ...buttons) {
  banner().className = `note ${tone}`;
  banner().replaceChildren(message, ...buttons);
  banner().hidden = !message;
}

addEventListener("beforeunload", (event) => banner() && (preparing || stored().length) && event.preventDefault());
