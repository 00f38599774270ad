// Keeps the match page current and sends moves without a reload. The server draws everything.
import { setClocks } from "./clock.js";
import { patch } from "./patch.js";

const LONGEST_RETRY_MS = 15000;
const AFTERMATH_MS = 2500;
const byId = (id) => document.getElementById(id);
const topOf = (id) => byId(id)?.getBoundingClientRect().top;
let watching = new AbortController();
let sending = false;

async function show(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("match")) return false;
  const known = new Set(document.querySelectorAll("[data-news]"));
  const status = byId("status-title").textContent;
  const hadFocus = byId("match").contains(document.activeElement);
  const wasLive = byId("match").dataset.watch;
  const hand = byId("hand");
  const handTop = topOf("hand");
  const chapter = byId("story")?.dataset.chapter;

  document.title = page.title;
  for (const id of ["content", "waiting-turns"]) {
    if (byId(id) && page.getElementById(id)) patch(byId(id), page.getElementById(id));
  }
  setClocks();
  if (wasLive && !byId("match").dataset.watch) setTimeout(showAftermath, AFTERMATH_MS);
  document.dispatchEvent(new Event("slowplay:swapped"));

  const isStillChoosing = hand?.isConnected && hand.matches(".highlight");
  if (hand) keepInSight(handTop, !isStillChoosing && chapter !== byId("story")?.dataset.chapter);
  if (hadFocus && document.activeElement === document.body) (byId("hand") ?? byId("status")).focus({ preventScroll: true });
  const news = [...document.querySelectorAll("[data-news]")].filter((line) => !known.has(line));
  announce(status === byId("status-title").textContent ? news : [...news, byId("status-title")]);
  return true;
}

// On a phone the story lies screens above the hand. Once the reader's turn or a round is over, it is what they need to
// see. Until then it grows and shrinks, and the cards should stay under the thumb.
function keepInSight(handTop, isNewChapter) {
  if (!byId("hand")) scrollTo(0, 0);
  else if (isNewChapter && topOf("story") < Math.min(0, topOf("board"))) byId("story").scrollIntoView();
  else if (scrollY > 0 && handTop < innerHeight) scrollBy(0, topOf("hand") - handTop);
}

// Ratings and standings follow a result by a moment.
function showAftermath() {
  fetch(location.pathname, { cache: "no-store" }).then(show).catch(() => {});
}

function announce(elements) {
  if (!elements.length) return;
  byId("announcer").replaceChildren(...elements.map((element) => {
    const sentence = document.createElement("p");
    sentence.append(...element.cloneNode(true).childNodes);
    return sentence;
  }));
}

// A hidden tab does not wait: browsers allow a site only a few connections.
async function watch() {
  watching.abort();
  const { signal } = (watching = new AbortController());
  let failures = 0;
  while (byId("match").dataset.watch && !document.hidden && !sending && !signal.aborted) {
    try {
      // After trouble, ask for an answer at once, so that the warning can come down.
      const url = byId("offline").hidden ? byId("match").dataset.watch : location.href;
      const response = await fetch(url, { signal, cache: "no-store" });
      if (response.status !== 204 && !(await show(response))) throw new Error(response.statusText);
      failures = 0;
      byId("offline").hidden = true;
    } catch {
      if (signal.aborted) return;
      failures += 1;
      if (failures > 1) byId("offline").hidden = false;
      await new Promise((resume) => setTimeout(resume, Math.min(250 * 2 ** failures, LONGEST_RETRY_MS)));
    }
  }
}

async function send(form, button) {
  sending = true;
  watching.abort();
  form.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
    if (!(await show(response))) location.reload(); // signed out, or the form has expired
    (byId("problem") ?? byId("confirm"))?.focus();
  } catch {
    byId("offline").hidden = false;
  }
  form.removeAttribute("aria-busy");
  sending = false;
  watch();
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-move]")) return;
  event.preventDefault();
  if (!sending) send(event.target, event.submitter);
});

// The second half of a double click would land on whatever the first half brought up.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-move] button")) event.preventDefault();
});

// Boxes that share a data-set go together: the first tap takes the whole set, and drops any other.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.set || !target.checked) return;
  const boxes = [...target.form.querySelectorAll("[data-set]")];
  const together = (box) => box.dataset.set === target.dataset.set;
  if (boxes.some((box) => box !== target && box.checked && together(box))) return;
  for (const box of boxes) box.checked = together(box);
});

document.addEventListener("visibilitychange", watch);
addEventListener("online", watch);
setClocks();
watch();
