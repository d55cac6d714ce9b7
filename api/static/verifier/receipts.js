// Receipts as text, and the search for them among a match's hashes. A receipt is { hash, version }, and may lack its version.
import { isHex } from "./hashing.js";

/** As `turnstream verify` takes them. */
export const asText = (receipts) => receipts.map(({ hash }) => `--receipt ${hash}`).join(" ");

/** The receipts in pasted text, and the words of it that are none. */
export function fromText(text) {
  const words = new Set(text.toLowerCase().replaceAll(/--receipt=?/g, " ").match(/[^\s,]+/g));
  return {
    receipts: [...words].filter((word) => isHex(word, 32)).map((hash) => ({ hash })),
    strays: [...words].filter((word) => !isHex(word, 32)),
  };
}

export class ReceiptSearch {
  #receipts;
  #foundAt;

  constructor(receipts) {
    this.#receipts = receipts;
    this.#foundAt = new Map(receipts.map(({ hash }) => [hash, null]));
  }

  take({ seq, hash }) {
    if (this.#foundAt.has(hash)) this.#foundAt.set(hash, seq);
  }

  results() {
    const isFound = ({ hash, version }) => this.#foundAt.get(hash) !== null && (!version || this.#foundAt.get(hash) === version);
    return { found: this.#receipts.filter(isFound), missing: this.#receipts.filter((receipt) => !isFound(receipt)) };
  }
}
