// Proposed headings: counts the ticks.
import { whenShown } from "./forms.js";

whenShown("#ticked-proposals", (form) => {
  function count() {
    form.querySelector("[data-ticked]").textContent = `${form.querySelectorAll("[name=uri]:checked").length} ticked`;
  }
  // After the listener on the document, which ticks them all.
  form.addEventListener("change", () => setTimeout(count));
  count();
});
