// The match page: posts moves without leaving it. The live stream brings their outcome.
import { keepReceipts } from "../kept_receipts.js";
import "./cover.js";
import "./help.js";
import { follow, skip } from "./live.js";
import { address, byId, clearPicks, controlAt, hasPicksWaiting, matchElement, redraw, setBusy, toast } from "./match_page.js";
import { guardAgainstDoubleClick, playWhenSure } from "./presses.js";

// A stream that has not brought a move by then has stuck.
const PATIENCE_MS = 4000;
const token = document.querySelector("meta[name=csrf-token]").content;

const posting = new Set();
let awaited = 0;
let patience;
let lastPlayed;

function confirmed(question, detail) {
  if (!question) return true;
  const dialog = byId("confirm");
  byId("confirm-text").textContent = question;
  byId("confirm-detail").replaceChildren(...(detail?.cloneNode(true).children ?? []));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

/** The page is busy until it shows this version. */
function awaitVersion(version) {
  awaited = version;
  clearTimeout(patience);
  const isAwaited = awaited > Number(matchElement.dataset.version);
  if (isAwaited) patience = setTimeout(() => (awaitVersion(0), redraw()), PATIENCE_MS);
  setBusy("awaiting", isAwaited);
}

function clearWhatWasSent(form, fields) {
  const typed = [...form.elements].filter((field) => field.type === "text").map((field) => [field, field.value]);
  form.reset();
  for (const [field, text] of typed) {
    const sent = fields.get(field.name);
    field.value = text.startsWith(sent) ? text.slice(sent.length).trimStart() : text;
  }
}

function accepted(form, fields, receipts) {
  keepReceipts(matchElement.dataset.id, receipts);
  // What was saved is no longer an edit, so the next drawing may replace it with what the server kept.
  for (const start of form.querySelectorAll("[data-start-of]")) {
    const field = byId(start.dataset.startOf);
    start.value = field.defaultValue = fields.get(field.name);
  }
  if (form.dataset.done) {
    toast(form.dataset.done, "good");
    return redraw();
  }
  clearWhatWasSent(form, fields);
  if (!receipts) return;
  // The stream drops these too, when it sees the command.
  clearPicks(matchElement.querySelector(".selected[data-stays]")?.dataset.selects);
  address.searchParams.delete("at");
  awaitVersion(parseInt(receipts.split(" ").at(-1)));
}

/** By form, the latest fields that were to be saved while earlier ones were on their way. */
const savedNext = new Map();

async function post(form, fields, question, detail) {
  const url = new URL(form.getAttribute("action"), location.href);
  url.searchParams.set("part", "1");
  fields.set("csrf_token", token);
  const isRepeat = fields.has("prompt") && awaited > Number(matchElement.dataset.version);
  const formId = form.getAttribute("id");
  if (posting.has(formId) && form.hasAttribute("data-saves-itself")) return void savedNext.set(formId, fields);
  if (posting.has(formId) || isRepeat) {
    const isAnother = fields.has("prompt") && fields.get("plays") !== lastPlayed;
    return isAnother && toast("Your last move is still on its way. Press again once it shows.", "caution");
  }
  if (question && !(await confirmed(question, detail))) return;
  if (fields.has("prompt")) lastPlayed = fields.get("plays");
  posting.add(formId);
  setBusy("posting", true);
  if (!form.hasAttribute("data-aside")) skip();
  let isSaved = false;
  try {
    const response = await fetch(url, { method: "POST", body: new URLSearchParams(fields) });
    if ((isSaved = response.ok)) accepted(form, fields, response.headers.get("Turnstream-Receipts"));
    else toast((await response.json()).detail);
  } catch {
    toast("The server did not answer. If the board does not change, try again.");
  }
  posting.delete(formId);
  setBusy("posting", posting.size > 0);
  const next = savedNext.get(formId);
  if (savedNext.delete(formId)) return post(form, next);
  if (!isSaved && form.hasAttribute("data-saves-itself")) form.reset();
}

function play({ plays, texts, confirm }) {
  const form = byId("actions");
  if (!form) return;
  if (hasPicksWaiting()) return toast("Your last choices are still on their way. Press again once they show.", "caution");
  const fields = new FormData(form);
  fields.set("plays", plays);
  for (const name of texts?.split(" ") ?? []) {
    const typed = matchElement.querySelector(`[data-text="${name}"]`);
    if (typed) fields.set(`text.${name}`, typed.value);
  }
  post(form, fields, confirm);
}

function lookAt(version) {
  if (version) address.searchParams.set("at", version);
  else address.searchParams.delete("at");
  redraw();
}

matchElement.addEventListener("click", (event) => {
  const control = controlAt(event);
  const looks = event.target.closest("[data-looks]")?.dataset.looks;
  if (control?.dataset.plays) {
    const chosen = { ...control.dataset };
    playWhenSure(event, control, () => play(chosen));
  } else if (looks !== undefined) {
    event.preventDefault();
    lookAt(Number(looks) < Number(matchElement.dataset.version) && looks);
  } else if (event.target.closest("button")?.form && !event.target.closest("[data-confirm]")) {
    guardAgainstDoubleClick(event);
  }
});

// Not for a select, whose every arrow key is a change, and an order can act at once.
matchElement.addEventListener("change", ({ target }) => target.matches("form[data-saves-itself] [type=checkbox]") && target.form.requestSubmit());

matchElement.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  form.elements.csrf_token.value = token;
  if (form.hasAttribute("data-leaves")) return;
  event.preventDefault();
  const fields = new FormData(form);
  // Older browsers ignore FormData's second argument.
  if (submitter?.name) fields.set(submitter.name, submitter.value);
  post(form, fields, form.dataset.confirm, form.querySelector(".confirm-detail"));
});

// At a shared screen the server picks the seat, starting from the one that is showing.
function keepSeat() {
  if (matchElement.dataset.seat) address.searchParams.set("seat", matchElement.dataset.seat);
  else address.searchParams.delete("seat");
}

matchElement.addEventListener("drawn", () => {
  keepSeat();
  matchElement.querySelector("[data-goes]")?.click();
  if (awaited) awaitVersion(awaited > Number(matchElement.dataset.version) ? awaited : 0);
});
matchElement.addEventListener("lost", () => awaitVersion(0));
keepSeat();
follow();
