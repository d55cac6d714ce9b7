// Motion only: ships fly to their new squares, and new dice and cards land. The board works without it.
(() => {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;

  const FLIGHT_MS = 700;
  const LANDING_MS = 300;
  const LANDING = { opacity: [0, 1], scale: [0.7, 1], rotate: ["-8deg", "0deg"] };
  const flights = new Map();
  let landedAt = null;

  // An update may redraw the board in mid-motion, so each motion carries on from the time that it began.
  function play(element, frames, duration, began) {
    element.getAnimations().forEach((animation) => animation.cancel());
    const elapsed = performance.now() - began;
    if (elapsed >= duration) return;
    element.animate(frames, { duration, easing: "ease-out" }).currentTime = elapsed;
  }

  const pose = ({ angle, radius }) => ({ transform: `rotate(${-angle}deg) translate(0, ${-radius}px)` });

  function fly(token) {
    const to = { angle: Number(token.dataset.angle), radius: Number(token.dataset.radius) };
    let flight = flights.get(token.dataset.ship) ?? { from: to, to, began: -Infinity };
    if (flight.to.angle !== to.angle || flight.to.radius !== to.radius) {
      // Counterclockwise, but for the small step back that a ship takes to make room or to change orbit.
      const sweep = ((to.angle - flight.to.angle + 740) % 360) - 20;
      flight = { from: { angle: to.angle - sweep, radius: flight.to.radius }, to, began: performance.now() };
    }
    flights.set(token.dataset.ship, flight);
    play(token, [pose(flight.from), pose(flight.to)], FLIGHT_MS, flight.began);
  }

  function update() {
    const board = document.querySelector(".game-black-hole-explorer .explorer");
    if (!board) return;
    const tokens = [...board.querySelectorAll("[data-ship]")];
    for (const ship of flights.keys()) {
      if (!tokens.some((token) => token.dataset.ship === ship)) flights.delete(ship);
    }
    tokens.forEach(fly);

    const onTable = new Map();
    for (const piece of board.querySelectorAll("[data-lands]")) {
      const began = landedAt ? (landedAt.get(piece.dataset.lands) ?? performance.now()) : -Infinity;
      onTable.set(piece.dataset.lands, began);
      play(piece, LANDING, LANDING_MS, began);
    }
    landedAt = onTable;
  }

  document.addEventListener("drawn", update);
  update();
})();
