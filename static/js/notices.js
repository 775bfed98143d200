// Short messages at the foot of the page, and the question asked before anything is removed.
const SHOWN_FOR = 6000;
const region = document.getElementById("notice");
let timer;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function notify(message) {
  if (!message) return;
  region.replaceChildren(element("p", {}, message));
  clearTimeout(timer);
  timer = setTimeout(() => region.replaceChildren(), SHOWN_FOR);
}

/** Shows `message` from `after` milliseconds on, for as long as `work` has not ended. */
export function notifyWhile(work, message, after) {
  const shown = element("p", {}, message);
  const waiting = setTimeout(() => {
    clearTimeout(timer);
    region.replaceChildren(shown);
  }, after);
  return work.finally(() => {
    clearTimeout(waiting);
    shown.remove();
  });
}

export function notifyOnNextPage(message) {
  if (message) sessionStorage.setItem("notice", message);
}

export function ask(question, action) {
  const buttons = element(
    "form",
    { method: "dialog", className: "actions" },
    element("button", { value: "yes", className: "primary" }, action),
    element("button", { autofocus: true }, "Go back"),
  );
  const dialog = element("dialog", { ariaLabel: "Are you sure?" }, element("p", {}, question), buttons);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

notify(sessionStorage.getItem("notice") ?? region.textContent);
sessionStorage.removeItem("notice");
