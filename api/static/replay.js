// The replay: slider, arrow keys and autoplay.
import { address, matchElement, redraw, showConnected } from "./match_page.js";

const STEP_MS = 900;
const control = (id) => document.getElementById(id);

let playing = null;

async function go(version) {
  if (!version) return setPlaying(false);
  address.searchParams.set("at", version);
  showConnected(await redraw());
}

function setPlaying(on) {
  clearInterval(playing);
  playing = on ? setInterval(() => matchElement.ariaBusy === "true" || go(control("next").dataset.at), STEP_MS) : null;
  showControls();
}

function showControls() {
  Object.assign(control("autoplay"), { textContent: playing ? "Pause" : "Play", ariaPressed: String(Boolean(playing)) });
  if (!control("slider").matches(":active")) control("slider").value = matchElement.dataset.version;
}

matchElement.addEventListener("drawn", () => {
  history.replaceState(null, "", address);
  showControls();
});

matchElement.addEventListener("input", ({ target }) => target.id === "slider" && go(target.value));

matchElement.addEventListener("click", (event) => {
  if (event.target.id === "autoplay") setPlaying(!playing);
  if (event.target.dataset.at) {
    event.preventDefault();
    go(event.target.dataset.at);
  }
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: "previous", ArrowRight: "next" }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  go(control(step).dataset.at);
});
