// Keeps a group's tables up to date. The server holds each request until one of them changes.
import { morph } from "./morph.js";
import { showTimes } from "./site.js";

// A busy class moves many times a second, and each answer draws every table.
const PAUSE_MS = 400;
const RETRY_MS = 3000;

const tables = document.getElementById("tables");

async function refresh() {
  if (document.hidden) return PAUSE_MS;
  const response = await fetch(`${location.pathname}?after=${tables.dataset.stamp}`);
  if (!response.ok) return RETRY_MS;
  morph(tables, new DOMParser().parseFromString(await response.text(), "text/html").getElementById("tables"));
  showTimes();
  return PAUSE_MS;
}

async function follow() {
  setTimeout(follow, await refresh().catch(() => RETRY_MS));
}

follow();
