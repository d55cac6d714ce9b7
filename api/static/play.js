// The match page: posts moves without leaving it, and follows the live stream.
import { questionAboutOthersMove } from "./cover.js";
import { keepReceipts } from "./kept_receipts.js";
import { address, asPart, clearPicks, controlAt, matchElement, redraw, showConnected, toast, whileBusy } from "./match_page.js";

const RETRY_MS = 1000;
// The server speaks at least every 15 s. A longer silence means a connection that died unnoticed.
const SILENCE_MS = 40000;

let posting = false;
let drawing = false;
let latestStamp = matchElement.dataset.stamp;
let stream;
let timer;

function confirmed(question) {
  if (!question) return true;
  const dialog = document.getElementById("confirm");
  document.getElementById("confirm-text").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

function accepted(form, fields) {
  // What was saved is no longer an edit, so the next drawing may replace it with what the server kept.
  for (const start of form.querySelectorAll("[data-start-of]")) {
    const field = document.getElementById(start.dataset.startOf);
    start.value = field.defaultValue = fields.get(field.name);
  }
  if (form.dataset.done) return toast(form.dataset.done, "good");
  form.reset();
  if (form.hasAttribute("data-aside")) return;
  clearPicks();
  address.searchParams.delete("missed");
}

async function post(form, fields, question) {
  const url = asPart(form.getAttribute("action"));
  if (posting || !(await confirmed(question))) return;
  posting = true;
  await whileBusy(async () => {
    try {
      const response = await fetch(url, { method: "POST", body: new URLSearchParams(fields) });
      keepReceipts(matchElement.dataset.id, response.headers.get("Turnstream-Receipts"));
      if (response.ok) accepted(form, fields);
      else toast((await response.json()).detail);
    } catch {
      toast("The server did not answer. If the board does not change, try again.");
    }
    await redraw();
    posting = false;
  });
  catchUp();
}

/** Draws the match again if the server has told of another state than the one that is showing. */
async function catchUp() {
  if (posting || drawing || !latestStamp || latestStamp === matchElement.dataset.stamp) return;
  [drawing, latestStamp] = [true, null];
  if (!(await redraw())) lost();
  drawing = false;
  catchUp();
}

function connect() {
  disconnect();
  if (document.hidden) return;
  stream = new EventSource(matchElement.dataset.bell);
  stream.onerror = lost;
  stream.onmessage = ({ data: stamp }) => {
    showConnected(true);
    heard();
    latestStamp = stamp;
    catchUp();
  };
}

function heard() {
  clearTimeout(timer);
  timer = setTimeout(lost, SILENCE_MS);
}

function lost() {
  disconnect();
  showConnected(false);
  timer = setTimeout(connect, RETRY_MS);
}

function disconnect() {
  clearTimeout(timer);
  stream?.close();
}

matchElement.addEventListener("click", (event) => {
  const { plays, texts, confirm } = controlAt(event)?.dataset ?? {};
  const form = document.getElementById("actions");
  if (!plays || !form) return;
  const fields = new FormData(form);
  fields.set("plays", plays);
  for (const name of texts?.split(" ") ?? []) {
    const typed = matchElement.querySelector(`[data-text="${name}"]`);
    if (typed) fields.set(`text.${name}`, typed.value);
  }
  post(form, fields, confirm);
});

matchElement.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.hasAttribute("data-leaves")) return;
  event.preventDefault();
  const question = `${questionAboutOthersMove(form)} ${form.dataset.confirm ?? ""}`.trim();
  post(form, new FormData(form, event.submitter), question);
});

// At a shared screen the server picks the seat, starting from the one that is showing.
function keepSeat() {
  if (matchElement.dataset.seat) address.searchParams.set("seat", matchElement.dataset.seat);
  else address.searchParams.delete("seat");
}
matchElement.addEventListener("drawn", keepSeat);
keepSeat();
if (matchElement.dataset.missed) address.searchParams.set("missed", matchElement.dataset.missed);

// A browser allows six connections to a host, so a tab in the background gives its own up.
document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
addEventListener("offline", lost);
connect();
