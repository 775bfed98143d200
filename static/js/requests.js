// Talking to the server. Every failure becomes an Error with a sentence, and perhaps a `field`.
const HEADERS = {
  "X-Requested-With": "fetch",
  "X-CSRF-Token": document.querySelector("meta[name=csrf-token]").content,
};
const UNREACHABLE = "The server could not be reached. Check your connection and try again.";

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Resolves to parsed JSON, or to text. Uses XMLHttpRequest, as fetch reports no upload progress. */
export function send(method, address, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, address);
    for (const [name, value] of Object.entries(HEADERS)) request.setRequestHeader(name, value);
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(new Error(UNREACHABLE));
    request.onload = () => {
      const isJson = request.getResponseHeader("Content-Type")?.includes("json");
      const answer = isJson ? JSON.parse(request.responseText) : request.responseText;
      if (request.status < 400) return resolve(answer);
      const message = answer.message ?? `The server refused this (status ${request.status}).`;
      reject(Object.assign(new Error(message), { field: answer.field, status: request.status }));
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
