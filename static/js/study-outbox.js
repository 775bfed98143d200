// Answers wait in the browser's storage until the server has them, so neither a dropped connection
// nor a closed tab loses one. Sending twice is harmless: the server keeps the later stamp.
import { send } from "./requests.js";

const PATIENCE = 8000;

export const waiting = (address) => JSON.parse(localStorage.getItem(address));

export function hold(address, reply) {
  localStorage.setItem(address, JSON.stringify(reply));
}

/** Resolves once the server has what was held for `address`, and rejects if it has not. */
export async function deliver(address) {
  const held = localStorage.getItem(address);
  if (!held) return;
  const forget = () => localStorage.getItem(address) === held && localStorage.removeItem(address);
  const silence = new Promise((_, reject) => setTimeout(reject, PATIENCE, new Error("No reply.")));
  try {
    await Promise.race([send("POST", address, JSON.parse(held)), silence]);
    forget();
  } catch (error) {
    // A revoked link never comes back, but a closed sitting may be opened again.
    if (error.status === 404) forget();
    throw error;
  }
}

/** Sends what other pages of her link left behind, and resolves to how many arrived. */
export async function deliverLeftovers(base) {
  const addresses = Object.keys(localStorage).filter((key) => key.startsWith(`${base}/`));
  const outcomes = await Promise.allSettled(addresses.map(deliver));
  return outcomes.filter((outcome) => outcome.status === "fulfilled").length;
}
