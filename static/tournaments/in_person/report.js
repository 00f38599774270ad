// Sends a result over a bad connection. It is kept on the phone until the site answers, even if the page is closed.
// Sending it twice is harmless.
import { parsePage } from "../../site/patch.js";

const RETRY_MS = 3000;
const GIVE_UP_AFTER_MS = 15000;
const KEY = `report ${document.body.dataset.reader} ${location.pathname}`;
const TOKEN = "csrfmiddlewaretoken";
const [problem, unsent] = ["problem", "unsent"].map((id) => document.getElementById(id));
let waiting = null;
let isSending = false;
let timer;

// Some browsers forbid storage. Then the result is kept for as long as the page is open.
function keep(values) {
  waiting = values;
  try {
    if (values) localStorage.setItem(KEY, JSON.stringify(values));
    else localStorage.removeItem(KEY);
  } catch {}
}

function kept() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

function show(notice) {
  if (!notice.hidden) return;
  notice.hidden = false;
  notice.focus();
}

async function post(values) {
  const body = new URLSearchParams({ ...values, [TOKEN]: document.querySelector(`[name=${TOKEN}]`)?.value });
  const response = await fetch(location.pathname, { method: "POST", body, signal: AbortSignal.timeout(GIVE_UP_AFTER_MS) });
  if (response.status >= 500 || response.status === 429) throw new Error(`The site answered ${response.status}`);
  return { response, page: await parsePage(response) };
}

async function send() {
  clearTimeout(timer);
  if (!waiting || isSending) return;
  const values = waiting;
  isSending = true;
  const answer = await post(values).catch(() => null);
  isSending = false;
  if (waiting !== values) return send();
  if (answer) return follow(answer);
  show(unsent);
  timer = setTimeout(send, RETRY_MS);
}

function follow({ response, page }) {
  const refusal = page.getElementById("problem");
  // Another page answered, such as the sign-in page. The result stays saved, and goes when the player is back.
  if (!refusal && response.ok) return location.assign(response.url);
  keep(null);
  unsent.hidden = true;
  if (response.ok) return location.assign(response.url);
  problem.textContent = (refusal ?? page.querySelector("main") ?? page.body).textContent;
  show(problem);
}

function fillIn(form, values) {
  for (const [name, value] of Object.entries(values)) {
    if (form?.elements[name]) form.elements[name].value = value;
  }
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-report]")) return;
  event.preventDefault();
  const values = Object.fromEntries(new FormData(event.target));
  delete values[TOKEN];
  problem.hidden = true;
  keep(values);
  send();
});
window.addEventListener("online", send);

waiting = kept();
if (waiting && document.querySelector(`[name=${TOKEN}]`)) {
  fillIn(document.getElementById("own-report"), waiting);
  send();
}
