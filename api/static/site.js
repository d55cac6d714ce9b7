// Small comforts on every page. Each page also works without them.

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const COUNT_MS = 20000;
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

function describe(moment, style) {
  if (style === "exact") return moment.toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  const seconds = (moment - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size * (size > 60 ? 1.5 : 1)) ?? [];
  if (unit) return relative.format(Math.round(seconds / size), unit);
  return style === "deadline" && seconds > 0 ? `in ${Math.ceil(seconds)} s` : "just now";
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

/** How many matches wait for this player: in the header, and in the tab's title. */
function showCount(count) {
  Object.assign(counter, { textContent: count, hidden: !count });
  document.title = count ? `(${count}) ${plainTitle}` : plainTitle;
}

async function refreshCount() {
  const next = () => document.getElementById("next-match");
  const response = await fetch(counter.dataset.from + (next()?.search ?? ""));
  if (!response.ok) return;
  const { count, has_next: hasNext, player: current } = await response.json();
  leaveUnlessFor(current);
  showCount(count ?? 0);
  next()?.toggleAttribute("hidden", !hasNext);
}

if (counter) {
  let soon;
  const refresh = () => refreshCount().catch(() => {});
  showCount(Number(counter.textContent));
  setInterval(refresh, COUNT_MS);
  // The list of matches follows the log, a moment behind it.
  for (const type of ["drawn", "DOMContentLoaded"]) {
    document.addEventListener(type, () => {
      clearTimeout(soon);
      soon = setTimeout(refresh, 700);
    });
  }
}

showTimes();
setInterval(showTimes, 1000);
