// The new run's form shows its preset's values, and an unfinished run's page its clouds so far.
import { getDocument, pause } from "./requests.js";

const POLL_EVERY = 500;
const GLIDE = { duration: 450, easing: "ease-out" };

function showPreset(radio) {
  for (const [name, value] of Object.entries(JSON.parse(radio.dataset.settings))) {
    const field = radio.form.querySelector(`.advanced [name="${name}"]`);
    if (field?.options) {
      field.options[0].text = `As the preset: ${field.querySelector(`[value="${value}"]`).text}`;
    } else if (field) field.placeholder = value;
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.dataset.settings) showPreset(target);
});
document.querySelectorAll("[data-settings]:checked").forEach(showPreset);

function wordsOf(section) {
  const name = (word) => `${word.closest("[data-topic]").dataset.topic} ${word.textContent}`;
  return new Map([...section.querySelectorAll("text")].map((word) => [name(word), word]));
}

/** A word glides from where it stood, at the size that it had. A new one fades in. */
function glide(word, earlier) {
  if (!earlier) return word.animate({ opacity: [0, 1] }, GLIDE);
  const [[x, y, size], [fromX, fromY, fromSize]] = [word, earlier].map((one) =>
    ["x", "y", "font-size"].map((name) => one.getAttribute(name)));
  const from = `translate(${fromX}px, ${fromY}px) scale(${fromSize / size}) translate(${-x}px, ${-y}px)`;
  return word.animate({ transform: [from, "none"] }, GLIDE);
}

async function followPreview(section) {
  while (section) {
    await pause(POLL_EVERY);
    const answer = document.hidden ? null : await getDocument(section.dataset.preview).catch(() => null);
    const fresh = answer?.querySelector("[data-preview]");
    if (!fresh || fresh.textContent === section.textContent) continue;
    const earlier = wordsOf(section);
    section.replaceWith(fresh);
    section = fresh;
    if (matchMedia("(prefers-reduced-motion)").matches) continue;
    for (const [name, word] of wordsOf(section)) glide(word, earlier.get(name));
  }
}

followPreview(document.querySelector("[data-preview]"));
