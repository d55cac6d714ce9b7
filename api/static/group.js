// Keeps a group's tables up to date.
import { morph } from "./morph.js";
import { showTimes } from "./site.js";

const EVERY_MS = 3000;

async function refresh() {
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (response?.ok) {
    morph(document.getElementById("tables"), new DOMParser().parseFromString(await response.text(), "text/html").getElementById("tables"));
    showTimes();
  }
  setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
