// Receipts as text, and the search for them among a match's hashes. A receipt is { hash, version }, and may lack its version.

export const asText = (receipts) => receipts.map(({ version, hash }) => `${version}:${hash}`).join("\n");

/** The receipts in pasted text, and the words of it that are none. */
export function fromText(text) {
  const [receipts, strays] = [new Map(), []];
  for (const word of text.split(/[\s,]+/)) {
    const [, version, hash] = word.toLowerCase().match(/^(?:--receipt=)?(?:(\d{1,15}):)?([0-9a-f]{64})$/) ?? [];
    if (hash) receipts.set(`${version}:${hash}`, { hash, version: version ? Number(version) : null });
    else if (word && word !== "--receipt") strays.push(word);
  }
  return { receipts: [...receipts.values()], strays };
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
