async (text) => {
  const { show } = await import(new URL("match_page.js", document.querySelector("script[src*='match/play.js']").src));
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isWhole = (box) => box.width > 0 && box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight + 1 && box.right <= innerWidth + 1;
  const isOnTop = (element, box) => [0.5, 0.25, 0.75].some((part) => element.contains(document.elementFromPoint(box.x + box.width * part, box.y + box.height * part)));
  const inSight = (element) => {
    if (element.closest("details:not([open])")) return false;
    const box = element.getBoundingClientRect();
    return isWhole(box) && isOnTop(element, box);
  };
  // The folded list of all choices is always there, so it does not count.
  const ANSWERS = "[data-plays], [data-selects], [data-picks], button[form=actions]:not(#redo), #ways-on .button";
  const hidden = (selector) => (one(selector) ? one(selector).scrollHeight - one(selector).clientHeight : 0);
  return text.split("\0").map((html) => {
    // No timer runs during this loop, so the notes of gains and losses would pile up.
    for (const note of all("body > .change")) note.remove();
    show(html);
    const holds = {
      "the board is not drawn": one("#frame-sheet"),
      "the question is out of sight": inSight(one("#status")),
      "a score is out of sight": all("[data-part=scores] .score").filter(inSight).length === all("#seats > ul > li").length,
      "the recap is out of sight": inSight(one("[data-part=recap]")),
      "the recap hides how the rivals' turns began": !one(".recap-summary") || !one(".recap-lines.cut:not(.summed)"),
      "no way to answer is in sight": all(ANSWERS).some(inSight),
      "the board has under a quarter of the screen": one("#board").clientHeight >= innerHeight / 4,
      "the page is too wide": document.documentElement.scrollWidth <= innerWidth && one("#board").scrollWidth <= one("#board").clientWidth + 1,
    };
    return {
      version: one("#match").dataset.version,
      question: one("#status").textContent.trim().replace(/\s+/g, " ").slice(0, 70),
      // What scrolls inside the frame counts too.
      height: document.documentElement.scrollHeight + hidden("#board:not(.scaled)") + hidden("#frame-tray"),
      faults: Object.keys(holds).filter((fault) => !holds[fault]),
    };
  });
}
