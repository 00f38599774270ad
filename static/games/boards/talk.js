// Sends remarks and shows new ones. It leaves the rest of the board, and any move that is being made, alone.
import { parsePage, updatePart } from "../../site/patch.js";

const SEND_TIMEOUT_MS = 15000;
const BUBBLE_MS = 4000;
const talk = () => document.getElementById("talk");
const remarksOfOthers = () => [...document.querySelectorAll("#talk [data-by-another]")];
const bubble = document.getElementById("talk-bubble");

let known = new Set(remarksOfOthers().map((remark) => remark.id));
let bubbleTimer;
let isSending = false;

// The talk may be far down the page, so its news also appears for a moment at the top.
function showBubble(...nodes) {
  bubble.replaceChildren(...nodes);
  clearTimeout(bubbleTimer);
  bubbleTimer = setTimeout(() => bubble.replaceChildren(), BUBBLE_MS);
}

function noteRemarks({ quietly }) {
  const latest = remarksOfOthers().findLast((remark) => !known.has(remark.id));
  known = new Set(remarksOfOthers().map((remark) => remark.id));
  if (latest && !quietly) showBubble(latest.querySelector(".remark").cloneNode(true));
}

export function showTalk(page, quietly = false) {
  const hadFocus = talk().contains(document.activeElement);
  updatePart("talk", page);
  if (hadFocus && document.activeElement === document.body) talk().focus({ preventScroll: true });
  noteRemarks({ quietly });
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  isSending = true;
  try {
    const page = await parsePage(await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(SEND_TIMEOUT_MS) }));
    if (page.getElementById("talk")) showTalk(page, body.get("intent") === "unmute");
    else showBubble(page.querySelector(".error-page .lead")?.textContent ?? talk().dataset.unsent);
  } catch {
    showBubble(talk().dataset.unsent);
  }
  isSending = false;
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-talk]")) return;
  event.preventDefault();
  if (!isSending) send(event.target, event.submitter);
});

// The second half of a double click would hit whatever the first click put in its place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-talk] button")) event.preventDefault();
});

document.addEventListener("slowplay:swapped", () => noteRemarks({ quietly: false }));
