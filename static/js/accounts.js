// Copies the link or token that a page shows once.
import { notify } from "./notices.js";

document.querySelector("[data-copy-secret]").addEventListener("click", async () => {
  const field = document.getElementById("secret");
  field.select();
  // Browsers offer the clipboard only over HTTPS and on this machine.
  if (!navigator.clipboard) return notify("It is selected: copy it with your keyboard.");
  await navigator.clipboard.writeText(field.value);
  notify("Copied.");
});
