// Keeps the organiser's view of who has got how far up to date.
import { refresh } from "./forms.js";

const EVERY = 3000;

async function follow() {
  // A server that is restarting gives no answer; the next look will.
  if (!document.hidden) await refresh(".study-live").catch(() => {});
  setTimeout(follow, EVERY);
}

setTimeout(follow, EVERY);
