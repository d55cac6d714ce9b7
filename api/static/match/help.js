// Help in place: a card, an icon or a space explains itself when it is pointed at, focused or tapped.
import { byId, matchElement } from "./match_page.js";

const HOVER_MS = 300;
const DOCKED_MS = 8000;
const GAP_PIXELS = 8;
const tip = byId("frame-help");
const question = () => `${matchElement.dataset.seat} ${matchElement.dataset.prompt}`;
let explained = null;
let shownFor;
let timer;

function hide() {
  clearTimeout(timer);
  explained?.removeAttribute("aria-describedby");
  explained = null;
  tip.hidden = true;
}

/** A browser shows a title by itself under a mouse, but not under a finger. */
function helpOf(target, withTitles) {
  for (let element = target; element?.closest(".board, #seats"); element = element.parentElement) {
    const text = element.dataset.help ?? (withTitles && (element.getAttribute("title") ?? element.querySelector(":scope > title")?.textContent));
    if (text) return { element, text };
  }
  return null;
}

function show({ element, text }, isTouch) {
  explained = element;
  shownFor = question();
  element.setAttribute("aria-describedby", tip.id);
  Object.assign(tip, { textContent: text, hidden: false, className: isTouch ? "docked" : "" });
  // For a finger it lies over the recap, so that it covers nothing that may be tapped next.
  const box = (isTouch ? byId("frame-recap") : element).getBoundingClientRect();
  Object.assign(tip.style, { left: "0", width: isTouch ? `${box.width}px` : "", minHeight: isTouch ? `${box.height}px` : "" });
  const { width, height } = tip.getBoundingClientRect();
  const beside = box.top > height + GAP_PIXELS ? box.top - height - GAP_PIXELS : box.bottom + GAP_PIXELS;
  const within = (start, size, room) => `${Math.max(0, Math.min(start, room - size))}px`;
  tip.style.left = within(box.x + (box.width - width) / 2, width, innerWidth);
  tip.style.top = within(isTouch ? box.bottom - height : beside, height, innerHeight);
}

/** It reads the help afresh, since the page may be drawn again while the pointer rests. */
function explainHovered(target) {
  const help = helpOf(target, false);
  if (help) show(help, false);
}

matchElement.addEventListener("pointermove", ({ target, pointerType, buttons }) => {
  if (pointerType === "touch") return;
  const help = !buttons && helpOf(target, false);
  if (help && help.element === explained) return;
  hide();
  if (help) timer = setTimeout(() => explainHovered(target), HOVER_MS);
});
matchElement.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || hide());
matchElement.addEventListener("pointerdown", hide);
matchElement.addEventListener("pointerup", ({ target, pointerType }) => {
  const help = pointerType === "touch" && helpOf(target, true);
  if (!help) return;
  show(help, true);
  timer = setTimeout(hide, DOCKED_MS);
});
matchElement.addEventListener("focusin", ({ target }) => {
  const help = target.matches(":focus-visible") && helpOf(target, true);
  if (help) (hide(), show(help, false));
});
matchElement.addEventListener("focusout", () => tip.matches(".docked") || hide());
addEventListener("keydown", ({ key }) => key === "Escape" && hide());

// It may have told of a secret that the screen now covers, and after a move the recap is the news.
matchElement.addEventListener("drawn", () => {
  if (!explained) return;
  if (question() !== shownFor || helpOf(explained, true)?.text !== tip.textContent || !explained.isConnected) hide();
  // The tap may have moved the recap, as when it opens a panel.
  if (explained && tip.matches(".docked")) show({ element: explained, text: tip.textContent }, true);
});
