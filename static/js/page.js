// What every page does: forms, menus, local times, fragments, and jobs' progress.
import { whenShown } from "./forms.js";
import "./headings-picker.js";
import { getDocument, isLeaving, pause } from "./requests.js";

const POLL_EVERY = 250;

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
    await pause(POLL_EVERY);
    // A server that is restarting gives no answer; the job will still be there.
    const fresh = await getDocument(panel.dataset.progress).catch(() => null);
    if (!fresh || isLeaving()) continue;
    if (fresh.querySelector("[data-active=false]")) return location.reload();
    panel.querySelector("[data-live]").replaceWith(fresh.querySelector("[data-live]"));
  }
}

function closeWhenLeft(menu) {
  addEventListener("click", ({ target }) => (menu.open &&= menu.contains(target)));
  addEventListener("focusin", ({ target }) => (menu.open &&= menu.contains(target)));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.firstElementChild.focus();
  });
}

whenShown("[data-menu]", closeWhenLeft);
whenShown("time[datetime]", showLocalTime);
whenShown("[data-fragment]", loadFragment);
whenShown("[data-progress]", followJob);
