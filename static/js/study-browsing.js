// Looking: turning a site's stored pages, enlarging a cloud, and the instructions.
import { notify } from "./notices.js";
import { getDocument } from "./requests.js";

const cards = [...document.querySelectorAll(".take-cloud")];
const enlarged = document.getElementById("enlarged");
const pages = document.getElementById("page");
let shown;

const wrapped = (index, length) => (index + length) % length;

function onTurn(parent, turn) {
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

function enlarge(card) {
  shown = card;
  enlarged.querySelector("h2").textContent = `Topic ${card.dataset.letter}`;
  enlarged.querySelector(".take-picture").replaceChildren(card.querySelector(".cloud").cloneNode(true));
  enlarged.querySelector("p").textContent = card.dataset.words;
  enlarged.querySelector("[value=toggle]").textContent = card.querySelector("input").checked
    ? "Remove from my answer"
    : "Choose this topic";
  enlarged.returnValue = "";
  if (!enlarged.open) enlarged.showModal();
}

const turnCloud = (by) => enlarge(cards[wrapped(cards.indexOf(shown) + by, cards.length)]);

if (pages) {
  pages.addEventListener("change", showPage);
  onTurn(pages.parentElement, turnPage);
}
for (const card of cards) card.querySelector("button").addEventListener("click", () => enlarge(card));
onTurn(enlarged, turnCloud);
enlarged.addEventListener("keydown", ({ key }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by) turnCloud(by);
});
enlarged.addEventListener("close", () => {
  if (enlarged.returnValue === "toggle") shown.querySelector("input").click();
});
document.getElementById("show-help").addEventListener("click", () => document.getElementById("help").showModal());
