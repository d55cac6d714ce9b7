// The cover of a screen that several seats share. Only this page's memory says that it is off.
import { clearPicks, matchElement, redraw, sentWithRedraw } from "./match_page.js";

const HEADER = "Turnstream-Uncovered";
const LEFT_ALONE_MS = 120000;

let timer;

const isUncovered = () => Boolean(document.getElementById("cover"));

function uncover(seat) {
  sentWithRedraw.set(HEADER, `${seat} ${matchElement.dataset.version}`);
}

function cover() {
  if (!isUncovered() && !sentWithRedraw.has(HEADER)) return;
  sentWithRedraw.delete(HEADER);
  // Emptied at once: the server may be out of reach, and the browser may keep this page for Back.
  for (const id of ["prompt", "proposal", "board", "history"]) document.getElementById(id)?.replaceChildren();
  document.getElementById("confirm").close();
  matchElement.dataset.stamp = "";
  clearPicks();
  redraw();
}

function putOffCovering() {
  clearTimeout(timer);
  timer = setTimeout(cover, LEFT_ALONE_MS);
}

/** What to ask before this form takes back a move of someone else at the screen. */
export function questionAboutOthersMove(form) {
  const isOthers = isUncovered() && form.id === "undo" && form.elements.seat.value !== matchElement.dataset.seat;
  return isOthers ? "This takes back another seat's move. Does its player agree?" : "";
}

matchElement.addEventListener("click", (event) => {
  const link = event.target.closest("[data-uncovers], #cover");
  if (!link) return;
  event.preventDefault();
  if (link.id === "cover") return cover();
  uncover(link.dataset.uncovers);
  putOffCovering();
  redraw();
});

matchElement.addEventListener("drawn", () => {
  if (isUncovered() || !sentWithRedraw.has(HEADER)) return;
  sentWithRedraw.delete(HEADER);
  clearPicks();
});

for (const type of ["pointerdown", "pointermove", "keydown", "wheel"]) addEventListener(type, putOffCovering, { passive: true });
addEventListener("pagehide", cover);
document.addEventListener("visibilitychange", () => document.hidden && cover());
if (isUncovered()) uncover(matchElement.dataset.seat);
putOffCovering();
