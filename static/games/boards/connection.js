// Waits for the match to change, and sends moves until they arrive. Says so while either fails.
import { fetchPage, isSameReader, parsePage } from "../../site/patch.js";

const LONGEST_RETRY_MS = 15000;
const SEND_TIMEOUT_MS = 15000;
const TOKEN = "csrfmiddlewaretoken";
const warnings = [...document.querySelectorAll("#connection > *")];

class SignedOut extends Error {}

let show;
let watching = new AbortController();
let unsent = null; // the form's fields, until the server has answered them
let isInFlight = false;
let retryNow = () => {};

function watchUrl() {
  const url = document.getElementById("match").dataset.watch;
  const talk = document.getElementById("talk");
  return url && talk ? `${url}&heard=${talk.dataset.heard}` : url;
}

function warn(...ids) {
  for (const warning of warnings) warning.hidden = !ids.includes(warning.id);
}

function pause(failures) {
  return new Promise((resume) => {
    retryNow = resume;
    setTimeout(resume, Math.min(250 * 2 ** failures, LONGEST_RETRY_MS));
  });
}

// A player whose session has ended would get a spectator's page. They keep their own, with a warning.
async function fetchOwnPage(url, signal) {
  const page = await fetchPage(url, signal);
  if (!page || isSameReader(page)) return page;
  if (!document.body.dataset.reader) location.reload();
  throw new SignedOut();
}

// A hidden tab does not wait: browsers allow a site only a few connections.
async function watch() {
  watching.abort();
  const { signal } = (watching = new AbortController());
  let failures = 0;
  while (watchUrl() && !document.hidden && !unsent && !signal.aborted) {
    try {
      // After a failure, ask for an answer at once, so that the warning can be removed.
      const isWarning = warnings.some((warning) => !warning.hidden);
      const page = await fetchOwnPage(isWarning ? location.href : watchUrl(), signal);
      if (page) show(page);
      failures = 0;
      warn();
    } catch (error) {
      if (signal.aborted) return;
      failures += 1;
      if (error instanceof SignedOut) warn("signed-out");
      else if (failures > 1) warn("offline");
      await pause(failures);
    }
  }
}

async function post(url, isRetry) {
  const signal = AbortSignal.timeout(SEND_TIMEOUT_MS);
  if (isRetry) {
    // Signing in again, in another tab, changes the token.
    const page = await fetchOwnPage(location.href, signal);
    unsent.set(TOKEN, page.querySelector(`[name=${TOKEN}]`).value);
  }
  show(await parsePage(await fetch(url, { method: "POST", body: unsent, signal })));
}

// Sending twice is safe, because a move names its turn. A new choice replaces one that still waits to be sent.
export async function send(form, button) {
  if (isInFlight) return;
  const isRetrying = unsent !== null;
  unsent = new URLSearchParams(new FormData(form, button));
  if (isRetrying) return retryNow();
  watching.abort();
  form.setAttribute("aria-busy", "true");
  for (let failures = 0; unsent; failures += 1) {
    isInFlight = true;
    try {
      await post(form.action, failures > 0);
      unsent = null;
    } catch (error) {
      const isOrders = unsent.get("intent")?.endsWith("orders");
      if (error instanceof SignedOut) warn(isOrders ? "signed-out" : "unsent-signed-out");
      else warn(isOrders ? "unsent-orders" : "unsent");
    }
    isInFlight = false;
    if (unsent) await pause(failures + 1);
  }
  form.removeAttribute("aria-busy");
  warn();
  (document.getElementById("problem") ?? document.getElementById("confirm"))?.focus();
  watch();
}

function reconnect() {
  if (unsent) retryNow();
  else watch();
}

// `showPage` draws a page of the match, and throws if it is given any other.
export function connect(showPage) {
  show = showPage;
  document.addEventListener("visibilitychange", reconnect);
  addEventListener("online", reconnect);
  addEventListener("beforeunload", (event) => {
    if (document.querySelector(":is(#unsent, #unsent-orders):not([hidden])")) event.preventDefault();
  });
  watch();
}
