// Keeps the stack or route in play in sight at a size that can be read, and remembers where each stack was heading.

const MARGIN = 70;
const EDGE_PIXELS = 30;
// The zoom, in map units per pixel, at which names can be read.
const READABLE = 1.6;
// And that at which a site can still be pressed.
const FURTHEST = 2.2;
const PAN_MS = 400;
let framed;
let opener;
// The rivals' flights that the player has chosen to look away from.
let seenTrails;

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
  const buttons = byId("hf-map-zoom")?.getBoundingClientRect();
  if (buttons && point.x > buttons.left - EDGE_PIXELS && point.y > buttons.top - EDGE_PIXELS) return false;
  return point.x > left + EDGE_PIXELS && point.x < right - EDGE_PIXELS && point.y > top + EDGE_PIXELS && point.y < bottom - EDGE_PIXELS;
}

function centreOf(place) {
  const { e, f } = place.transform.baseVal.getItem(0).matrix;
  return [e, f];
}

function boxAround(points) {
  return [Math.min, Math.max].flatMap((end) => [0, 1].map((axis) => end(...points.map((point) => point[axis]))));
}

/** Draws the flights that the recap tells of, and returns the points of the latest. */
function drawTrails(map) {
  const lines = [...document.querySelectorAll("#frame-recap li[data-about]:not(.later)")].map((line) => line.dataset.about.split(" "));
  let latest = { at: -1, points: [] };
  for (const trail of map.querySelectorAll("[data-trail]")) {
    const tells = (keys) => keys.includes(trail.dataset.trail);
    const points = lines.filter(tells).flat().map((key) => byId(`hf-at-${key}`)).filter(Boolean).map(centreOf);
    trail.setAttribute("points", points.join(" "));
    const at = lines.findLastIndex(tells);
    if (at > latest.at) latest = { at, points };
  }
  return latest.points;
}

/** The route or stack in play, with what the guide points at. A rival's flight or new site joins it, or takes its place if both do not fit. */
function boxToShow(map, width, height) {
  const [left, top, right, bottom] = map.dataset.focus.split(" ").map(Number);
  const own = [[left, top], [right, bottom], ...[...map.querySelectorAll(".pointed")].map(centreOf)];
  const sites = [...document.querySelectorAll("[id^=hf-news-]:not([hidden])")].map(({ id }) => byId(id.replace("-news-", "-at-")));
  const trail = [...drawTrails(map), ...sites.filter(Boolean).map(centreOf)];
  const isNews = trail.length > 0 && String(trail) !== seenTrails && !document.querySelector(".hf.planning");
  const both = boxAround([...own, ...trail]);
  const fits = both[2] - both[0] + 2 * MARGIN <= width * FURTHEST && both[3] - both[1] + 2 * MARGIN <= height * FURTHEST;
  const back = byId("hf-back");
  if (back) Object.assign(back, { hidden: !isNews || fits, onclick: () => ((seenTrails = String(trail)), frame()) });
  return !isNews ? boxAround(own) : fits ? both : boxAround(trail);
}

function frame() {
  const map = byId("hf-map");
  if (!map) return;
  const { width, height } = map.getBoundingClientRect();
  const box = boxToShow(map, width, height);
  const wanted = `${box} ${width} ${height}`;
  if (!height || (framed?.map === map && framed.wanted === wanted)) return;
  const [left, top, right, bottom] = box;
  const isNew = framed?.map !== map;
  framed = { map, wanted };
  if (!isNew && inSight(map, left, top) && inSight(map, right, bottom)) return;
  const [across, down] = [right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
  const scale = Math.max(READABLE, across / width, down / height);
  // Most journeys lead away from the Sun, so spare room goes on that side.
  const x = (left + right) / 2 + (width * scale - across) * 0.25;
  const leeway = Math.max(0, (map.dataset.height + MARGIN - height * scale) / 2);
  const y = map.dataset.height / 2 + Math.min(Math.max((top + bottom - map.dataset.height) / 2, -leeway), leeway);
  // The view box keeps the map's shape, and the element shows more on two sides.
  const shape = map.dataset.width / map.dataset.height;
  const span = scale * Math.min(width, height * shape);
  look(map, [x - span / 2, y - span / shape / 2, span, span / shape], isNew || matchMedia("(prefers-reduced-motion: reduce)").matches);
}

const destinationKey = () => `${location.pathname} ${byId("match").dataset.seat} ${byId("hf-navigator").dataset.stack}`;

function offerLastDestination() {
  const { stack, place, to } = byId("hf-navigator")?.dataset ?? {};
  if (!stack) return;
  const key = destinationKey();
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

document.addEventListener("click", ({ target }) => target.closest("#hf-no-route") && sessionStorage.removeItem(destinationKey()), true);
document.addEventListener("selected", followSelection);
document.addEventListener("drawn", refresh);
// By then the page has noted the whole map, which is what Fit returns to.
addEventListener("load", refresh);
