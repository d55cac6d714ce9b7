// Shows what changed: marks on the board, pieces that move, gains and losses, and the new lines.
import { flag, keysOf, pointAt } from "./pointing.js";

const MOVE_MS = 450;
const CHANGE_MS = 1600;
const CAPTION_MS = 3200;
const MOST_SPOKEN = 20;
const match = document.getElementById("match");
const all = (selector) => [...match.querySelectorAll(selector)];

export const wantsStillness = matchMedia("(prefers-reduced-motion: reduce)");

const notesByCount = new WeakMap();
const movements = [];
let captionTimer;
let scoresAtOwnMove = new Map();

// Measuring anything in a closed pane makes the browser lay all of it out.
const isUnfolded = (element) => !element.closest("details:not([open])");
const signed = (change) => (change > 0 ? `+${change}` : `−${-change}`);
const numberIn = (element) => Number(element.textContent.replace("−", "-").match(/-?\d+/)?.[0]);

/** Marks what the recap's lines are about: those of others or, if one is pointed at, that one. */
export function mark(line) {
  const others = all("#frame-recap li[data-about]:not(.own, .later)");
  const lines = line ? [line] : match.dataset.looking ? others.slice(-1) : others;
  flag(match, "marked", lines.flatMap((each) => keysOf(each.dataset.about)));
  pointAt(match, document.getElementById("guide")?.dataset.shows);
}

/** A function that gives where on the screen the piece's present spot is. A map may be panned or zoomed before it is called. */
function spotOf(piece) {
  const [box, map] = [piece.getBoundingClientRect(), piece.ownerSVGElement];
  if (!box.width) return null;
  const centre = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
  const onMap = map && centre.matrixTransform(map.getScreenCTM().inverse());
  return () => (map?.isConnected ? onMap.matrixTransform(map.getScreenCTM()) : centre);
}

const spots = () => new Map(all("[data-moves]").filter(isUnfolded).map((piece) => [piece.dataset.moves, spotOf(piece)]).filter(([, spot]) => spot));

/** What `animateFrom` compares the next drawing with. */
export function noteScene() {
  return {
    version: match.dataset.looking ?? match.dataset.version,
    ownMove: Number(match.dataset.ownMove ?? 0),
    wasLooking: Boolean(match.dataset.looking),
    wasMoving: movements.some((movement) => movement.playState !== "finished"),
    spots: wantsStillness.matches ? new Map() : spots(),
    counts: new Map(all("[data-counts]").map((each) => [each.dataset.counts, numberIn(each)])),
    lines: new Set(all("#frame-recap li[id]").map((line) => line.id)),
  };
}

/** A new drawing may use a moving piece's element for another piece. */
export function stopPieces() {
  for (const movement of movements.splice(0)) movement.cancel();
}

