// Saves a participant's answer as she gives it, and tells her where it stands.
import "./study-browsing.js";
import { deliver, deliverLeftovers, hold, waiting } from "./study-outbox.js";
import { readPicks, showPicks, total, unfilled } from "./study-picks.js";

const TYPING_PAUSE = 250;
const RETRY_AFTER = 2000;
const LONGEST_ABSENCE = 600_000;
const OFFLINE = "Not saved yet: no connection. Your answer is kept on this device, and we keep trying.";

const form = document.getElementById("answer");
const comment = document.getElementById("comment");
const status = document.getElementById("saving");
const address = location.pathname;
const { saved, now } = JSON.parse(form.dataset.state);
// Stamps go by the server's clock, so that two devices agree on which answer is the later.
const clockOffset = now - Date.now();

const leftover = waiting(address);
let reply = leftover?.stamp > saved.stamp ? leftover : saved;
let seconds = Math.max(saved.seconds, leftover?.seconds ?? 0);
let lookingSince = performance.now();
let timer;

function say(tone, sentence) {
  status.className = tone;
  if (status.textContent !== sentence) status.textContent = sentence;
}

const overspent = () => total() > 100.000001;

function sayWhatIsSaved() {
  if (overspent()) say("bad", `Not saved: together that is ${+total().toFixed(2)}%. The most is 100%.`);
  else if (unfilled()) say("", `Saved so far. How much of the site does ${unfilled().name} cover?`);
  else if (reply.picks) say("good", total() ? `Saved. Together: ${+total().toFixed(2)}%` : "Saved");
  else say("", reply.comment ? "Comment saved. No answer yet." : "No answer yet");
  document.querySelector("[aria-current=step]")?.classList.toggle("done", !!reply.picks && !unfilled());
}

/** Time in another tab counts, as she may be reading the live site. A long absence does not. */
function countTime() {
  seconds += Math.min(performance.now() - lookingSince, LONGEST_ABSENCE) / 1000;
  lookingSince = performance.now();
}

function holdReply() {
  countTime();
  hold(address, { ...reply, seconds });
}

async function save() {
  clearTimeout(timer);
  const sent = reply;
  try {
    await deliver(address);
    if (reply === sent) sayWhatIsSaved();
    return true;
  } catch (error) {
    const refused = error.status < 500;
    say("bad", refused ? `Not saved. ${error.message}` : OFFLINE);
    clearTimeout(timer);
    // Under a revoked link nothing is held any more, so another try would seem to succeed.
    if (error.status !== 404) timer = setTimeout(save, refused ? 5 * RETRY_AFTER : RETRY_AFTER);
    return false;
  }
}

function changed() {
  if (overspent()) return sayWhatIsSaved();
  const stamp = Math.max(Date.now() + clockOffset, reply.stamp + 1);
  reply = { picks: readPicks(), comment: comment.value, stamp };
  holdReply();
  say("", "Saving…");
  clearTimeout(timer);
  timer = setTimeout(save, TYPING_PAUSE);
}

async function leave(destination) {
  if (overspent()) return form.querySelector("[type=number]").focus();
  holdReply();
  if (!(await save())) return;
  removeEventListener("pagehide", holdReply);
  location.assign(destination);
}

form.addEventListener("input", changed);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (unfilled()) {
    say("bad", `Give topic ${unfilled().name} a percentage from 1 to 100.`);
    unfilled().focus();
  } else if (!readPicks()) say("bad", "Choose a topic, or say that none fits.");
  else leave(document.getElementById("next").value);
});

for (const link of document.querySelectorAll("[data-leave]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    leave(link.href);
  });
}

for (const sign of ["scroll", "click", "keydown"]) addEventListener(sign, countTime, true);
addEventListener("pagehide", holdReply);
// A page that the back button revives may hold an answer that has since changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());

showPicks(reply.picks);
comment.value = reply.comment;
if (reply === saved) sayWhatIsSaved();
else save();
deliverLeftovers(form.dataset.base);
