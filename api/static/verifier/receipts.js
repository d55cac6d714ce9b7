// Receipts as text, and the search for them among a match's hashes. A receipt is { hash, version }, and may lack its version.

// The audit page shows only the beginning of each hash.
const SHORTEST = 10;
const isReceipt = (word) => /^[0-9a-f]{10,64}$/.test(word);

/** As `turnstream verify` takes them. */
export const asText = (receipts) => receipts.map(({ hash }) => `--receipt ${hash}`).join(" ");

/** The receipts in pasted text, and the words of it that are none. */
export function fromText(text) {
  const words = new Set(text.toLowerCase().replaceAll(/--receipt=?/g, " ").match(/[^\s,]+/g));
  return {
    receipts: [...words].filter(isReceipt).map((hash) => ({ hash })),
    strays: [...words].filter((word) => !isReceipt(word)),
  };
}

export class ReceiptSearch {
  #receipts;
  #foundAt;

  constructor(receipts) {
    this.#receipts = receipts;
    this.#foundAt = new Map(receipts.map(({ hash }) => [hash.slice(0, SHORTEST), null]));
  }

  take({ seq, hash }) {
    const start = String(hash).slice(0, SHORTEST);
    if (this.#foundAt.has(start)) this.#foundAt.set(start, { seq, hash: String(hash) });
  }

  results() {
    const isFound = ({ hash, version }) => {
      const event = this.#foundAt.get(hash.slice(0, SHORTEST));
      return event !== null && event.hash.startsWith(hash) && (!version || event.seq === version);
    };
    return { found: this.#receipts.filter(isFound), missing: this.#receipts.filter((receipt) => !isFound(receipt)) };
  }
}