function movePieces(before) {
  const now = spots();
  for (const piece of all("[data-moves]")) {
    const { moves: key, was } = piece.dataset;
    const [from, to] = [(was && !now.has(was) && before.get(was)) || before.get(key), now.get(key)].map((spot) => spot?.());
    if (!from || !to || Math.hypot(from.x - to.x, from.y - to.y) < 4) continue;
    // In SVG a length is in the units of the piece's parent, which may be scaled and turned.
    const toUnits = piece.ownerSVGElement ? piece.parentNode.getScreenCTM().inverse() : new DOMMatrix();
    const [start, end] = [from, to].map((point) => point.matrixTransform(toUnits));
    movements.push(piece.animate({ translate: [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"] }, { duration: MOVE_MS, easing: "ease-in-out" }));
  }
}

/** Under the number, clear of its icon. In the strip that is the next player's row, so it goes on or beside it. It follows as the page changes. */
function place(note, counter) {
  const box = counter.getBoundingClientRect();
  const middle = box.x + box.width / 2;
  const [x, y] = counter.closest(".beside") ? [middle, box.top] : counter.closest("#seats") ? [box.right + 16, box.top] : [middle, box.bottom];
  Object.assign(note.style, { left: `${Math.max(18, Math.min(x, innerWidth - 18))}px`, top: `${y}px` });
  note.hidden = !box.width;
  setTimeout(() => note.isConnected && place(note, counter), 100);
}

function showGainsAndLosses(before) {
  const notes = [];
  for (const counter of all("[data-counts]")) {
    const change = numberIn(counter) - before.get(counter.dataset.counts);
    const box = change && isUnfolded(counter) && !counter.parentElement.dataset.since && counter.getBoundingClientRect();
    if (!box?.width) continue;
    const note = Object.assign(document.createElement("b"), { className: `change ${change > 0 ? "gain" : "loss"}`, textContent: signed(change), ariaHidden: "true" });
    place(note, counter);
    notesByCount.get(counter)?.remove();
    notesByCount.set(counter, note);
    notes.push(note);
    setTimeout(() => note.remove(), CHANGE_MS);
  }
  document.body.append(...notes);
}

/** A long turn scrolls out of the recap, so what it did to each score stays beside that score. */
function showScoresSinceOwnMove(before, isNewSeat) {
  const moved = Number(match.dataset.ownMove) - before.ownMove;
  // After an undo or a look back, the scores just before the last move are not known.
  if (isNewSeat || moved < 0 || (moved && before.wasLooking)) scoresAtOwnMove = new Map();
  else if (moved) scoresAtOwnMove = before.counts;
  for (const score of all("#seats .score > [data-counts]")) {
    const change = numberIn(score) - scoresAtOwnMove.get(score.dataset.counts);
    if (change && match.dataset.status === "playing" && !match.dataset.looking) score.parentElement.dataset.since = signed(change);
  }
}

function announce(lines) {
  const [caption, spoken] = ["frame-caption", "frame-spoken"].map((id) => document.getElementById(id));
  const copy = (line) => Object.assign(document.createElement("p"), { innerHTML: line.innerHTML, className: line.className });
  spoken.append(...lines.map(copy));
  while (spoken.childElementCount > MOST_SPOKEN) spoken.firstChild.remove();
  // A player knows what they have just chosen, but not what the dice made of it.
  const news = lines.filter((line) => !line.matches(".own")).slice(-2);
  for (const line of lines) line.classList.toggle("fresh", !line.matches(".own"));
  // In the question's place, where it hides nothing of the board.
  const [bar, status] = ["prompt", "status"].map((id) => document.getElementById(id).getBoundingClientRect());
  caption.replaceChildren(...news.map(copy));
  caption.hidden = !news.length || !match.dataset.live;
  if (!caption.hidden) Object.assign(caption.style, { left: `${status.x}px`, top: `${bar.y + 2}px`, width: `${status.width}px`, height: `${bar.height - 4}px` });
  clearTimeout(captionTimer);
  captionTimer = setTimeout(() => (caption.hidden = true), CAPTION_MS);
}

/** Takes back all that was announced, for a screen that is being covered. */
export function hush() {
  for (const score of all("[data-since]")) delete score.dataset.since;
  for (const note of document.querySelectorAll("body > .change")) note.remove();
  for (const id of ["frame-caption", "frame-spoken"]) document.getElementById(id).replaceChildren();
  document.getElementById("frame-caption").hidden = true;
}

/** Returns whether the recap has new lines. */
export function animateFrom(before, isNewSeat) {
  if (isNewSeat) hush();
  showScoresSinceOwnMove(before, isNewSeat);
  if (isNewSeat) return false;
  const isNewPosition = before.version !== (match.dataset.looking ?? match.dataset.version);
  if (!wantsStillness.matches && (isNewPosition || before.wasMoving)) movePieces(before.spots);
  if (!isNewPosition) return false;
  const lines = all("#frame-recap li[id]").filter((line) => !before.lines.has(line.id));
  const isLater = Number(match.dataset.looking ?? match.dataset.version) > Number(before.version);
  if (isLater && match.dataset.status !== "finished") showGainsAndLosses(before.counts);
  if (lines.length) announce(lines);
  return lines.length > 0;
}

match.addEventListener("pointerover", ({ target }) => target.matches("#frame-recap li") && mark(target));
match.addEventListener("pointerout", ({ target }) => target.matches("#frame-recap li") && mark());
