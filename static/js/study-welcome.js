// A participant's first page counts any answers that were still waiting in her browser.
import { refresh } from "./forms.js";
import { deliverLeftovers } from "./study-outbox.js";

const parts = document.getElementById("take-parts");
if (parts && (await deliverLeftovers(parts.dataset.base))) refresh("#take-parts");
