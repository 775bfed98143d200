// Turning a site's stored pages.
import { notify } from "./notices.js";
import { getDocument } from "./requests.js";

const pages = document.getElementById("page");

export const wrapped = (index, length) => (index + length) % length;

export function onTurn(parent, turn) {
  for (const button of parent.querySelectorAll("[data-turn]")) {
    button.addEventListener("click", () => turn(Number(button.dataset.turn)));
  }
}

async function showPage() {
  const wanted = pages.value;
  try {
    const fresh = await getDocument(`${location.pathname}?page=${wanted}`);
    if (pages.value !== wanted) return;
    document.getElementById("page-text").replaceWith(fresh.getElementById("page-text"));
  } catch (error) {
    notify(error.message);
  }
}

function turnPage(by) {
  pages.selectedIndex = wrapped(pages.selectedIndex + by, pages.length);
  showPage();
}

if (pages) {
  pages.addEventListener("change", showPage);
  onTurn(pages.parentElement, turnPage);
}
