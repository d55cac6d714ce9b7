// What playing and replaying share: drawing the match again, and selecting and picking on its board.
import { morph } from "./morph.js";
import { enablePanZoom } from "./panzoom.js";
import { showTimes } from "./site.js";

export const matchElement = document.getElementById("match");
export const address = new URL(location.href);
export const sentWithRedraw = new Headers();

let selected = null;
let latestRequest = 0;
let working = 0;
let toastTimer;

/** Marks the match as busy, for screen readers and the cursor, until the task is done. */
export async function whileBusy(task) {
  working += 1;
  matchElement.ariaBusy = "true";
  try {
    return await task();
  } finally {
    working -= 1;
    matchElement.ariaBusy = String(working > 0);
  }
}

export function toast(text, kind = "bad") {
  const box = document.getElementById("toast");
  Object.assign(box, { textContent: text, hidden: false, className: `toast banner ${kind}` });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 7000);
}

export function showConnected(connected) {
  document.getElementById("connection").hidden = connected;
}

export function asPart(url) {
  const part = new URL(url, location.href);
  part.searchParams.set("part", "1");
  return part;
}

/** Resolves to whether the server answered. An answer that a later request has overtaken is dropped. */
export function redraw() {
  const request = ++latestRequest;
  return whileBusy(async () => {
    const text = await fetch(asPart(address), { headers: sentWithRedraw }).then((response) => (response.ok ? response.text() : null)).catch(() => null);
    if (text !== null && request === latestRequest) show(text);
    return text !== null;
  });
}

function show(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("match");
  const hadFocus = matchElement.contains(document.activeElement);
  if (fresh.dataset.prompt !== matchElement.dataset.prompt) selected = null;
  if (fresh.dataset.seat !== matchElement.dataset.seat) for (const field of matchElement.querySelectorAll("[data-text]")) field.value = "";
  fresh.ariaBusy = "true";
  morph(matchElement, fresh);
  if (hadFocus && !matchElement.contains(document.activeElement)) document.getElementById("status").focus({ preventScroll: true });
  applyBrowserState();
  matchElement.dispatchEvent(new Event("drawn", { bubbles: true }));
}

/** Adds what the server does not draw: the selection, the zoom buttons and local times. */
function applyBrowserState() {
  for (const piece of matchElement.querySelectorAll("[data-selects]")) {
    piece.ariaPressed = String(piece.classList.toggle("selected", piece.dataset.selects === selected));
  }
  for (const hint of matchElement.querySelectorAll("[data-shown-for]")) hint.classList.toggle("shown", hint.dataset.shownFor === selected);
  enablePanZoom();
  showTimes();
}

export function clearPicks() {
  selected = null;
  for (const name of [...address.searchParams.keys()]) if (name.startsWith("pick.")) address.searchParams.delete(name);
}

function pick(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) address.searchParams.delete(`pick.${name}`);
    else address.searchParams.set(`pick.${name}`, value);
  }
  redraw();
}

/** The control that an event on the board was aimed at. */
export const controlAt = (event) => event.target.closest("[data-plays], [data-selects], [data-picks]");

matchElement.addEventListener("click", (event) => {
  const { selects, picks } = controlAt(event)?.dataset ?? {};
  if (picks) pick(JSON.parse(picks));
  if (selects !== undefined) {
    selected = selected === selects ? null : selects;
    applyBrowserState();
  }
});

matchElement.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    selected = null;
    applyBrowserState();
  } else if ((event.key === "Enter" || event.key === " ") && controlAt(event) === event.target && event.target.localName !== "button") {
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  }
});

matchElement.ariaBusy = "false";
applyBrowserState();
