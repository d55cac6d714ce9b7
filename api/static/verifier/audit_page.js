// The audit page's check: of the match as the server gives it, or of a saved file, with the receipts that this browser kept.
import { keptReceipts } from "../kept_receipts.js";
import { asText } from "./receipts.js";
import { check } from "./result.js";

const { match, export: exportUrl, keyFrom } = document.getElementById("check").dataset;
const fileField = document.getElementById("check-file");

async function thisServer() {
  const answer = await fetch(keyFrom).then((response) => response.json()).catch(() => ({}));
  return { name: "this server", key: answer.key ?? null };
}

async function download() {
  const file = await fetch(exportUrl).then((response) => (response.ok ? response.blob() : null)).catch(() => null);
  if (!file) throw new Error("The server did not send the match. Try again.");
  return file;
}

document.getElementById("check-match").addEventListener("click", () => {
  fileField.value = "";
  // Read before the download, so that a move in another tab cannot leave a receipt that is newer than the file.
  const receipts = keptReceipts(match);
  check(async () => ({ file: await download(), server: await thisServer(), pageMatch: match, receiptsFor: () => receipts, isLatest: true }));
});

fileField.addEventListener("change", () => {
  const [file] = fileField.files;
  if (file) check(async () => ({ file, server: await thisServer(), pageMatch: match, receiptsFor: keptReceipts }));
});
// Or choosing the same file again would do nothing.
fileField.addEventListener("click", () => (fileField.value = ""));

const kept = keptReceipts(match);
document.querySelector("#kept summary").textContent = `This browser keeps ${kept.length} ${kept.length === 1 ? "receipt" : "receipts"} of your moves`;
document.getElementById("kept-text").value = asText(kept);
document.getElementById("kept").hidden = !kept.length;
document.getElementById("check-controls").hidden = false;
