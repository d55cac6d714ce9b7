// Keeps what matters in sight: which pane is open, the board's scale, and the part that the question is about.
import { lookAt } from "./panzoom.js";

const LEAST_SCALE = 0.62;
const IN_VIEW = "[data-in-view], .pointed";
const match = document.getElementById("match");
const isWide = matchMedia("(min-width: 900px)");
const byId = (id) => document.getElementById(id);
const panes = () => [...byId("frame-panes").children];
const missed = match.dataset.missed?.split(" ").map(Number);
const readKey = `turnstream-read:${match.dataset.id}`;

let wanted = byId("frame-panes").querySelector("[data-wanted]")?.id;
let chosen;
let question;
let isRecapWhole = false;
let linesRead = 0;
try {
  linesRead = Number(localStorage.getItem(readKey));
} catch {
  // Without storage, chat counts as unread again after a reload.
}

function open(pane) {
  for (const each of panes()) each.open = each === pane;
}

/** A pane that the question is about opens by itself, and gives way again afterwards. On a phone, any gives way to a new question. */
function choosePane(isNewQuestion) {
  const pointed = match.querySelector(".pointed");
  const now = pointed ? pointed.closest("#frame-panes > details") : byId("frame-panes").querySelector("[data-wanted]");
  const isTyping = document.activeElement.matches("#frame-panes :is(input, textarea)");
  if (now && !isTyping && (now.id !== wanted || (isNewQuestion && match.dataset.prompt))) open(now);
  else if (!now && byId(wanted)?.open) open(null);
  else if (!now && !isTyping && !isWide.matches && isNewQuestion && question && match.dataset.prompt) open(null);
  wanted = now?.id;
  if (isWide.matches && !panes().some((pane) => pane.open)) open(byId(chosen) ?? panes()[0]);
}

/** A board that does not fill the room by itself is scaled down to it, as far as it stays readable. */
function scale() {
  const sheet = byId("frame-sheet");
  if (!sheet || sheet.querySelector(":scope > .fills")) return;
  const ratio = byId("board").clientHeight / sheet.offsetHeight;
  const factor = ratio < 1 && ratio >= LEAST_SCALE && isWide.matches ? ratio : 1;
  sheet.style.scale = factor;
  byId("board").classList.toggle("scaled", factor < 1);
}

function bringIntoView() {
  const named = [...match.querySelectorAll(IN_VIEW)];
  for (const map of match.querySelectorAll("svg[data-panzoom]")) lookAt(map, named.filter((each) => map.contains(each)));
  const line = [...match.querySelectorAll(".recap-lines li:not(.later)")].at(-1) ?? match.querySelector(".recap-lines li");
  if (line) scrollWithin(line.closest(".recap-lines"), line);
  for (const box of match.querySelectorAll("#board, #frame-tray, [open] > .frame-pane")) {
    const first = named.find((each) => box.contains(each)) ?? [...box.querySelectorAll("[data-plays], [data-selects]")].find((each) => each.getClientRects().length);
    if (first && !first.closest("[data-panzoom]")) scrollWithin(box, first);
  }
}

/** Unlike scrollIntoView, it never moves the page itself. */
function scrollWithin(box, element) {
  for (let scroller = element.parentElement; box.contains(scroller); scroller = scroller.parentElement) {
    const [inner, outer] = [element, scroller].map((each) => each.getBoundingClientRect());
    const beyond = (start, end) => Math.min(inner[start] - outer[start], Math.max(0, inner[end] - outer[end]));
    if (/auto|scroll/.test(getComputedStyle(scroller).overflow)) scroller.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
  }
}

function countUnread() {
  const said = Number(match.querySelector("[data-said]")?.dataset.said ?? 0);
  if (byId("chat")?.open && said !== linesRead) {
    linesRead = said;
    try {
      localStorage.setItem(readKey, said);
    } catch {
      // As above.
    }
  }
  const tab = byId("chat")?.firstElementChild;
  if (said > linesRead) tab?.setAttribute("data-unread", said - linesRead);
  else tab?.removeAttribute("data-unread");
}

