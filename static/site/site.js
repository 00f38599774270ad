// Conveniences only: every page works without this file.

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

function offerCopying() {
  if (!navigator.clipboard) return;
  for (const button of document.querySelectorAll(".copy button")) button.hidden = false;
}

function unfold(element) {
  for (let section = element.closest("details"); section; section = section.parentElement.closest("details")) {
    section.open = true;
  }
}

// A browser cannot point at a bad value in a folded section, so the form's button would seem to do nothing.
document.addEventListener("invalid", ({ target }) => unfold(target), { capture: true });
document.querySelectorAll("details .errorlist").forEach(unfold);

document.addEventListener("click", async ({ target }) => {
  closeMenus(target);
  if (!target.matches(".copy button")) return;
  await navigator.clipboard.writeText(target.previousElementSibling.value);
  target.textContent = target.dataset.copied;
});

// A double click sends a form once. Otherwise the browser would drop the first reply, which may be signing us in.
const DOUBLE_CLICK_MS = 3000;
let lastSent = {};
window.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  const values = `${event.submitter?.outerHTML} ${new URLSearchParams(new FormData(event.target))}`;
  const isRepeat = event.target === lastSent.form && values === lastSent.values;
  if (isRepeat && event.timeStamp - lastSent.at < DOUBLE_CLICK_MS) event.preventDefault();
  else lastSent = { form: event.target, values, at: event.timeStamp };
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  document.querySelector("details.menu[open] summary")?.focus();
  closeMenus(null);
});

document.addEventListener("slowplay:swapped", offerCopying);
offerCopying();
