// Talking to the server. Every failure becomes an Error with a sentence, and perhaps a `field`.
const HEADERS = {
  "X-Requested-With": "fetch",
  "X-CSRF-Token": document.querySelector("meta[name=csrf-token]").content,
};
const UNREACHABLE = "The server could not be reached. Check your connection and try again.";
// The connection or a proxy may have failed after the server had done what was asked.
const UNANSWERED = "The server did not answer, so this may not have been saved. Check your connection and try again.";
const LEAVING_TAKES = 10_000;

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

let leftAt = -Infinity;
addEventListener("beforeunload", () => (leftAt = performance.now()));
addEventListener("pageshow", () => (leftAt = -Infinity));

/** A reload would cancel a link that she has just followed. A download leaves the page as it is, so this wears off. */
export const isLeaving = () => performance.now() - leftAt < LEAVING_TAKES;

/** Resolves to parsed JSON, or to text. Uses XMLHttpRequest, as fetch reports no upload progress. */
export function send(method, address, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, address);
    for (const [name, value] of Object.entries(HEADERS)) request.setRequestHeader(name, value);
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    const silence = method === "GET" ? UNREACHABLE : UNANSWERED;
    request.onerror = () => reject(new Error(silence));
    request.onload = () => {
      const isJson = request.getResponseHeader("Content-Type")?.includes("json");
      const answer = isJson ? JSON.parse(request.responseText) : request.responseText;
      if (request.status < 400) return resolve(answer);
      const message = answer.message ?? (request.status >= 500 ? silence : `The server refused this (status ${request.status}).`);
      reject(Object.assign(new Error(message), { field: answer.field, stored: answer.stored, status: request.status }));
    };
    if (body?.constructor === Object) {
      request.setRequestHeader("Content-Type", "application/json");
      request.send(JSON.stringify(body));
    } else request.send(body);
  });
}

export async function getDocument(address) {
  return new DOMParser().parseFromString(await send("GET", address), "text/html");
}