function markMissed() {
  for (const move of missed ? byId("history").querySelectorAll(".move") : []) {
    const version = Number(move.id.slice("move-".length));
    move.classList.toggle("missed", missed[0] < version && version <= missed[1]);
  }
}

function offerWholeRecap() {
  const lines = match.querySelector(".recap-lines");
  const more = byId("recap-more");
  if (!more) return;
  Object.assign(more, { ariaExpanded: String(isRecapWhole), textContent: isRecapWhole ? "Less" : "Read all" });
  const overflows = () => lines.scrollHeight > lines.clientHeight + 1;
  lines.classList.remove("packed", "summed");
  const isLong = overflows();
  more.hidden = !isLong && !isRecapWhole;
  // While others are moving, their latest lines are the news.
  const mustFit = Boolean(isLong && !isRecapWhole && (match.dataset.prompt || match.dataset.status === "finished"));
  lines.classList.toggle("packed", mustFit);
  if (mustFit && overflows()) {
    lines.classList.remove("packed");
    lines.classList.toggle("summed", Boolean(lines.querySelector(".recap-summary")));
  }
  if (lines.matches(".summed")) shareLines([...lines.querySelectorAll(".recap-summary > p")], overflows);
  lines.classList.toggle("cut", overflows() && !isRecapWhole);
}

/** Earlier deeds give way to news, and minor ones to headlines. The longest is cut a line at a time, so that no player is left out. */
function shareLines(summaries, overflows) {
  for (const each of summaries) Object.assign(each, { hidden: false }).style.removeProperty("--lines");
  const hasNews = (seat) => summaries.some((each) => each.dataset.of === seat && !each.matches(".earlier"));
  if (overflows()) for (const each of summaries) each.hidden = each.matches(".earlier") && hasNews(each.dataset.of);
  const linesOf = (each) => Math.round(each.clientHeight / parseFloat(getComputedStyle(each).lineHeight));
  for (const group of [summaries.filter((each) => each.matches(".minor")), summaries]) {
    for (let most = Math.max(...group.map(linesOf)); most > 1 && overflows(); most -= 1) {
      for (const each of group) if (linesOf(each) >= most && overflows()) each.style.setProperty("--lines", most - 1);
    }
  }
}

async function loadRules() {
  const book = byId("frame-rulebook");
  if (!byId("frame-rules")?.open || book.childElementCount) return;
  const response = await fetch(book.dataset.from).catch(() => null);
  if (response?.ok) book.innerHTML = await response.text();
}

export function arrange() {
  const asked = `${match.dataset.prompt} ${match.dataset.looking}`;
  const shown = [...match.querySelectorAll(IN_VIEW)].map((each) => each.id).join();
  choosePane(asked !== question?.asked);
  scale();
  if (asked !== question?.asked || shown !== question.shown) bringIntoView();
  // On a phone it covers the board, which a new question needs.
  if (match.dataset.prompt && asked !== question?.asked) isRecapWhole = false;
  question = { asked, shown };
  countUnread();
  markMissed();
  offerWholeRecap();
}

match.addEventListener("click", (event) => {
  const pane = event.target.closest("#frame-panes > details > summary")?.parentElement;
  if (pane) {
    event.preventDefault();
    open(pane.open && !isWide.matches ? null : pane);
    chosen = pane.id;
    isRecapWhole = false;
    offerWholeRecap();
    countUnread();
    loadRules();
  }
  if (event.target.id === "frame-close") open(null);
  if (event.target.closest("#recap-more, .recap-lines.summed")) {
    isRecapWhole = !isRecapWhole;
    offerWholeRecap();
    const lines = match.querySelector(".recap-lines");
    // Its column is reversed, so 0 is its foot.
    lines.scrollTop = isRecapWhole ? -lines.scrollHeight : 0;
  }
});
addEventListener("resize", arrange);
