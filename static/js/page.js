// What every page does: forms, local times, fragments, and jobs' progress.
import "./forms.js";
import "./headings-picker.js";
import { getDocument } from "./requests.js";

const POLL_EVERY = 250;
const started = new WeakSet();

function showLocalTime(time) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, style);
}

async function loadFragment(section) {
  try {
    section.replaceChildren(...(await getDocument(section.dataset.fragment)).body.children);
    document.dispatchEvent(new Event("refreshed"));
  } catch (error) {
    section.lastElementChild.textContent = error.message;
  }
  section.ariaBusy = null;
}

async function followJob(panel) {
  while (panel.isConnected && panel.dataset.active === "true") {
    await new Promise((resolve) => setTimeout(resolve, POLL_EVERY));
    // A server that is restarting gives no answer; the job will still be there.
    const fresh = await getDocument(panel.dataset.progress).catch(() => null);
    if (fresh?.querySelector("[data-active=false]")) return location.reload();
    if (fresh) panel.querySelector("[data-live]").replaceWith(fresh.querySelector("[data-live]"));
  }
}

function startOnce(selector, start) {
  for (const found of document.querySelectorAll(selector)) {
    if (!started.has(found)) start(found);
    started.add(found);
  }
}

function enliven() {
  startOnce("time[datetime]", showLocalTime);
  startOnce("[data-fragment]", loadFragment);
  startOnce("[data-progress]", followJob);
}

document.addEventListener("refreshed", enliven);
enliven();
