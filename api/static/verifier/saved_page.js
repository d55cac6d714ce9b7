// The saved page's check: of a file, with pasted receipts and the key that the page was saved with.
import { fromText } from "./receipts.js";
import { check, clear } from "./result.js";

const form = document.getElementById("check");
const server = { name: `the server at ${form.dataset.server}`, key: form.dataset.key };

function prepare() {
  const { receipts, strays } = fromText(document.getElementById("check-receipts").value);
  if (strays.length) throw new Error(`“${strays[0].slice(0, 80)}” is not a receipt. A receipt is 10 to 64 digits and letters from a to f.`);
  return { file: document.getElementById("check-file").files[0], server, receiptsFor: () => receipts };
}

form.addEventListener("input", clear);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  check(prepare);
});
