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

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  document.querySelector("details.menu[open] summary")?.focus();
  closeMenus(null);
});

document.addEventListener("slowplay:swapped", offerCopying);
offerCopying();
