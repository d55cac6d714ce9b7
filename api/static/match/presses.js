// Safe hands: a double click is one press, and a finger sees a move before it is made.
import { CONTROLS, byId, controlAt, matchElement } from "./match_page.js";
import { lookAt, showWhole } from "./panzoom.js";

const DOUBLE_CLICK_MS = 450;
const FINGER_PIXELS = 40;
const NEAR_PIXELS = 22;

const shield = Object.assign(document.createElement("div"), { className: "shield" });
let shieldTimer;
let isTouch = false;
let previewed = null;
let zoomedMap = null;

/** For a moment, a second click on the same spot lands on nothing, whatever has been drawn there since. */
export function guardAgainstDoubleClick({ detail, clientX, clientY }) {
  if (!detail) return;
  Object.assign(shield.style, { left: `${clientX}px`, top: `${clientY}px` });
  document.body.append(shield);
  clearTimeout(shieldTimer);
  shieldTimer = setTimeout(() => shield.remove(), DOUBLE_CLICK_MS);
}

function labelOf(control) {
  const listed = [...matchElement.querySelectorAll("#actions [value]")].find((each) => each.value === control.dataset.plays);
  return listed?.textContent ?? control.ariaLabel ?? control.textContent;
}

function showPreview() {
  const matching = [...matchElement.querySelectorAll("[data-plays]")].filter((each) => each.dataset.plays === previewed?.plays);
  if (!matching.length || previewed.prompt !== matchElement.dataset.prompt) previewed = null;
  for (const each of matchElement.querySelectorAll(".previewed")) each.classList.remove("previewed");
  for (const each of previewed ? matching : []) each.classList.add("previewed");
  byId("frame-preview").hidden = !previewed;
  if (previewed) byId("frame-preview").style.setProperty("--bar-top", `${byId("prompt").getBoundingClientRect().top}px`);
}

function endPreview() {
  previewed = null;
  showPreview();
}

/** Calls `play` now or, for a finger on the board, once the player has seen the move and said yes. */
export function playWhenSure(event, control, play) {
  const saysWhatItDoes = control.dataset.confirm || control.closest("#prompt") || (control.localName === "button" && !control.childElementCount);
  const isSecondTap = previewed?.plays === control.dataset.plays;
  guardAgainstDoubleClick(event);
  if (!isTouch || saysWhatItDoes || isSecondTap) {
    endPreview();
    return play();
  }
  previewed = { plays: control.dataset.plays, prompt: matchElement.dataset.prompt, play };
  byId("preview-text").textContent = labelOf(control);
  showPreview();
}

function nearestControl({ target, clientX: x, clientY: y }) {
  const distance = ({ left, right, top, bottom }) => Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
  const boxes = [...(target.closest("#board svg")?.querySelectorAll(CONTROLS) ?? [])].map((control) => [control, control.getBoundingClientRect()]);
  const small = boxes.filter(([, box]) => box.width && Math.min(box.width, box.height) < FINGER_PIXELS && distance(box) < NEAR_PIXELS);
  return small.sort(([, one], [, other]) => distance(one) - distance(other))[0]?.[0];
}

addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"), true);
addEventListener("keydown", () => (isTouch = false), true);

// A first click that only changes the view, such as a pick, may bring a move under the pointer.
matchElement.addEventListener("click", (event) => {
  if (event.detail < 2 || !(controlAt(event)?.dataset.plays || event.target.closest("button")?.form)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

matchElement.addEventListener("click", (event) => {
  if (!isTouch || controlAt(event)?.dataset.plays) return;
  endPreview();
  if (!controlAt(event)) nearestControl(event)?.dispatchEvent(new MouseEvent("click", event));
});

// The map comes closer until a selected piece's targets are a finger's size, and goes back afterwards.
function zoomToSelection() {
  const map = matchElement.querySelector("svg[data-panzoom] .selected")?.closest("svg[data-panzoom]");
  if (zoomedMap && !map) showWhole(zoomedMap);
  zoomedMap = isTouch || zoomedMap ? map : null;
  if (zoomedMap) lookAt(map, [...map.querySelectorAll(".selected, .shown[data-plays], .shown [data-plays]")], FINGER_PIXELS);
}

matchElement.addEventListener("selected", zoomToSelection);
matchElement.addEventListener("drawn", () => {
  showPreview();
  if (zoomedMap && !zoomedMap.querySelector(".selected")) zoomToSelection();
});

for (const id of ["confirm", "frame-skip"]) byId(id).addEventListener("click", guardAgainstDoubleClick);

byId("frame-preview").addEventListener("click", (event) => {
  const { play } = previewed ?? {};
  if (!event.target.value) return;
  guardAgainstDoubleClick(event);
  endPreview();
  if (event.target.value === "yes") play?.();
});
