// The search box of `headings/picker.html`. It listens on the document, so that boxes which
// arrive later, in a fragment or a refresh, work too.
import { element } from "./notices.js";
import { pause, send } from "./requests.js";

const WAIT_FOR_TYPING = 90;
const pickers = new WeakMap();

class Picker {
  hits = [];
  active = -1;
  pending = null; // the search that has not yet been shown

  constructor(root) {
    this.root = root;
    this.input = root.querySelector("[role=combobox]");
    this.list = root.querySelector("[role=listbox]");
    this.isChosen = !this.input.value; // so long as nothing has been typed, now or in a draft
  }

  typed() {
    this.isChosen = false;
    this.fill({});
    const text = this.input.value.trim();
    const search = (this.pending = this.find(text, () => this.pending === search));
  }

  async find(text, isLatest) {
    await pause(WAIT_FOR_TYPING);
    if (!isLatest()) return;
    const address = `${this.root.dataset.picker}&q=${encodeURIComponent(text)}`;
    const found = text ? await send("GET", address).catch((error) => error) : [];
    if (!isLatest()) return;
    this.pending = null;
    if (found instanceof Error) return this.fail(found.message);
    const isNew = text && !found.some((hit) => hit.label.toLowerCase() === text.toLowerCase());
    this.show(isNew ? [...found, { label: text, isNew }] : found);
    this.say(text && `${found.length} found`);
  }

  show(hits) {
    this.hits = hits;
    this.list.replaceChildren(...hits.map((hit, at) => option(hit, `${this.list.id}-${at}`)));
    this.list.hidden = !hits.length;
    this.input.ariaExpanded = String(!this.list.hidden);
    // A slip of the fingers must not make a heading, so a new one is never chosen by default.
    this.mark(hits.findIndex((hit) => !hit.isNew));
  }

  fail(message) {
    this.close();
    this.say(message, { visibly: true });
  }

  say(message, { visibly = false } = {}) {
    const status = this.root.querySelector("[role=status]");
    status.textContent = message;
    status.className = visibly ? "error" : "visually-hidden";
  }

  mark(at) {
    this.active = at;
    const options = [...this.list.children];
    options.forEach((each, place) => (each.ariaSelected = String(place === at)));
    if (at < 0) return this.input.removeAttribute("aria-activedescendant");
    this.input.setAttribute("aria-activedescendant", options[at].id);
    options[at].scrollIntoView({ block: "nearest" });
  }

  move(step) {
    if (!this.hits.length) return this.typed();
    this.mark((Math.max(this.active, step > 0 ? -1 : 0) + step + this.hits.length) % this.hits.length);
  }

  close() {
    this.pending = null;
    this.show([]);
  }

  fill({ id, uri }) {
    this.root.querySelector("[name=heading_id]").value = id ?? "";
    this.root.querySelector("[name=uri]").value = uri ?? "";
  }

  choose(hit) {
    if (!hit) return;
    this.isChosen = true;
    this.fill(hit);
    this.input.value = hit.label;
    this.close();
    this.root.dispatchEvent(new CustomEvent("picked", { bubbles: true, detail: hit }));
    if ("submit" in this.root.dataset) this.input.form.requestSubmit();
  }

  pressed(event) {
    const isOpen = this.pending || this.hits.length;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      this.move(event.key === "ArrowDown" ? 1 : -1);
    } else if (event.key === "Escape" && isOpen) {
      event.preventDefault();
      event.stopPropagation();
      this.close();
    } else if (event.key === "Enter" && !event.isComposing && (isOpen || !this.isChosen)) {
      event.preventDefault();
      // Text that was never chosen from the list brings the list back, and is not sent as it is.
      if (!isOpen) return this.typed();
      this.root.dispatchEvent(new CustomEvent("choosing", { bubbles: true, detail: this.chooseMarked() }));
    }
  }

  /** A quick typist presses Enter before the list has caught up, and what she types next is not for the box. */
  async chooseMarked() {
    this.input.readOnly = true;
    await this.pending;
    this.input.readOnly = false;
    const hit = this.hits[this.active];
    this.choose(hit);
    return Boolean(hit);
  }
}

function option(hit, id) {
  const details = hit.isNew || hit.detail
    ? [hit.isNew && "Add as you typed it", hit.detail]
    : [hit.variant && `Used for ${hit.variant}`, hit.deprecated && "Deprecated",
       hit.subdivision && "Subdivision", hit.id ? "In this collection" : `Add from ${hit.vocabulary}`];
  return element("li", { id, role: "option" },
    element("span", { dir: "auto" }, hit.label),
    element("small", {}, details.filter(Boolean).join(" · ")));
}

function listen(type, respond) {
  const handle = (event) => {
    const root = event.target.closest?.("[data-picker]");
    if (!root) return;
    if (!pickers.has(root)) pickers.set(root, new Picker(root));
    respond(pickers.get(root), event);
  };
  document.addEventListener(type, handle, { capture: true });
}

listen("input", (picker) => picker.typed());
listen("keydown", (picker, event) => picker.pressed(event));
listen("focusout", (picker) => picker.close());
listen("mousedown", (picker, event) => {
  if (!picker.list.contains(event.target)) return;
  event.preventDefault(); // keeps the focus in the box
  const at = [...picker.list.children].indexOf(event.target.closest("[role=option]"));
  picker.choose(picker.hits[at]);
});
