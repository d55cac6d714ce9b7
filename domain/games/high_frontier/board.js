// Keeps the stack or route in play in sight at a size that can be read, and remembers where each stack was heading.

const MARGIN = 70;
const EDGE_PIXELS = 30;
// The zoom, in map units per pixel, at which names can be read.
const READABLE = 1.6;
const PAN_MS = 400;
let framed;
let opener;

const byId = (id) => document.getElementById(id);

function look(map, target, isAtOnce) {
  const from = map.getAttribute("viewBox").split(" ").map(Number);
  const [start, mine] = [performance.now(), framed];
  const step = () => {
    const part = isAtOnce ? 1 : Math.min(1, (performance.now() - start) / PAN_MS);
    map.setAttribute("viewBox", from.map((value, index) => value + (target[index] - value) * part * (2 - part)).join(" "));
    if (part < 1) requestAnimationFrame(() => framed === mine && step());
  };
  step();
}

function inSight(map, x, y) {
  const point = new DOMPoint(x, y).matrixTransform(map.getScreenCTM());
  const { left, top, right, bottom } = map.getBoundingClientRect();
  return point.x > left + EDGE_PIXELS && point.x < right - EDGE_PIXELS && point.y > top + EDGE_PIXELS && point.y < bottom - EDGE_PIXELS;
}

function frame() {
  const map = byId("hf-map");
  if (!map) return;
  const { width, height } = map.getBoundingClientRect();
  const wanted = `${map.dataset.focus} ${width} ${height}`;
  if (!height || (framed?.map === map && framed.wanted === wanted)) return;
  const [left, top, right, bottom] = map.dataset.focus.split(" ").map(Number);
  const isNew = framed?.map !== map;
  framed = { map, wanted };
  if (!isNew && inSight(map, left, top) && inSight(map, right, bottom)) return;
  const [across, down] = [right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
  const scale = Math.max(READABLE, across / width, down / height);
  // Most journeys lead away from the Sun, so spare room goes on that side.
  const x = (left + right) / 2 + (width * scale - across) * 0.25;
  const leeway = Math.max(0, (map.dataset.height - height * scale) / 2);
  const y = map.dataset.height / 2 + Math.min(Math.max((top + bottom - map.dataset.height) / 2, -leeway), leeway);
  // The view box keeps the map's shape, and the element shows more on two sides.
  const shape = map.dataset.width / map.dataset.height;
  const span = scale * Math.min(width, height * shape);
  look(map, [x - span / 2, y - span / shape / 2, span, span / shape], isNew || matchMedia("(prefers-reduced-motion: reduce)").matches);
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

/** Only on a new drawing: pointing at the recap changes the marks too, and the board must not jump then. */
function showHeadlines() {
  for (const headline of document.querySelectorAll(".hf-headline")) headline.hidden = !headline.classList.contains("marked");
}

function refresh() {
  showHeadlines();
  offerLastDestination();
  frame();
}

/** The keyboard follows a card's details as they open, and goes back to the card when they close. */
function followSelection() {
  const detail = document.querySelector(".hf-detail.shown");
  if (detail) opener = document.querySelector("#hf-tray .selected, #hf-boost.selected");
  (detail ?? opener)?.focus({ preventScroll: true });
  if (!detail) opener = null;
}

document.addEventListener("selected", followSelection);
document.addEventListener("drawn", refresh);
// By then the page has noted the whole map, which is what Fit returns to.
addEventListener("load", refresh);
