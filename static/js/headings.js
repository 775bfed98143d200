// The headings pages: searching as you type, and going through the hits by keyboard.
import { getDocument } from "./requests.js";

const WAIT_FOR_TYPING = 120;
let waiting;

async function searchLive(input) {
  const text = input.value;
  const address = `?${new URLSearchParams(new FormData(input.form))}`;
  const page = await getDocument(address).catch(() => null);
  if (input.value !== text) return;
  if (!page) return input.form.submit(); // the whole page will say what is wrong
  history.replaceState(null, "", address);
  document.getElementById("hits").replaceWith(page.getElementById("hits"));
  document.getElementById("found").textContent = page.getElementById("found").textContent;
}

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches("[data-live-search]")) return;
  clearTimeout(waiting);
  waiting = setTimeout(searchLive, WAIT_FOR_TYPING, target);
});

// Down from the search box, then up and down, go through the buttons that add each hit.
document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...document.querySelectorAll("#q, #hits [id^=add-]")];
  const at = stops.indexOf(event.target);
  if (!step || at < 0) return;
  event.preventDefault();
  stops[at + step]?.focus();
});
