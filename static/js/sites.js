// The box at the head of the list ticks every site below it.
document.querySelector("[data-tick-all]")?.addEventListener("change", ({ target }) => {
  for (const box of target.form.querySelectorAll("[name=site]")) box.checked = target.checked;
});
