// Pan and zoom for an <svg data-panzoom>: drag, Ctrl and wheel, pinch and buttons. It leaves scrolling to the page.

const DRAG_PIXELS = 6;
const MOST_ZOOM = 12;
const WHEEL_NOTCH_PIXELS = 100;
const MARGIN_PIXELS = 16;
const LEAST_ZOOM_STEP = 1.15;
const homes = new WeakMap();

function place(svg, x, y, width) {
  const home = homes.get(svg);
  const height = (width * home.height) / home.width;
  const keepInSight = (value, start, span, size) => Math.min(Math.max(value, start - size / 2), start + span - size / 2);
  const left = keepInSight(x, home.x, home.width, width);
  svg.setAttribute("viewBox", `${left} ${keepInSight(y, home.y, home.height, height)} ${width} ${height}`);
  noteZoom(svg);
}

function noteZoom(svg) {
  document.getElementById(`${svg.id}-zoom`)?.classList.toggle("zoomed", svg.viewBox.baseVal.width < homes.get(svg).width * 0.99);
}

function zoom(svg, factor, around) {
  const { x, y, width, height } = svg.viewBox.baseVal;
  const full = homes.get(svg).width;
  const scale = Math.min(Math.max(width / factor, full / MOST_ZOOM), full) / width;
  const fixed = around ? new DOMPoint(around.x, around.y).matrixTransform(svg.getScreenCTM().inverse()) : { x: x + width / 2, y: y + height / 2 };
  place(svg, fixed.x - (fixed.x - x) * scale, fixed.y - (fixed.y - y) * scale, width * scale);
}

function pan(svg, right, down) {
  const { x, y, width } = svg.viewBox.baseVal;
  const pixels = svg.getScreenCTM().a;
  place(svg, x - right / pixels, y - down / pixels, width);
}

/** Pans, and zooms if need be, so that these elements are all in sight and the smallest is so many pixels wide. */
export function lookAt(svg, elements, pixels = 0) {
  const boxes = elements.map((element) => element.getBoundingClientRect()).filter((box) => box.width);
  const frame = svg.getBoundingClientRect();
  if (!boxes.length || !frame.width) return;
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])) - MARGIN_PIXELS);
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])) + MARGIN_PIXELS);
  const smallest = Math.min(...boxes.map((box) => Math.max(box.width, box.height)));
  const factor = Math.min(Math.max(1, pixels / smallest), frame.width / (right - left), frame.height / (bottom - top));
  const isInSight = boxes.every((box) => box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom);
  if (isInSight && factor < LEAST_ZOOM_STEP) return;
  pan(svg, frame.x + (frame.width - left - right) / 2, frame.y + (frame.height - top - bottom) / 2);
  zoom(svg, factor);
}

export function showWhole(svg) {
  const home = homes.get(svg);
  place(svg, home.x, home.y, home.width);
}

function listen(svg) {
  const pointers = new Map();
  let travelled = 0;
  svg.addEventListener("pointerdown", ({ pointerId, x, y, button }) => {
    if (button !== 0) return;
    pointers.set(pointerId, { x, y });
    travelled = 0;
  });
  svg.addEventListener("pointermove", ({ pointerId, x, y }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    pointers.set(pointerId, { x, y });
    travelled += Math.hypot(x - last.x, y - last.y);
    if (travelled < DRAG_PIXELS) return;
    svg.setPointerCapture(pointerId);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) zoom(svg, Math.hypot(x - other.x, y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1), other);
    else pan(svg, x - last.x, y - last.y);
  });
  for (const type of ["pointerup", "pointercancel", "pointerleave"]) svg.addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
  // The click that ends a drag plays nothing. One from the keyboard has no detail, and always counts.
  svg.addEventListener("click", (event) => event.detail && travelled >= DRAG_PIXELS && event.stopPropagation(), true);
  svg.addEventListener("wheel", (event) => {
    // A pinch on a trackpad comes as a wheel with Ctrl.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    // A trackpad sends many small steps for one notch of a wheel.
    const notches = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / WHEEL_NOTCH_PIXELS : event.deltaY;
    zoom(svg, Math.exp(-0.2 * Math.min(Math.max(notches, -1), 1)), event);
  }, { passive: false });
  // The keyboard can reach a piece that is out of sight.
  svg.addEventListener("focusin", ({ target }) => {
    const [piece, frame] = [target, svg].map((element) => element.getBoundingClientRect());
    const outside = piece.right < frame.left || piece.left > frame.right || piece.bottom < frame.top || piece.top > frame.bottom;
    if (outside) pan(svg, frame.x + frame.width / 2 - piece.x, frame.y + frame.height / 2 - piece.y);
  });
}

function buttonsFor(svg) {
  const bar = Object.assign(document.createElement("div"), { className: "zoom-buttons", id: `${svg.id}-zoom` });
  const buttons = [
    ["+", "Zoom in", () => zoom(svg, 1.5)],
    ["−", "Zoom out", () => zoom(svg, 1 / 1.5)],
    ["Fit", "Fit the whole map", () => showWhole(svg)],
  ];
  for (const [textContent, ariaLabel, onclick] of buttons) {
    bar.append(Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent, ariaLabel, onclick }));
  }
  return bar;
}

export function enablePanZoom() {
  for (const svg of document.querySelectorAll("svg[data-panzoom]")) {
    if (!homes.has(svg)) {
      const { x, y, width, height } = svg.viewBox.baseVal;
      homes.set(svg, { x, y, width, height });
      listen(svg);
    }
    if (!document.getElementById(`${svg.id}-zoom`)) svg.after(buttonsFor(svg));
    noteZoom(svg);
    // One finger pans the map only where it has nothing else to scroll.
    const canScroll = [document.documentElement, svg.closest("#board, .frame-pane")].some((box) => box?.scrollHeight > box?.clientHeight + 1);
    svg.classList.toggle("holds-touch", !canScroll);
  }
}
