// Saves a participant's answer as she gives it, and tells her where it stands.
//
// What is on the page is her draft, and is always kept. It counts only while it is whole. A task's
// script calls `take` with `read()` and `show(draft)`, `judge(draft)`, which gives either `picks`
// or a `problem`, and `point()`, which goes to the problem. It may `describe(picks)` too.
import { ask } from "./notices.js";
import { deliverLeftovers, Outgoing, same } from "./study-outbox.js";
import "./study-reading.js";

const TYPING_PAUSE = 250;
const RETRY_AFTER = 2000;
const LONGEST_ABSENCE = 600_000;
const OFFLINE = "Not saved yet: no connection. Your answer is kept on this device, and we keep trying.";
const KEPT =
  "Your last change has not reached the server. It is kept on this device, and is sent when you next open your link here.";

const form = document.getElementById("answer");
const comment = document.getElementById("comment");
const status = document.getElementById("saving");
const dispute = document.getElementById("dispute");
const outgoing = Outgoing.from(location.pathname, JSON.parse(form.dataset.saved));

let task;
let found; // the answer as this page found it
let settled; // and as it was when she last left a field
let seconds = outgoing.reply.seconds;
let lookingSince = performance.now();
let timer;
let hasLeft = false;

function say(tone, sentence) {
  status.className = tone;
  if (status.textContent !== sentence) status.textContent = sentence;
}

function sayWhatIsSaved(insist = false) {
  const { picks, comment } = outgoing.reply;
  const draft = task.read();
  const { problem, isWrong, remark } = task.judge(draft);
  const earlier = picks && task.describe ? ` (${task.describe(picks)})` : "";
  if (!dispute.hidden) say(insist ? "bad" : "", `Choose which answer counts: this, or the other${earlier}.`);
  else if (!problem) say("good", remark ? `Saved. ${remark}` : "Saved");
  else if (!draft && !picks && !insist) say("", comment ? "Comment saved. No answer yet." : "No answer yet");
  else say(isWrong || insist ? "bad" : "", `${problem} ${picks ? `Until then, your earlier answer counts${earlier}.` : "It does not count yet."}`);
  document.querySelector("[aria-current=step]")?.classList.toggle("done", !!picks);
}

function showReply(clashes) {
  const { picks, draft } = outgoing.reply;
  if (!same(task.read(), draft ?? picks)) task.show(draft ?? picks);
  if (comment.value !== outgoing.reply.comment) comment.value = outgoing.reply.comment;
  const whole = task.judge(task.read()).picks;
  dispute.hidden = !(clashes || (whole && picks && !same(whole, picks)));
  found = settled = picks;
}

/** Time in another tab counts, as she may be reading the live site. A long absence does not. */
function countTime() {
  seconds += Math.min(performance.now() - lookingSince, LONGEST_ABSENCE) / 1000;
  lookingSince = performance.now();
}

function holdReply() {
  countTime();
  outgoing.hold(seconds);
}

/** Resolves to the failure, if there is one. */
async function save() {
  clearTimeout(timer);
  timer = null;
  try {
    await outgoing.deliver();
    if (!timer) sayWhatIsSaved();
  } catch (error) {
    const refused = error.status < 500;
    say("bad", refused ? `Not saved. ${error.message}` : OFFLINE);
    clearTimeout(timer);
    if (error.status !== 404) timer = setTimeout(save, refused ? 5 * RETRY_AFTER : RETRY_AFTER);
    return error;
  }
}

function change(parts) {
  outgoing.change(parts);
  holdReply();
  say("", "Saving…");
  clearTimeout(timer);
  timer = setTimeout(save, TYPING_PAUSE);
}

/** The 7 on the way to a 70 that is too much was never her answer, and nor were two of three choices. */
function counting(draft) {
  if (!dispute.hidden) return outgoing.reply.picks;
  if (!draft) return null;
  const hasTheSameChoices = settled && String(Object.keys(settled).sort()) === String(Object.keys(draft).sort());
  return task.judge(draft).picks ?? (hasTheSameChoices ? settled : found);
}

function changed({ target }) {
  if (target === comment) return change({ comment: comment.value });
  const draft = task.read();
  if (!draft && dispute.hidden) found = settled = null;
  change({ draft, picks: counting(draft) });
}

function settleDispute({ target }) {
  if (!target.value) return;
  dispute.hidden = true;
  if (target.value === "other") task.show(outgoing.reply.picks);
  changed({ target });
  found = settled = outgoing.reply.picks;
  document.getElementById("next").focus();
}

async function leave(destination) {
  holdReply();
  say("", "Saving…");
  const wasDisputed = !dispute.hidden;
  const failure = await save();
  if (!dispute.hidden && !wasDisputed) return;
  if (failure && !(await ask(failure.status === 404 ? failure.message : KEPT, "Leave this page"))) return;
  hasLeft = true;
  location.assign(destination);
}

function goOn(event) {
  event.preventDefault();
  if (dispute.hidden && !task.judge(task.read()).problem) return leave(document.getElementById("next").value);
  sayWhatIsSaved(true);
  if (dispute.hidden) task.point();
}

export async function take(itsTask) {
  task = itsTask;
  outgoing.onCatchUp = showReply;
  form.addEventListener("input", changed);
  form.addEventListener("change", () => (settled = outgoing.reply.picks));
  form.addEventListener("submit", goOn);
  dispute.addEventListener("click", settleDispute);
  for (const link of document.querySelectorAll("[data-leave]")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      leave(link.href);
    });
  }
  document.getElementById("show-help").addEventListener("click", () => document.getElementById("help").showModal());
  for (const sign of ["scroll", "click", "keydown"]) addEventListener(sign, countTime, true);
  // A page that she comes back to may hold an answer that has since changed.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  document.addEventListener("visibilitychange", () => hasLeft || (document.hidden ? holdReply() : save()));

  showReply(false);
  sayWhatIsSaved();
  form.inert = false;
  if (await deliverLeftovers(form.dataset.base)) save();
}
