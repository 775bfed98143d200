// The search results: the ticks and their count, and the filters, which a phone keeps folded.
const form = document.getElementById("ticked");
const boxes = [...(form?.querySelectorAll("input[name=site]") ?? [])];
const all = form?.querySelector("[data-tick-page]");

function count() {
  const ticked = boxes.filter((box) => box.checked).length;
  all.checked = ticked === boxes.length;
  all.indeterminate = ticked > 0 && !all.checked;
  form.querySelector("[data-count]").textContent = ticked ? `${ticked} site${ticked === 1 ? "" : "s"}` : "the ticked sites";
}

if (all) {
  form.addEventListener("change", ({ target }) => {
    if (target === all) for (const box of boxes) box.checked = all.checked;
    count();
  });
  addEventListener("pageshow", count);
}

// After Back, a filter would still show the choice that led away, over results that it does not narrow.
addEventListener("pageshow", () => {
  for (const filter of document.querySelectorAll(".search-filters select")) filter.value = "";
});

if (matchMedia("(width < 60rem)").matches) document.querySelector(".search-filters")?.removeAttribute("open");
