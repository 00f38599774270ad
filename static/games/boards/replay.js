// Steps through a replay without reloading, by its links, its slider or the arrow keys.
import { fetchPage, update } from "../../site/patch.js";

const STEPS = { prev: -1, next: 1, ArrowLeft: -1, ArrowRight: 1 };
const slider = () => document.querySelector("#jump [name=step]");
// This changes before the reply arrives, so that quick taps add up.
const wanted = new URL(location.href);
wanted.searchParams.set("step", slider().defaultValue);

let loading = false;

// One request at a time, however quick the taps: the server draws replays one after another.
async function change(parameter, value) {
  wanted.searchParams.set(parameter, value);
  slider().value = wanted.searchParams.get("step");
  if (loading) return;
  loading = true;
  let url, page;
  while (url !== wanted.href) {
    url = wanted.href;
    page = await fetchPage(url).catch(() => null);
  }
  loading = false;
  if (!page) return location.assign(url);
  update("match", page);
  history.replaceState(null, "", url);
  const told = [...document.querySelectorAll("#status-title, [data-news]")].map((line) => line.textContent);
  document.getElementById("announcer").textContent = told.join(" ");
}

function stepBy(steps) {
  const step = Number(wanted.searchParams.get("step")) + steps;
  change("step", Math.min(Math.max(step, 0), slider().max));
}

// A link's data-changes names the one parameter of its address that it is there to change.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-changes]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (STEPS[link.rel]) stepBy(STEPS[link.rel]);
  else change(link.dataset.changes, new URL(link.href).searchParams.get(link.dataset.changes));
});

document.addEventListener("change", ({ target }) => {
  if (target === slider()) change("step", target.value);
});

document.addEventListener("keydown", (event) => {
  if (!STEPS[event.key] || event.target === slider() || event.altKey || event.metaKey) return;
  stepBy(STEPS[event.key]);
});
