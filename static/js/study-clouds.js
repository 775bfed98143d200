// Enlarging a cloud, and going from one to the next.
import { onTurn, wrapped } from "./study-reading.js";

const cards = [...document.querySelectorAll(".take-cloud")];
const enlarged = document.getElementById("enlarged");
let shown;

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

for (const card of cards) card.querySelector("button").addEventListener("click", () => enlarge(card));
onTurn(enlarged, turnCloud);
enlarged.addEventListener("keydown", ({ key }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by) turnCloud(by);
});
enlarged.addEventListener("close", () => {
  if (enlarged.returnValue === "toggle") shown.querySelector("input").click();
});
