// Keeps the match page current and sends moves without a reload. The server draws everything.
import { update } from "../../site/patch.js";
import { setClocks } from "./clock.js";
import { connect, send } from "./connection.js";
import { showTalk } from "./talk.js";

const STRAY_TAP_MS = 1000;
const byId = (id) => document.getElementById(id);
const topOf = (id) => byId(id)?.getBoundingClientRect().top;

function show(page) {
  if ("talkAlone" in page.body.dataset) return showTalk(page);
  if (!page.getElementById("match")) throw new Error("The reply is not the match page.");
  const known = new Set(document.querySelectorAll("[data-news]"));
  const status = byId("status-title").textContent;
  const hadFocus = byId("match").contains(document.activeElement);
  const hand = byId("hand");
  const handTop = topOf("hand");
  const chapter = byId("story")?.dataset.chapter;
  const wasPlanning = areOrdersInSight();
  const ordersNews = byId("orders-news")?.textContent;

  update("content", page);
  setClocks();
  if (wasPlanning && !hand?.isConnected && byId("hand")?.matches(".highlight")) ignoreStrayTaps();

  const isStillChoosing = hand?.isConnected && hand.matches(".highlight");
  if (hand) keepInSight(handTop, !isStillChoosing && chapter !== byId("story")?.dataset.chapter);
  if (hadFocus && document.activeElement === document.body) (byId("hand") ?? byId("status")).focus({ preventScroll: true });
  const news = [...document.querySelectorAll("[data-news]")].filter((line) => !known.has(line));
  if (byId("orders-news") && byId("orders-news").textContent !== ordersNews) news.push(byId("orders-news"));
  announce(status === byId("status-title").textContent ? news : [...news, byId("status-title")]);
}

function areOrdersInSight() {
  const box = document.querySelector("#orders:has(#orders-editor[open], #orders-in-force)")?.getBoundingClientRect();
  return box !== undefined && box.top < innerHeight && box.bottom > 0;
}

// The turn has come while the reader was choosing orders, and its buttons may now lie under their finger.
function ignoreStrayTaps() {
  document.body.classList.add("turn-just-came");
  setTimeout(() => document.body.classList.remove("turn-just-came"), STRAY_TAP_MS);
}

// Once the reader's turn or a round is over, they need to see the story, if it lies above the table.
// Until then the cards should stay where they are, while the story grows and shrinks.
function keepInSight(handTop, isNewChapter) {
  const isStoryAbove = topOf("story") < Math.min(0, topOf("felt"));
  if (!byId("hand") || (isNewChapter && isStoryAbove)) scrollTo(0, 0);
  else if (scrollY > 0 && handTop < innerHeight) scrollBy(0, topOf("hand") - handTop);
}

function announce(elements) {
  if (!elements.length) return;
  byId("announcer").replaceChildren(...elements.map((element) => {
    const sentence = document.createElement("p");
    sentence.append(...element.cloneNode(true).childNodes);
    return sentence;
  }));
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-move]")) return;
  event.preventDefault();
  send(event.target, event.submitter);
});

// The second half of a double click would hit whatever the first click put on the page.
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

setClocks();
connect(show);
