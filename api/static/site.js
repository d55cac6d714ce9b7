// Small comforts on every page. Each page also works without them.

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const COUNT_MS = 20000;
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

function describe(moment, style) {
  if (style === "exact") return moment.toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  const seconds = (moment - Date.now()) / 1000;
  if (style === "clock") return timeLeft(Math.max(0, Math.ceil(seconds)));
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size * (size > 60 ? 1.5 : 1)) ?? [];
  return unit ? relative.format(Math.round(seconds / size), unit) : "just now";
}

function timeLeft(seconds) {
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days || hours) return days ? `${days}d ${hours}h` : `${hours}h ${minutes}m`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

export function showTimes() {
  for (const time of document.querySelectorAll("time[data-style]")) {
    const text = describe(new Date(time.dateTime), time.dataset.style);
    if (time.textContent !== text) time.textContent = text;
  }
}

function randomHex() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // Browsers offer the clipboard only over HTTPS or on localhost, and a classroom's server may be neither.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
}

document.addEventListener("submit", ({ target: form }) => {
  if (form.elements.entropy) form.elements.entropy.value ||= randomHex();
}, true);

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
});

// A form that the Back button brings back must make a new match, and not repeat the last.
addEventListener("pageshow", () => {
  for (const field of document.querySelectorAll("input[name=nonce]")) field.value = randomHex();
});

// A private link must not stay behind Back, where the next person at this computer would find it.
const addressShown = document.querySelector("[data-address-shown]")?.dataset.addressShown;
if (addressShown) history.replaceState(null, "", addressShown);

const PLAYER_KEY = "turnstream-player";
/** For whom this page was drawn: empty for a visitor, and undefined on a page that does not say. */
const player = document.querySelector("nav[data-player]")?.dataset.player;

/** Empties the page at once, since the server may be out of reach, and then asks for it as whoever is here now. */
function leaveUnlessFor(current) {
  if (!player || current === player) return;
  document.body.replaceChildren();
  document.title = "Turnstream";
  location.replace(location.pathname + location.search);
}

// Each page that loads notes its player, so that other tabs, and pages kept for Back, learn of a sign-out.
try {
  if (player !== undefined) localStorage.setItem(PLAYER_KEY, player);
  const check = () => leaveUnlessFor(localStorage.getItem(PLAYER_KEY) ?? player);
  for (const type of ["storage", "pageshow", "visibilitychange"]) addEventListener(type, check);
} catch {
  // With storage off, the next count of waiting matches tells the page.
}

const counter = document.getElementById("waiting-count");
const plainTitle = document.title;
const match = document.querySelector("#match[data-live]");
let elsewhere = null;

/** How many matches wait for this player: in the header, and in the tab's title. */
function showCount() {
  const count = elsewhere === null ? Number(counter.textContent) : elsewhere + Boolean(match?.hasAttribute("data-asked"));
  Object.assign(counter, { textContent: count, hidden: !count });
  document.title = count ? `(${count}) ${plainTitle}` : plainTitle;
  if (elsewhere !== null) document.getElementById("next-match")?.toggleAttribute("hidden", !elsewhere);
}

/** `count` leaves out the match that this page shows, since the lists are a moment behind it. */
export function showWaitingElsewhere(count) {
  elsewhere = count;
  if (counter) showCount();
}

async function refreshCount() {
  // A match's page is told by its live stream, which it gives up while it is hidden.
  if (match && !document.hidden) return;
  const response = await fetch(counter.dataset.from);
  if (!response.ok) return;
  const { count, player: current } = await response.json();
  leaveUnlessFor(current);
  showWaitingElsewhere((count ?? 0) - Boolean(match?.hasAttribute("data-asked")));
}

if (counter) {
  const refresh = () => refreshCount().catch(() => {});
  showCount();
  document.addEventListener("drawn", showCount);
  setTimeout(refresh, 700);
  setInterval(refresh, COUNT_MS);
}

showTimes();
setInterval(showTimes, 1000);
