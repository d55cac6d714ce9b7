// Changes a live element to match a fresh one, keeping focus, typed text, scrolling and open folds.

function isTheViewers(element, name) {
  return (name === "open" && element.localName === "details") || (name === "viewBox" && element.hasAttribute("data-panzoom"));
}

function copyAttributes(live, fresh) {
  for (const { name } of [...live.attributes]) {
    if (!fresh.hasAttribute(name) && !isTheViewers(live, name)) live.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (live.getAttribute(name) !== value && !isTheViewers(live, name)) live.setAttribute(name, value);
  }
}

// A form's `id` property can be hidden by a field of that name.
const idOf = (node) => node.getAttribute?.("id") ?? null;
const alike = (one, other) => one.nodeName === other.nodeName && idOf(one) === idOf(other) && one.type === other.type;

export function morph(live, fresh) {
  if (live.nodeType !== Node.ELEMENT_NODE) {
    if (live.nodeValue !== fresh.nodeValue) live.nodeValue = fresh.nodeValue;
    return;
  }
  copyAttributes(live, fresh);
  const wanted = [...fresh.childNodes];
  const wantedIds = new Set(wanted.map(idOf));
  const named = new Map();
  for (const child of [...live.childNodes]) {
    if (idOf(child) === null) continue;
    if (wantedIds.has(idOf(child))) named.set(idOf(child), child);
    else child.remove();
  }
  let next = live.firstChild;
  for (const child of wanted) {
    const old = named.get(idOf(child)) ?? next;
    named.delete(idOf(child));
    if (!old || !alike(old, child)) {
      live.insertBefore(child, next);
      continue;
    }
    // Moving a node would take its focus, so what stands before it and has no id makes way instead.
    while (next !== old && idOf(next) === null) {
      next = next.nextSibling;
      next.previousSibling.remove();
    }
    if (next === old) next = old.nextSibling;
    else live.insertBefore(old, next);
    morph(old, child);
  }
  while (next) {
    const extra = next;
    next = next.nextSibling;
    extra.remove();
  }
}
