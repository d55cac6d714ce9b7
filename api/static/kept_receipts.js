// The receipts of this browser's own moves. Each match has one entry in local storage: a rank, then "version:hash" for each move.

const PREFIX = "turnstream-receipts:";
const MOST_A_MATCH = 2000;
// About 10,000 receipts, and a seventh of what browsers allow a site.
const MOST_CHARACTERS = 720_000;
const RECEIPT = /\d+:[0-9a-f]{64}/g;

const listed = (text) => text?.match(RECEIPT) ?? [];

/** `text` is a Turnstream-Receipts header, or null. */
export function keepReceipts(match, text) {
  if (!text) return;
  try {
    const key = PREFIX + match;
    const receipts = [...new Set([...listed(localStorage.getItem(key)), ...listed(text)])].slice(-MOST_A_MATCH);
    const others = latestFirst().filter((other) => other.key !== key);
    const value = [(others[0]?.rank ?? 0) + 1, ...receipts].join(" ");
    let size = key.length + value.length;
    for (const other of others) if ((size += other.size) > MOST_CHARACTERS) localStorage.removeItem(other.key);
    localStorage.setItem(key, value);
  } catch {
    // Storage may be full or switched off, and the move stands without its receipt.
  }
}

export function keptReceipts(match) {
  try {
    return listed(localStorage.getItem(PREFIX + match)).map((each) => ({ version: parseInt(each), hash: each.slice(-64) }));
  } catch {
    return [];
  }
}

function latestFirst() {
  const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
  return entries.map(([key, value]) => ({ key, rank: parseInt(value) || 0, size: key.length + value.length })).sort((one, other) => other.rank - one.rank);
}
