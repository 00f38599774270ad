// Steps through a replay without reloading, by its links, its slider or the arrow keys.
import { patch } from "./patch.js";

const KEYS = { ArrowLeft: "prev", ArrowRight: "next" };
const slider = () => document.querySelector("#jump [name=step]");
let latest;

async function go(url) {
  latest = url;
  const response = await fetch(url).catch(() => null);
  if (!response?.ok) return location.assign(url);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (url !== latest) return;
  patch(document.getElementById("match"), page.getElementById("match"));
  slider().value = slider().defaultValue;
  history.replaceState(null, "", url);
  const told = [...document.querySelectorAll("#status-title, [data-news]")].map((line) => line.textContent);
  document.getElementById("announcer").textContent = told.join(" ");
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-step]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});

document.addEventListener("change", ({ target }) => {
  if (target === slider()) go(`?${new URLSearchParams(new FormData(target.form))}`);
});

document.addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.target === slider() || event.altKey || event.metaKey) return;
  go(document.querySelector(`#status a[rel=${KEYS[event.key]}]`).href);
});
