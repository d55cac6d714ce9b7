// Reads an export's lines a few at a time, within the format's limits.
import { BadLine, Unreadable } from "./faults.js";

const MOST_MEGABYTES = 256;
const MOST_LINES = 1_000_000;
const MOST_HEADER_MEGABYTES = 8;
const MOST_EVENT_MEGABYTES = 1;
const MOST_DEPTH = 100;
const BYTES_BETWEEN_PAUSES = 64 * 1024;

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** The object on each line of a Blob. */
export async function* objectsIn(file) {
  let [count, megabytes] = [0, MOST_HEADER_MEGABYTES];
  for await (const [lines, unended] of linesIn(textIn(file))) {
    for (const line of lines) {
      if (++count > MOST_LINES) throw new Unreadable(`It has more than ${MOST_LINES.toLocaleString("en")} lines.`);
      refuseLonger(line, megabytes);
      if (!/[^ \t]/.test(line)) continue;
      megabytes = MOST_EVENT_MEGABYTES;
      yield parsed(line);
    }
    if (unended.length > megabytes * 2 ** 20) refuseLonger(unended, megabytes);
  }
}

/** A line is measured in UTF-8, in which a unit of a string takes at most 3 bytes. */
function refuseLonger(line, megabytes) {
  const most = megabytes * 2 ** 20;
  if (line.length * 3 > most && new TextEncoder().encode(line).length > most) throw new BadLine(`it is longer than ${megabytes} MB`);
}

function parsed(line) {
  let value;
  try {
    value = JSON.parse(line);
  } catch {
    throw new BadLine("it is damaged or cut short");
  }
  if (!isObject(value)) throw new BadLine("it is not a JSON object");
  const flaw = flawIn(value, 1);
  if (flaw) throw new BadLine(`it ${flaw}`);
  return value;
}

/** What keeps a value from having one canonical form, if anything. */
function flawIn(value, depth) {
  if (depth > MOST_DEPTH) return `is nested more than ${MOST_DEPTH} deep`;
  if (typeof value === "number") return Number.isSafeInteger(value) ? null : "holds a fraction, or a number that is too large";
  if (typeof value === "string") return /\p{Surrogate}/u.test(value) ? "holds text that is not Unicode" : null;
  if (typeof value !== "object" || value === null) return null;
  for (const part of Array.isArray(value) ? value : [...Object.keys(value), ...Object.values(value)]) {
    const flaw = flawIn(part, depth + 1);
    if (flaw) return flaw;
  }
  return null;
}

/** The lines that each text ends, with the start of the next. */
async function* linesIn(texts) {
  let [unended, afterReturn] = ["", false];
  for await (const text of texts) {
    const lines = (afterReturn && text.startsWith("\n") ? text.slice(1) : text).split(/\r\n|\r|\n/);
    afterReturn = text.endsWith("\r");
    lines[0] = unended + lines[0];
    unended = lines.pop();
    yield [lines, unended];
  }
  if (unended) yield [[unended], ""];
}

async function* textIn(file) {
  let decoder;
  for await (const bytes of bytesIn(file)) {
    // A damaged byte is replaced, so that the check can name the event that holds it.
    decoder ??= new TextDecoder(encodingOf(bytes));
    for (let start = 0; start < bytes.length; start += BYTES_BETWEEN_PAUSES) {
      yield decoder.decode(bytes.subarray(start, start + BYTES_BETWEEN_PAUSES), { stream: true });
      await pause();
    }
  }
  if (decoder) yield decoder.decode();
}

function encodingOf([first, second]) {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

async function* bytesIn(file) {
  const refuseAbove = (size) => {
    if (size > MOST_MEGABYTES * 2 ** 20) throw new Unreadable(`It holds more than ${MOST_MEGABYTES} MB.`);
  };
  const damaged = () => {
    throw new Unreadable("It is damaged or cut short.");
  };
  refuseAbove(file.size);
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer().catch(damaged));
  const isGzip = first === 0x1f && second === 0x8b;
  const reader = (isGzip ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  try {
    for (let size = 0; ; ) {
      const { done, value } = await reader.read().catch(damaged);
      if (done) return;
      refuseAbove((size += value.length));
      yield value;
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Lets the page draw and take clicks. A timer would do, but a tab in the background slows its timers. */
function pause() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
