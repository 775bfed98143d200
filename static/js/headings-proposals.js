// Proposed headings: counts the ticks, and keeps them through "Propose more", Back and a reload.
import { whenShown } from "./forms.js";

const KEY = `ticked ${location.pathname}`;

whenShown("#ticked-proposals", (form) => {
  const boxes = [...form.querySelectorAll("[name=uri]")];
  const kept = new Set(JSON.parse(sessionStorage.getItem(KEY) ?? "[]"));
  for (const box of boxes) box.checked = kept.has(box.value);

  function count() {
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
    form.querySelector("[data-ticked]").textContent = `${ticked.length} ticked`;
    sessionStorage.setItem(KEY, JSON.stringify(ticked));
  }
  // After the listener on the document, which ticks them all.
  form.addEventListener("change", () => setTimeout(count));
  count();
});
