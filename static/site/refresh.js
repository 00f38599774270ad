// Keeps an element current if it has an id and data-refresh-in="SECONDS". It also catches up when its tab is shown.
import { fetchPage, isSameReader, update } from "./patch.js";

const current = () => document.querySelector("[data-refresh-in]");
const scrollers = (root) => [...root.querySelectorAll("[data-scrolls]")];
let timer;

// Do not refresh while the reader is using the element.
function isInUse(part) {
  const selection = getSelection();
  if (!selection.isCollapsed && part.contains(selection.anchorNode)) return true;
  return part.querySelector(':focus-visible:not([tabindex="-1"]), :active, select:focus') !== null;
}

function show(part, page) {
  const offsets = scrollers(part).map((scroller) => scroller.scrollLeft);
  update(part.id, page);
  scrollers(part).forEach((scroller, at) => (scroller.scrollLeft = offsets[at] ?? 0));
}

async function refresh() {
  const part = current();
  if (part && !document.hidden && !isInUse(part)) {
    const page = await fetchPage(location.href).catch(() => null);
    if (page && !isSameReader(page)) location.reload();
    else if (page?.getElementById(part.id) && !isInUse(part)) show(part, page);
  }
  wait();
}

function wait() {
  clearTimeout(timer);
  if (current()) timer = setTimeout(refresh, current().dataset.refreshIn * 1000);
}

wait();
document.addEventListener("visibilitychange", refresh);
document.addEventListener("slowplay:swapped", wait);
