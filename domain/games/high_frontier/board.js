// Keeps the stack or route in play within sight, and remembers where each stack was heading.

const MARGIN = 130;
// The zoom, in map units per pixel, at which names can be read.
const READABLE = 1.6;
let framed;
let asked;

const byId = (id) => document.getElementById(id);

function look(map, x, y, width) {
  const box = map.viewBox.baseVal;
  const height = (width * box.height) / box.width;
  map.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
}

function inSight(map, x, y) {
  const point = new DOMPoint(x, y).matrixTransform(map.getScreenCTM());
  const { left, top, right, bottom } = map.getBoundingClientRect();
  return point.x > left + 30 && point.x < right - 30 && point.y > top + 30 && point.y < bottom - 30;
}

function frame() {
  const map = byId("hf-map");
  if (!map || (framed?.map === map && framed.focus === map.dataset.focus)) return;
  const [left, top, right, bottom] = map.dataset.focus.split(" ").map(Number);
  const needed = framed?.map !== map || !inSight(map, left, top) || !inSight(map, right, bottom);
  framed = { map, focus: map.dataset.focus };
  if (!needed) return;
  const { width, height } = map.getBoundingClientRect();
  const span = Math.max(width * READABLE, right - left + 2 * MARGIN, ((bottom - top + 2 * MARGIN) * width) / height);
  // Most journeys lead away from the Sun, so spare room goes on that side.
  const spare = span - (right - left + 2 * MARGIN);
  const leeway = Math.max(0, (map.dataset.height - (span * height) / width) / 2);
  const offCentre = Math.min(Math.max((top + bottom - map.dataset.height) / 2, -leeway), leeway);
  look(map, (left + right) / 2 + spare * 0.35, map.dataset.height / 2 + offCentre, span);
}

function offerLastDestination() {
  const { stack, place, to } = byId("hf-navigator")?.dataset ?? {};
  if (!stack) return;
  const key = `${location.pathname} ${byId("match").dataset.seat} ${stack}`;
  if (to) sessionStorage.setItem(key, to);
  const last = sessionStorage.getItem(key);
  const [button, title] = [byId("hf-resume"), byId(`hf-at-${last}`)?.dataset.name];
  if (last === place) sessionStorage.removeItem(key);
  else if (button && title) {
    button.dataset.picks = JSON.stringify({ to: last });
    Object.assign(button, { hidden: false, textContent: `Go on to ${title}` });
  }
}

/** A flight is started below the map, and the question that interrupts it appears above. */
function showQuestion() {
  const question = document.querySelector(".hf-question:has([data-plays])");
  if (question && question.id !== asked) question.scrollIntoView({ block: "center" });
  asked = question?.id;
}

function refresh() {
  showQuestion();
  frame();
  offerLastDestination();
}

document.addEventListener("click", ({ target }) => {
  const x = target.closest("[data-look]")?.dataset.look;
  const map = byId("hf-map");
  if (!x) return;
  const span = map.clientWidth * READABLE;
  look(map, Math.min(Math.max(x, span / 2), map.dataset.width - span / 2), map.dataset.height / 2, span);
});
document.addEventListener("drawn", refresh);
// By then the page has noted the whole map, which is what Fit returns to.
addEventListener("load", refresh);
