// The public site's search. The query and the facets live in the address, so that Back works and
// a search can be cited. Whatever comes from the index is put into the page as text.
const FACETS = ["Subject", "Topic", "Place", "Captured", "Language"];
const AT_A_TIME = 20;
const FIRST_VALUES = 8;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;

const form = document.querySelector("form.search");
const [status, chosen, results, more, facets, narrowing] = ["status", "chosen", "results", "more", "facets", "narrowing"]
  .map((id) => document.getElementById(id));
const home = new URL(".", location.href);
const widened = new Set();
let turn = 0;

const loading = import(new URL("pagefind/pagefind.js", home)).then(async (pagefind) => {
  await pagefind.options({ baseUrl: home.pathname, excerptLength: 36 });
  await pagefind.filters();
  return pagefind;
});

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const dashed = (label) => label.replaceAll("--", " — ");

function go(change) {
  const query = new URLSearchParams(location.search);
  change(query);
  history.pushState(null, "", `?${query}`);
  return search();
}

function choose(name, value, isOn) {
  return go((query) => (isOn ? query.append(name, value) : query.delete(name, value)));
}

// The excerpt is HTML. Only its text and its marks are kept.
function passage(excerpt) {
  const parts = new DOMParser().parseFromString(excerpt, "text/html").body.childNodes;
  return [...parts].map((part) => (part.nodeName === "MARK" ? element("mark", {}, part.textContent) : part.textContent));
}

function entry(found, hasWords) {
  const link = element("a", { href: found.url, dir: "auto" }, found.meta.title ?? "");
  const text = hasWords ? passage(found.excerpt) : [found.meta.summary ?? ""];
  const subjects = (found.filters.Subject ?? []).map(dashed).join("; ");
  return element("li", {}, element("h2", {}, link), element("p", { dir: "auto" }, ...text), element("p", { className: "terms" }, subjects));
}

function facet(name, counts, picked) {
  const values = Object.keys(counts).filter((value) => counts[value] || picked.includes(value));
  if (!values.length) return "";
  const rank = (value) => (picked.includes(value) ? Infinity : counts[value]);
  values.sort((a, b) => (name === "Captured" ? 0 : rank(b) - rank(a)) || a.localeCompare(b));
  const shown = values.filter((value, at) => widened.has(name) || at < FIRST_VALUES || picked.includes(value));
  const boxes = shown.map((value) => {
    const box = element("input", { type: "checkbox", name, value, checked: picked.includes(value) });
    box.onchange = () => choose(name, value, box.checked).then(() => focusOn(name, value));
    return element("label", {}, box, element("bdi", {}, dashed(value)), element("span", {}, counts[value].toLocaleString("en")));
  });
  const all = element("button", { className: "link" }, `Show all ${values.length}`);
  all.onclick = () => {
    widened.add(name);
    all.parentElement.replaceWith(facet(name, counts, picked));
    focusOn(name, values.find((value) => !shown.includes(value)));
  };
  return element("fieldset", {}, element("legend", {}, name), ...boxes, shown.length < values.length ? all : "");
}

function focusOn(name, value) {
  [...facets.querySelectorAll("input")].find((box) => box.name === name && box.value === value)?.focus();
}

function chip(name, value) {
  const button = element("button", { className: "quiet", ariaLabel: `Remove ${name}: ${dashed(value)}` }, `${name}: ${dashed(value)} ×`);
  button.onclick = () => choose(name, value, false).then(() => form.q.focus({ preventScroll: true }));
  return button;
}

async function show(mine) {
  const query = new URLSearchParams(location.search);
  form.q.value = query.get("q") ?? "";
  const words = form.q.value.replace(UNSPACED, " $& ").trim();
  const filters = Object.fromEntries(FACETS.filter((name) => query.has(name)).map((name) => [name, query.getAll(name)]));
  const found = await (await loading).search(words || null, words ? { filters } : { filters, sort: { title: "asc" } });
  const next = async (from) => {
    const loaded = await Promise.all(found.results.slice(from, from + AT_A_TIME).map((result) => result.data()));
    return loaded.map((one) => entry(one, words));
  };
  const first = await next(0);
  if (mine !== turn) return;
  const total = found.results.length;
  status.textContent = total ? `${total.toLocaleString("en")} ${total === 1 ? "site" : "sites"}` : "No site matches. Try fewer words.";
  chosen.replaceChildren(...Object.entries(filters).flatMap(([name, values]) => values.map((value) => chip(name, value))));
  results.replaceChildren(...first);
  facets.replaceChildren(...FACETS.map((name) => facet(name, found.filters[name] ?? {}, filters[name] ?? [])));
  narrowing.hidden = !facets.children.length;
  more.hidden = total <= AT_A_TIME;
  more.onclick = async () => {
    const from = results.children.length;
    const added = await next(from);
    if (mine !== turn || from !== results.children.length) return;
    results.append(...added);
    more.hidden = total <= results.children.length;
    added[0].querySelector("a").focus();
  };
}

function search() {
  return show(++turn).catch(() => {
    status.textContent = location.protocol === "file:"
      ? "The search works once this folder is on a web server."
      : "The search could not be loaded. Reload the page to try again.";
  });
}

form.onsubmit = (event) => {
  event.preventDefault();
  go((query) => query.set("q", form.q.value));
};
addEventListener("popstate", search);
narrowing.open = matchMedia("(width >= 52rem)").matches;
search();
