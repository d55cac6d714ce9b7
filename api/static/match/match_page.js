// What playing and replaying share: showing a new drawing of the match, and selecting and picking on its board.
import { showTimes } from "../site.js";
import { arrange } from "./layout.js";
import { morph } from "../morph.js";
import { animateFrom, mark, noteScene, stopPieces } from "./motion.js";
import { enablePanZoom } from "./panzoom.js";
import { showSelected } from "./pointing.js";

export const matchElement = document.getElementById("match");
export const address = new URL(location.href);

const busyWith = new Set();
let selected = null;
let toastTimer;
// A control's picks are worked out from the last drawing. So while one is on its way, further clicks wait here, by id.
let picksWaiting = null;

export const byId = (id) => document.getElementById(id);

/** The match is busy, for screen readers and the cursor, while any reason stands. */
export function setBusy(reason, isBusy) {
  if (isBusy) busyWith.add(reason);
  else busyWith.delete(reason);
  matchElement.ariaBusy = String(busyWith.size > 0);
}

export function toast(text, kind = "bad") {
  Object.assign(byId("toast"), { textContent: text, hidden: false, className: `toast banner ${kind}` });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 7000);
}

export const NOT_CONNECTED = "Not connected. Trying again…";

/** With no text, all is well. */
export function showTrouble(text, kind = "bad") {
  Object.assign(byId("connection"), { textContent: text ?? "", hidden: !text, className: `banner ${kind}` });
}

/** What to say if the server will go on refusing the page, or null if trying again may help. */
export function lastingRefusal(response) {
  if (response.status === 404) return "This match is no longer on the server, or is no longer open to you.";
  return [401, 403, 422].includes(response.status) ? "This page is out of date. Load it again." : null;
}

/** Asks for the drawing that `address` now describes. Playing and replaying each have a way to get it. */
export function redraw() {
  matchElement.dispatchEvent(new Event("wanted"));
}

function closeLists(but) {
  for (const list of matchElement.querySelectorAll(".frame-list")) if (list !== but) list.open = false;
}

/** Returns whether it told of anything new. */
export function show(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("match");
  const hadFocus = matchElement.contains(document.activeElement);
  const [isNewPrompt, isNewSeat] = ["prompt", "seat"].map((name) => fresh.dataset[name] !== matchElement.dataset[name]);
  const before = noteScene();
  stopPieces();
  if (isNewPrompt && ![...fresh.querySelectorAll("[data-stays]")].some((each) => each.dataset.selects === selected)) selected = null;
  if (isNewSeat) for (const field of matchElement.querySelectorAll("[data-text]")) field.value = "";
  fresh.ariaBusy = matchElement.ariaBusy;
  morph(matchElement, fresh);
  if (isNewPrompt) closeLists();
  if (hadFocus && !(matchElement.contains(document.activeElement) && document.activeElement.checkVisibility?.() !== false)) byId("status").focus({ preventScroll: true });
  applyBrowserState();
  matchElement.dispatchEvent(new Event("drawn", { bubbles: true }));
  pickNext();
  return animateFrom(before, isNewSeat);
}

/** Adds what the server does not draw: the selection, the marks, the zoom buttons and local times. */
function applyBrowserState() {
  showSelected(matchElement, selected);
  showTimes();
  mark();
  enablePanZoom();
  arrange();
}

function select(key) {
  selected = key;
  showSelected(matchElement, selected);
  matchElement.dispatchEvent(new Event("selected", { bubbles: true }));
}

export const hasPicksWaiting = () => picksWaiting !== null;

export function clearPicks(kept = null) {
  [selected, picksWaiting] = [kept, null];
  for (const name of [...address.searchParams.keys()]) if (name.startsWith("pick.")) address.searchParams.delete(name);
}

function pickNext() {
  const controls = (picksWaiting ?? []).map(byId).filter((control) => control?.dataset.picks);
  picksWaiting = null;
  for (const control of controls) pick(control);
}

function pick(control) {
  if (picksWaiting && control.id) return picksWaiting.push(control.id);
  picksWaiting ??= [];
  for (const [name, value] of Object.entries(JSON.parse(control.dataset.picks))) {
    if (value === null) address.searchParams.delete(`pick.${name}`);
    else address.searchParams.set(`pick.${name}`, value);
  }
  redraw();
}

export const CONTROLS = "[data-plays], [data-selects], [data-picks]";

/** The control that an event on the board was aimed at. */
export const controlAt = (event) => event.target.closest(CONTROLS);

matchElement.addEventListener("click", (event) => {
  const { selects, picks } = controlAt(event)?.dataset ?? {};
  closeLists(event.target.closest(".frame-list"));
  // Without a script, a link picks by its address.
  if (picks && controlAt(event).href) event.preventDefault();
  if (picks) pick(controlAt(event));
  if (selects !== undefined) select(selected === selects ? null : selects);
});

matchElement.addEventListener("keydown", (event) => {
  const isPress = event.key === "Enter" || event.key === " ";
  if (event.key === "Escape") {
    select(null);
    closeLists();
  } else if (isPress && event.repeat && event.target.matches(`button, ${CONTROLS}`)) {
    // A key that is held down would answer one question after another.
    event.preventDefault();
  } else if (isPress && controlAt(event) === event.target && event.target.localName !== "button") {
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  }
});

matchElement.ariaBusy = "false";
applyBrowserState();
