// The sites for a topic's heading: the keys, and the count on the button that accepts.
// As on the review desk, where they can be turned off, letters work only in this part of the page.
const KEYS_OFF = "catalogue keys off";
const MOVES = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
const part = document.querySelector("[data-keys]");
const boxes = [...part.querySelectorAll("input[name=site]")];

function count() {
  const ticked = boxes.filter((box) => box.checked).length;
  for (const shown of part.querySelectorAll("[data-count]")) shown.textContent = `${ticked} site${ticked === 1 ? "" : "s"}`;
}

part.addEventListener("change", count);
addEventListener("pageshow", count);

part.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || (key.length === 1 && localStorage.getItem(KEYS_OFF))) return;
  if (key in MOVES && boxes.length) {
    event.preventDefault();
    const next = boxes[boxes.indexOf(document.activeElement) + MOVES[key]];
    next?.focus();
    next?.closest("li").scrollIntoView({ block: "nearest" });
  } else if (!event.repeat) {
    [...part.querySelectorAll("[data-key]")].find((button) => button.dataset.key === key)?.click();
  }
});

if (!part.querySelector("[autofocus]")) part.querySelector("[data-key=n]")?.focus();
