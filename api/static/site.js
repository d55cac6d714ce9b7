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

const counter = document.getElementById("waiting-count");
const plainTitle = document.title;

/** How many matches wait for this player: in the header, and in the tab's title. */
function showCount(count) {
  Object.assign(counter, { textContent: count, hidden: !count });
  document.title = count ? `(${count}) ${plainTitle}` : plainTitle;
}

async function refreshCount() {
  const next = () => document.getElementById("next-match");
  const { count, has_next: hasNext } = await (await fetch(counter.dataset.from + (next()?.search ?? ""))).json();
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
