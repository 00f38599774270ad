// While a live table is wanted: tells the site that the reader is still here, and shows when the table has started.
import { fetchPage } from "../site/patch.js";

const ASK_EVERY_MS = 2000;
const current = () => document.getElementById("queue-news");
const isOnQueuePage = document.querySelector(".queue-page") !== null;

function goToTableIfWaitingForIt() {
  const table = current().querySelector("[data-ready]");
  if (table && isOnQueuePage) location.replace(table.href);
}

async function ask() {
  if (!document.hidden) {
    const page = await fetchPage(current().dataset.url).catch(() => null);
    const fresh = page?.getElementById("queue-news");
    if (page && !fresh) return; // signed out
    if (fresh && fresh.innerHTML !== current().innerHTML) current().replaceChildren(...fresh.childNodes);
    goToTableIfWaitingForIt();
    if (fresh && !fresh.dataset.url) return;
  }
  setTimeout(ask, ASK_EVERY_MS);
}

setTimeout(ask, ASK_EVERY_MS);
