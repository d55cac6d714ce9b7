// Follows the live stream, which sends each drawing as a patch to the last, and plays them out at a pace.
import { showWaitingElsewhere } from "../site.js";
import { NOT_CONNECTED, address, byId, lastingRefusal, matchElement, setBusy, show, showTrouble } from "./match_page.js";
import { wantsStillness } from "./motion.js";

const SLOW_MS = 700;
const RETRY_MS = 1000;
// The server speaks at least every 15 s. A longer silence means a connection that died unnoticed.
const SILENCE_MS = 40000;
const [SHORTEST_STEP_MS, LONGEST_STEP_MS, WHOLE_TURN_MS] = [350, 900, 6000];
const MOST_WAITING = 30;

export const sentWithStream = new Headers();

let held = { digest: "", lines: [] };
let waiting = [];
let connection;
let retryTimer;
let slowTimer;
let stepTimer = null;

function showNext() {
  clearTimeout(stepTimer);
  stepTimer = null;
  while (waiting.length && !stepTimer) {
    const isNews = show(waiting.shift());
    const pause = Math.max(SHORTEST_STEP_MS, Math.min(LONGEST_STEP_MS, WHOLE_TURN_MS / (waiting.length + 1)));
    // While a player is asked again at once, what comes next is their own doing.
    if (isNews && !wantsStillness.matches && (waiting.length || !matchElement.dataset.prompt)) stepTimer = setTimeout(showNext, pause);
  }
  showWaiting();
}

function showWaiting() {
  byId("frame-skip").hidden = waiting.length < 2;
  if (!byId("frame-skip").hidden) {
    const { right, top } = byId("frame-recap").getBoundingClientRect();
    Object.assign(byId("frame-skip").style, { left: `${right - 3}px`, top: `${top + 3}px` });
  }
  // A question that has already been answered, as in the middle of a flight, must not look open.
  const { prompt } = matchElement.dataset;
  document.body.classList.toggle("question-passed", Boolean(prompt && waiting.length && !waiting.at(-1).includes(`data-prompt="${prompt}"`)));
  setBusy("playing out", waiting.length > 0);
}

/** Shows the latest drawing, without those before it. */
export function skip() {
  waiting = waiting.slice(-1);
  showNext();
}

function receive({ digest, patch, elsewhere }, isFirst) {
  if (!patch) return showWaitingElsewhere(elsewhere);
  held = { digest, lines: patch.flatMap((item) => (typeof item === "string" ? item : held.lines.slice(item[0], item[0] + item[1]))) };
  waiting = [...waiting.slice(1 - MOST_WAITING), held.lines.join("\n")];
  if (isFirst) skip();
  else if (stepTimer) showWaiting();
  else showNext();
}

function after(milliseconds, action) {
  clearTimeout(retryTimer);
  retryTimer = setTimeout(action, milliseconds);
}

function lost(trouble = NOT_CONNECTED) {
  disconnect();
  showTrouble(trouble);
  setBusy("connecting", false);
  matchElement.dispatchEvent(new Event("lost"));
  if (trouble === NOT_CONNECTED) after(RETRY_MS, connect);
}

function disconnect() {
  clearTimeout(slowTimer);
  clearTimeout(retryTimer);
  connection?.abort();
}

// Not EventSource, which sends no headers, hides the status, and closes for good after a proxy's error.
async function connect() {
  disconnect();
  if (document.hidden) return;
  const { signal } = (connection = new AbortController());
  sentWithStream.set("Turnstream-Has", held.digest);
  after(SILENCE_MS, lost);
  try {
    const response = await fetch(matchElement.dataset.live + address.search, { headers: sentWithStream, signal });
    if (!response.ok) return lost(lastingRefusal(response) ?? NOT_CONNECTED);
    await read(response.body.pipeThrough(new TextDecoderStream()).getReader(), signal);
  } catch (error) {
    if (!["AbortError", "TypeError"].includes(error.name)) reportError(error);
  }
  if (!signal.aborted) lost();
}

async function read(reader, signal) {
  let [text, isFirst] = ["", true];
  for (let chunk; !(chunk = await reader.read()).done && !signal.aborted; ) {
    after(SILENCE_MS, lost);
    const messages = (text + chunk.value).split("\n\n");
    text = messages.pop();
    for (const message of messages.filter((each) => each.startsWith("data: "))) {
      if (signal.aborted) return;
      receive(JSON.parse(message.slice("data: ".length)), isFirst);
      clearTimeout(slowTimer);
      showTrouble(null);
      setBusy("connecting", (isFirst = false));
    }
  }
}

/** Drops every drawing that the page holds, since they may have a seat's secrets. */
export function forget() {
  disconnect();
  [held, waiting] = [{ digest: "", lines: [] }, []];
  showWaiting();
}

matchElement.addEventListener("wanted", () => {
  setBusy("connecting", !document.hidden);
  // Those that wait to be played out were drawn for the old address, and would pass for the answer.
  waiting = [];
  showWaiting();
  connect();
  if (!document.hidden) slowTimer = setTimeout(() => showTrouble("Working on it…", "caution"), SLOW_MS);
});
byId("frame-skip").addEventListener("click", skip);
// A browser allows six connections to a host, so a tab in the background gives its own up.
document.addEventListener("visibilitychange", connect);
addEventListener("pageshow", ({ persisted }) => persisted && connect());
addEventListener("pagehide", disconnect);
addEventListener("online", connect);
addEventListener("offline", () => lost());

export { connect as follow };
