// Runs a check and shows its result. Whatever came from a file goes into the page as text.
import { findings } from "./findings.js";
import { verify } from "./verify.js";

const MOST_NAMES = 12;
const LONGEST_NAME = 80;

const box = document.getElementById("check-result");
const progress = document.getElementById("check-progress");
let running = new AbortController();

/**
 * Ends the check before, if it still runs.
 *
 * `prepare` resolves to { file, server } and the options of `verify`. It may add `pageMatch`, the match that is expected.
 */
export async function check(prepare) {
  const { signal } = start();
  const onProgress = (value, max) => {
    signal.throwIfAborted();
    if (value % 100 === 0) Object.assign(progress, { max, value });
  };
  try {
    const { file, server, pageMatch, ...options } = await prepare();
    const report = await verify(file, { ...options, onProgress });
    if (!signal.aborted) show(...shown(report, server, pageMatch));
  } catch (error) {
    if (!signal.aborted) show(banner({ tone: "bad", title: "Nothing was checked.", detail: error.message }));
  }
}

/** Takes away a result that no longer belongs to what the page's fields hold. */
export function clear() {
  running.abort();
  show();
}

function start() {
  clear();
  progress.removeAttribute("value");
  progress.hidden = false;
  return (running = new AbortController());
}

function show(...parts) {
  progress.hidden = true;
  box.replaceChildren(...parts.filter(Boolean));
}

function shown(report, server, pageMatch) {
  const found = findings(report, server);
  const isOther = pageMatch && report.match !== undefined && report.match !== pageMatch;
  return [
    isOther && banner({ tone: "bad", title: "This file is of another match than this page's.", detail: "What follows is about the file." }),
    banner(found),
    report.match !== undefined && subject(report),
    found.proved && element("div", "check-lists", list("Proved", "proved", found.proved), list("Not proved", "unproved", found.unproved)),
  ];
}

const banner = ({ tone, title, detail }) => element("p", `banner ${tone}`, element("strong", "", title), detail ? ` ${detail}` : "");

function subject({ match, names = [] }) {
  const quoted = (text) => element("bdi", "quoted", text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}…` : text);
  const players = names.slice(0, MOST_NAMES).flatMap((name, index) => [index ? ", " : ", played by ", quoted(name)]);
  return element("p", "muted check-subject", "Match ", quoted(match), ...players, ".");
}

function list(heading, className, sentences) {
  const withCode = (sentence) => sentence.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
  const items = sentences.map((sentence) => element("li", "", ...withCode(sentence)));
  return element("div", `stack ${className}`, element("p", "check-heading", heading), element("ul", "", ...items));
}

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}
