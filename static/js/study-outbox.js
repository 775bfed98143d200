// Answers wait in the browser's storage until the server has them, so neither a dropped connection
// nor a closed tab loses one. The server takes a reply only from a writer who has seen its latest.
import { send } from "./requests.js";

const PATIENCE = 8000;

const newWriter = () => [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
const contentOf = ({ picks, draft, comment }) => ({ picks, draft, comment });
const asText = (picks) => JSON.stringify(picks && Object.entries(picks).sort());
export const same = (one, other) => asText(one) === asText(other);
const sameAnswer = (one, other) => same(one.picks, other.picks) && same(one.draft, other.draft);

/** Of the changes that this page and another have made since `base`, none is lost. */
function merged(base, mine, theirs) {
  const hasAnswered = !sameAnswer(mine, base);
  const clashes = hasAnswered && !!theirs.picks && !same(theirs.picks, base.picks) && !same(theirs.picks, mine.picks);
  const { picks, draft } = hasAnswered ? mine : theirs;
  let comment = `${theirs.comment} / ${mine.comment}`;
  if (mine.comment === base.comment || theirs.comment.includes(mine.comment) && mine.comment) comment = theirs.comment;
  else if (theirs.comment === base.comment || mine.comment.includes(theirs.comment)) comment = mine.comment;
  return { picks: clashes ? theirs.picks : picks, draft, comment, clashes };
}

/** One page's reply to one question, on its way to the server. */
export class Outgoing {
  #queue = Promise.resolve();
  onCatchUp = () => {};

  static from(address, saved) {
    const writer = newWriter();
    const reply = { ...contentOf(saved), seconds: saved.seconds, writer, serial: 0, seen: saved.version };
    return new Outgoing(`${address}#${writer}`, { ...reply, base: contentOf(saved) });
  }

  constructor(key, reply) {
    Object.assign(this, { key, reply });
  }

  change(parts) {
    this.reply = { ...this.reply, ...parts, serial: this.reply.serial + 1 };
  }

  hold(seconds = this.reply.seconds) {
    this.reply.seconds = seconds;
    localStorage.setItem(this.key, JSON.stringify(this.reply));
  }

  /** Resolves once the server has the reply, and rejects if it has not. */
  deliver() {
    return (this.#queue = this.#queue.catch(() => {}).then(() => this.#send()));
  }

  async #send() {
    const [sent, held] = [this.reply, localStorage.getItem(this.key)];
    const silence = new Promise((_, reject) => setTimeout(reject, PATIENCE, new Error("No reply.")));
    try {
      const { saved, stored } = await Promise.race([send("POST", this.key.split("#")[0], sent), silence]);
      if (!saved) return await this.#catchUp(stored);
    } catch (error) {
      // A revoked link never comes back, but a closed sitting may be opened again.
      if (error.status === 404) localStorage.removeItem(this.key);
      throw error;
    }
    if (sent.serial) Object.assign(this.reply, { base: contentOf(sent), seen: `${sent.writer}.${sent.serial}` });
    if (localStorage.getItem(this.key) === held) localStorage.removeItem(this.key);
  }

  /** Under a new name, so that nothing sent before can arrive late and undo the merge. */
  #catchUp(stored) {
    const { clashes, ...content } = merged(this.reply.base, this.reply, stored);
    const serial = sameAnswer(content, stored) && content.comment === stored.comment ? 0 : 1;
    this.reply = { ...this.reply, ...content, writer: newWriter(), serial, seen: stored.version, base: contentOf(stored) };
    this.hold();
    this.onCatchUp(clashes);
    return this.#send();
  }
}

/** Sends what other pages of her link left behind, and resolves to how many arrived. */
export async function deliverLeftovers(base) {
  const held = Object.entries(localStorage).filter(([key]) => key.startsWith(`${base}/`));
  const outcomes = await Promise.allSettled(held.map(([key, reply]) => new Outgoing(key, JSON.parse(reply)).deliver()));
  return outcomes.filter((outcome) => outcome.status === "fulfilled").length;
}
